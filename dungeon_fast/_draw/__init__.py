"""Turns results into text and pictures. Nothing here searches, or needs NumPy."""
