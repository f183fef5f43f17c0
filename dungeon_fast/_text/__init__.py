"""Dungeon text. reader.py feeds it to the backend, and explains the other files."""
