"""Reads and writes dungeon text. Start at reader.py."""
