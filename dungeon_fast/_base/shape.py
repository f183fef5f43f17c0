"""Shapes, cells and indices. An index is a cell's position in C order."""

from __future__ import annotations

MAX_CELLS = 1 << 30
TRAPPED = -1

Shape = tuple[int, int, int]
Cell = tuple[int, ...]


def in_three_axes(shape: tuple[int, ...]) -> Shape:
    """A 2D dungeon is one level."""
    return shape[0] if len(shape) == 3 else 1, shape[-2], shape[-1]


def cell_at(index: int, shape: tuple[int, ...]) -> Cell:
    """As numpy.unravel_index, which text must do without."""
    row, column = divmod(index, shape[-1])
    return (row, column) if len(shape) == 2 else (*divmod(row, shape[1]), column)


def find_all(cells: bytes, letter: int) -> list[int]:
    found, at = [], -1
    while (at := cells.find(letter, at + 1)) >= 0:
        found.append(at)
    return found


def with_gaps(cells: bytes, width: int, gap: bytes) -> bytes:
    """Put `gap` after every `width` bytes, in as few steps as the shape allows."""
    count, pitch = len(cells) // width, width + len(gap)
    if count <= 8 * width:
        return gap.join([*(cells[at : at + width] for at in range(0, len(cells), width)), b""])
    spaced = bytearray(bytes(width) + gap) * count
    for column in range(width):
        spaced[column::pitch] = cells[column::width]
    return bytes(spaced)
