"""The twin's reading of plain text: `solve_run` in ../contract.py."""

from __future__ import annotations

from array import array

from ..._base.moves import STRAIGHT
from ..._base.plain import (
    CELLS_TO_DOTS,
    CELLS_TO_MASK,
    UPPER_CASE,
    Extent,
    Run,
    dotted_levels,
    extent_at,
)
from ..._base.task import BOARDS, ROUTES, Task
from ..._cells import Shape, find_all
from .bfs import BreadthFirst

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from ..._cells import Cell
    from ..contract import Stop

    Board = tuple[bytes, Shape, array[int], array[int]]  # the mask, the shape, starts and exits


def solve_run(text: bytes, begin: int, end: int, stop: Stop, task: Task, is_forced: bool) -> Run:
    run = Run([], end=begin, lines=0, last_shape=(0, 0, 0))
    shapes = array("i")
    routes = []
    try:
        for extent in extents(text, begin, end):
            board = _board_at(text, run.end, extent, task)
            if board is None:
                break
            if task.kind == BOARDS:
                mask, shape, starts, exits = board
                run.results.append((mask, shape, starts.tobytes(), exits.tobytes()))
            else:
                minutes, route = _solve(board, task, stop, is_forced)
                routes.append(route)
                run.results.append(minutes if task.spell is None else task.spell(minutes))
            shapes.extend(extent.shape)
            run.end = extent.end
            run.last_shape = extent.shape
    except MemoryError:
        # Deliver the results so far. The next call begins with this dungeon, and raises then.
        if not run.results:
            raise
    run.lines = text.count(b"\n", begin, run.end)
    if task.keeps_shapes:
        run.shapes = shapes.tobytes()
    if task.kind == ROUTES:
        del routes[len(run.results) :]  # of a dungeon that then ran out of memory
        cell_size = 3 * shapes.itemsize
        run.lengths = array("i", (len(route) // cell_size for route in routes)).tobytes()
        run.cells = b"".join(routes)
    return run


def _solve(board: Board, task: Task, stop: Stop, is_forced: bool) -> tuple[float | None, bytes]:
    """The minutes, and the route if the task asks for it."""
    mask, shape, starts, exits = board
    if stop:
        raise KeyboardInterrupt
    if task.kind != ROUTES and task.moves.most_axes == 1 and task.weights is None:
        search = BreadthFirst(mask, shape, STRAIGHT, is_forced=is_forced)
        return search.escape_time(starts, exits, stop), b""
    from .maps import PythonMaps  # the plain run does without it, and would start more slowly

    maps = PythonMaps(mask, shape, task.moves, task.weights, is_stack=False)
    if task.kind == ROUTES:
        return maps.route(starts, exits)
    return maps.escape_time(starts, exits, check=lambda *checked_ends: checked_ends), b""


def _board_at(text: bytes, header: int, extent: Extent, task: Task) -> Board | None:
    """The dungeon that begins at `header`. None unless it is plain and the task admits it."""
    cells = plain_cells(text, extent)
    if cells is None or extent.shape[0] > task.most_levels:
        return None
    if task.is_strict and not _is_strict(text, header, extent, task):
        return None
    mask = cells.translate(CELLS_TO_MASK)
    ends = []
    for letter, chosen in zip(b"SE", (task.starts, task.exits), strict=True):
        indices = _open_indices(chosen, mask, extent.shape) if chosen else find_all(cells, letter)
        if len(indices) < len(chosen):
            return None
        ends.append(array("q", indices))
    return mask, extent.shape, ends[0], ends[1]


def _is_strict(text: bytes, header: int, extent: Extent, task: Task) -> bool:
    body = text[extent.body : extent.end]
    return (
        all(map(task.side_of, text[header : extent.body].split()))
        and body.translate(CELLS_TO_DOTS) == dotted_levels(extent.shape, b"\n", b"\n") + b"\n"
        and body.isupper()
        and body.count(b"E") == 1
    )


def _open_indices(cells: Sequence[Cell], mask: bytes, shape: Shape) -> list[int]:
    """The indices of those cells that lie inside the shape and are open."""
    levels, rows, columns = shape
    inside = [
        (level * rows + row) * columns + column
        for level, row, column in cells
        if level < levels and row < rows and column < columns
    ]
    return [index for index in inside if mask[index]]


def extents(text: bytes, at: int, end: int) -> Iterator[Extent]:
    """The extents of consecutive dungeons in `text[at:end]`, each with its last blank line."""
    while True:
        extent = extent_at(text, at)
        if extent is None or extent.end > end:
            return
        if text.startswith(extent.line_end, extent.end, end):
            extent.end += len(extent.line_end)
        at = extent.end
        yield extent


def plain_cells(text: bytes, extent: Extent) -> bytes | None:
    """The cells in upper case. None unless the dungeon is plain and has exactly one start."""
    body = text[extent.body : extent.end]
    expected = dotted_levels(extent.shape, extent.line_end, extent.between_levels)
    if not extent.line_end:
        expected += b"\n"
    if not body.translate(CELLS_TO_DOTS).startswith(expected):
        return None
    cells = body.translate(UPPER_CASE, b"\r\n")
    start = cells.find(b"S")
    if start < 0 or start != cells.rfind(b"S"):
        return None
    return cells
