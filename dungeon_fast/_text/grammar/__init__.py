"""Converts a dungeon in any form of docs/input.md to plain text, or says what is wrong with it.

preamble.py reads what comes before the first header, header.py a header, and rows.py the rows
under it. body.py collects the cells for preamble.py and rows.py. strict.py stands apart.
"""
