"""Answers and pictures."""
