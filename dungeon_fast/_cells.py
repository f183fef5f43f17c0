"""Shapes, cells and indices, without NumPy. An index is a cell's position in C order."""

from __future__ import annotations

MAX_CELLS = 1 << 30
MOST_WHOLE_MINUTES = 2**31 - 1  # that an int32 holds; only delays can come near
TRAPPED = -1  # in place of the minutes, where no exit can be reached

Shape = tuple[int, int, int]  # levels, rows, columns
Cell = tuple[int, ...]  # (level, row, column), or (row, column) in 2D

# Copying a whole column with a strided slice costs about as much as copying this many rows.
_ROWS_PER_COLUMN_COPY = 8


def in_three_axes(shape: tuple[int, ...]) -> Shape:
    """The shape as levels, rows and columns. A 2D dungeon is one level."""
    levels = shape[0] if len(shape) == 3 else 1
    return levels, shape[-2], shape[-1]


def cell_at(index: int, shape: tuple[int, ...]) -> Cell:
    """The coordinates of an index, as numpy.unravel_index gives them."""
    row, column = divmod(index, shape[-1])
    if len(shape) == 2:
        return row, column
    level, row = divmod(row, shape[1])
    return level, row, column


def indices_of(cells: bytes, shape: tuple[int, ...]) -> list[int]:
    """The index of each cell, given an int32 for each of its coordinates."""
    coordinates = memoryview(cells).cast("i")
    axes = len(shape)
    indices = coordinates[::axes].tolist()
    for axis in range(1, axes):
        side = shape[axis]
        along = coordinates[axis::axes]
        indices = [index * side + at for index, at in zip(indices, along, strict=True)]
    return indices


def find_all(cells: bytes, letter: int) -> list[int]:
    """Every index at which `letter` occurs, in order."""
    found = []
    index = cells.find(letter)
    while index >= 0:
        found.append(index)
        index = cells.find(letter, index + 1)
    return found


def with_gaps(cells: bytes, width: int, gap: bytes) -> bytes:
    """Cut `cells` into rows of `width` bytes, and put `gap` after each."""
    row_count = len(cells) // width
    if row_count <= _ROWS_PER_COLUMN_COPY * width:
        rows = [cells[at : at + width] for at in range(0, len(cells), width)]
        rows.append(b"")  # so that the last row gets its gap too
        return gap.join(rows)

    # With many short rows, it takes fewer Python steps to copy column by column.
    stride = width + len(gap)
    spaced = bytearray(bytes(width) + gap) * row_count
    for column in range(width):
        spaced[column::stride] = cells[column::width]
    return bytes(spaced)
