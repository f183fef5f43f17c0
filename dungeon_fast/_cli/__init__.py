"""The dungeon-fast command.

Most runs solve a small file, so their time is mostly start-up. A run without flags must therefore
not import argparse, json, re or typing, which is why some imports are inside functions.
"""
