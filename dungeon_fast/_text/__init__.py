"""Reads and writes dungeon text. Start at reader.py.

Bytes flow from a Source (source.py, decoding.py) through a Stream (stream.py), which tracks the
line and column, to the reader. What is not plain goes through tidy.py or grammar/ on the way.
"""
