"""Writes a dungeon in the form of the problem statement."""

from __future__ import annotations

from collections.abc import Iterable

from .._base.plain import letters_of
from .._base.shape import Shape, with_gaps


def as_text(mask: bytes, shape: Shape, starts: Iterable[int], exits: Iterable[int]) -> str:
    """The header, and then the levels, each followed by a blank line."""
    levels, rows, columns = shape
    lines = with_gaps(bytes(letters_of(mask, starts, exits)), columns, b"\n")
    level_size = len(lines) // levels
    return f"{levels} {rows} {columns}\n" + with_gaps(lines, level_size, b"\n").decode()
