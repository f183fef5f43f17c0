"""Writes a dungeon in the statement's form."""

from __future__ import annotations

from collections.abc import Iterable

from .._base.plain import letters_of
from .._base.shape import Shape, with_gaps


def as_text(mask: bytes, shape: Shape, starts: Iterable[int], exits: Iterable[int]) -> str:
    levels, rows, columns = shape
    lines = with_gaps(bytes(letters_of(mask, starts, exits)), columns, b"\n")
    return f"{levels} {rows} {columns}\n" + with_gaps(lines, len(lines) // levels, b"\n").decode()
