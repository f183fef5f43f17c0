"""The twin's reading of plain text: `solve_run` in ../contract.py."""

from __future__ import annotations

from array import array
from collections.abc import Sequence
from math import prod

from ..._cells import MAX_CELLS, Cell, Shape, find_all
from ..contract import BOARDS, PLAIN_HEADER, ROUTES, Run, Stop, Task
from .maps import PythonMaps

_CELLS_TO_DOTS = bytes.maketrans(b"#SEse", b".....")
_UPPER_CASE = bytes.maketrans(b"se", b"SE")
_CELLS_TO_MASK = bytes.maketrans(b"#.SE", b"\0\1\1\1")


def solve_run(text: bytes, begin: int, end: int, stop: Stop, task: Task) -> Run:
    run = Run([], begin)
    shapes = array("i")
    routes = []
    try:
        while dungeon := _read_plain(text, run.end, end, task):
            shape, cells, dungeon_end = dungeon
            mask = cells.translate(_CELLS_TO_MASK)
            starts = _chosen(task.starts, mask, shape) if task.starts else find_all(cells, ord("S"))
            exits = _chosen(task.exits, mask, shape) if task.exits else find_all(cells, ord("E"))
            if len(starts) < len(task.starts) or len(exits) < len(task.exits):
                break
            result, route = _answer(mask, shape, starts, exits, task, stop)
            routes.append(route)
            shapes.extend(shape)
            run.results.append(result)
            run.end = dungeon_end
    except MemoryError:
        # Deliver the results so far. The next call begins with this dungeon, and raises then.
        if not run.results:
            raise
    del routes[len(run.results) :]
    run.lines = text.count(b"\n", begin, run.end)
    if task.keeps_shapes:
        run.shapes = shapes[: 3 * len(routes)].tobytes()
    if task.kind == ROUTES:
        run.lengths = array(
            "i", (len(route) // (3 * shapes.itemsize) for route in routes)
        ).tobytes()
        run.cells = b"".join(routes)
    return run


def _read_plain(text: bytes, at: int, end: int, task: Task) -> tuple[Shape, bytes, int] | None:
    """The shape, the cells in upper case, and the end. None unless it is plain and is admitted."""
    header = PLAIN_HEADER.match(text, at, end)
    if header is None:
        return None
    levels, rows, columns = shape = tuple(map(task.side_of, header[0].split()))
    body = header.end()
    if not 0 < prod(shape) <= min(MAX_CELLS, end - body) or levels > task.most_levels:
        return None
    line_end = header[1].strip(b" ")  # empty in the packed form
    level = (b"." * columns + line_end) * rows
    between_levels = line_end if text.startswith(line_end, body + len(level), end) else b""
    layout = between_levels.join([level] * levels) + (b"" if line_end else b"\n")
    if text.startswith(line_end, body + len(layout), end):
        layout += line_end  # a last blank line
    letters = text[body : min(body + len(layout), end)]
    cells = letters.translate(_UPPER_CASE, b"\r\n")
    if letters.translate(_CELLS_TO_DOTS) != layout or cells.count(b"S") != 1:
        return None
    if task.is_strict:
        has_blank_lines = line_end == b"\n" and layout == (level + b"\n") * levels
        if not (has_blank_lines and letters.isupper() and cells.count(b"E") == 1):
            return None
    return shape, cells, body + len(layout)


def _chosen(cells: Sequence[Cell], mask: bytes, shape: Shape) -> list[int]:
    """The indices of those cells that lie inside the shape and are open."""
    levels, rows, columns = shape
    inside = [
        (level * rows + row) * columns + column
        for level, row, column in cells
        if level < levels and row < rows and column < columns
    ]
    return [index for index in inside if mask[index]]


def _answer(
    mask: bytes, shape: Shape, starts: list[int], exits: list[int], task: Task, stop: Stop
) -> tuple[object, bytes]:
    """The result, and the route if the task asks for it."""
    if task.kind == BOARDS:
        return (mask, shape, array("q", starts).tobytes(), array("q", exits).tobytes()), b""
    maps = PythonMaps(mask, shape, task.rules)
    if task.kind == ROUTES:
        minutes, route = maps.route(array("q", starts), array("q", exits))
    else:
        minutes, route = maps.minutes_between(starts, exits, stop), b""
    return (minutes if task.spell is None else task.spell(minutes)), route
