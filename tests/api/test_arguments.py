"""Arrays as users really pass them: each gets the right number or an error."""

import pickle
from collections import namedtuple

import numpy as np
import pytest
from grids import U

from dungeon_fast import (
    Dungeon,
    GridGraph,
    Terrain,
    directions_stack,
    distances_stack,
    parse_text,
    routes_stack,
    solve_stack,
)

pytestmark = pytest.mark.usefixtures("backend")
START, EXIT = (0, 0), (0, 2)
OPEN = np.ones((5, 5), bool)
MARKS = np.zeros((5, 5), bool)
MARKS[:2, 4] = True

# Each takes a grid, and gives the minutes from START to EXIT.
WITH_A_GRID = {
    "Dungeon": lambda grid: Dungeon(grid).escape_time(START, EXIT),
    "Terrain": lambda grid: Terrain(grid).escape_time(START, EXIT),
    "solve_stack": lambda grid: solve_stack([grid, grid], START, EXIT)[1],
    "routes_stack": lambda grid: len(routes_stack([grid], START, EXIT)[0]) - 1,
    "distances_stack": lambda grid: distances_stack([grid], START)[0][EXIT],
}
# Each takes two starts, and goes to (4, 0) in an open grid.
WITH_STARTS = {
    "Dungeon": lambda starts: Dungeon(OPEN, starts, (4, 0)).escape_time(),
    "route": lambda starts: len(Dungeon(OPEN).route((4, 0), starts)) - 1,
    "Terrain": lambda starts: Terrain(OPEN).distances(starts)[4, 0],
    "escape_times": lambda starts: Dungeon(OPEN).escape_times(starts, (4, 0)).min(),
    "solve_stack": lambda starts: solve_stack([OPEN] * 2, (4, 0), starts).min(),
    "distances_stack": lambda starts: distances_stack([OPEN] * 2, starts)[:, 4, 0].min(),
}


class OnlyDLPack:
    def __init__(self, array):
        self.array = array

    def __dlpack__(self, **options):
        return self.array.__dlpack__(**options)

    def __dlpack_device__(self):
        return self.array.__dlpack_device__()


class Converts:
    def __init__(self, convert):
        self.convert = convert

    def __array__(self, dtype=None, copy=None):
        return self.convert()


MASKED = np.ma.masked_array(np.ones((3, 3), bool), mask=~U)
GRIDS = {
    "masked": MASKED,
    "masked rows": list(MASKED),
    "masked cells": [list(row) for row in MASKED],
    "masked behind __array__": Converts(lambda: MASKED),
    "masked NaN": np.ma.masked_invalid(np.where(U, 1, np.nan)),
    "masked negatives": np.ma.masked_less(np.where(U, 1, -1), 0),
    "doubles": U * 1.0,
    "halves, columns first": np.asfortranarray(U, np.float16),
    "DLPack": OnlyDLPack(U.astype(np.uint8)),
}


@pytest.mark.parametrize("call", WITH_A_GRID)
@pytest.mark.parametrize("grid", GRIDS)
def test_grids(call, grid):
    assert WITH_A_GRID[call](GRIDS[grid]) == 6


def test_a_masked_stack():
    assert solve_stack(np.ma.stack([MASKED] * 2), START, EXIT).tolist() == [6, 6]


def test_masked_cells_of_a_mask_are_not_chosen():
    hidden = np.ma.masked_array(np.ones((5, 5), bool), mask=~MARKS)
    for ends in (hidden, hidden * 1.0, MARKS * 1.0):
        assert (
            Dungeon(OPEN).escape_time(ends, (4, 0)) == Dungeon(OPEN).escape_time((4, 0), ends) == 7
        )


@pytest.mark.parametrize("call", WITH_STARTS)
def test_a_masked_coordinate_is_an_error(call):
    cells = np.ma.masked_array(np.argwhere(MARKS))
    assert WITH_STARTS[call](cells) == WITH_STARTS[call](OnlyDLPack(np.argwhere(MARKS))) == 7
    cells[1, 0] = np.ma.masked
    for starts in (cells, cells[1], tuple(cells[1]), list(cells)):
        with pytest.raises(ValueError, match="masked coordinate"):
            WITH_STARTS[call](starts)


def test_cells_of_every_kind():
    dungeon, wide = Dungeon(U), Dungeon(np.ones((2, 300), bool))
    rows = [np.array([[0, 0], [2, 9]], kind)[:, 0] for kind in ("i1", "u2", "i4", ">i4", "u8")]
    for exit in (
        *rows,
        namedtuple("Cell", "row column")(*EXIT),
        (np.int8(0), np.uint64(2)),
        [0, 2],
    ):
        assert dungeon.escape_time(START, exit) == 6
        assert dungeon.route(START, exit)[-1] == EXIT
    with pytest.raises(IndexError, match=r"\(0, -1\) is outside"):
        wide.escape_time(START, np.array([0, -1], np.int8))


def test_an_error_in_a_conversion_is_not_called_ragged():
    def fail():
        raise ValueError("the file is closed")

    for call in WITH_A_GRID.values():
        with pytest.raises(ValueError, match="the file is closed"):
            call(Converts(fail))


@pytest.mark.parametrize("grid", [[[1], [1, 1]], [[1, 1], 1], [U, U[1:]], [[[1], [1]], [[1], []]]])
def test_ragged_lists(grid):
    with pytest.raises(ValueError, match="passable is ragged"):
        Dungeon(grid)


@pytest.mark.parametrize("call", WITH_STARTS)
def test_np_where_is_refused(call):
    assert WITH_STARTS[call](np.where([[0, 1], [1, 0]])) == 3  # which both readings agree on
    assert WITH_STARTS[call](list(np.argwhere(MARKS))) == 7
    for count in (0, 1, 2, 3):
        with pytest.raises(ValueError, match=r"np\.argwhere"):
            WITH_STARTS[call](np.where(count > np.arange(25).reshape(5, 5).T))


def test_integers_in_two_columns_may_be_a_mask():
    dungeon, ends = Dungeon(np.ones((3, 2), bool)), np.array([[0, 0], [0, 0], [0, 1]])
    for call in (dungeon.distances, dungeon.with_rock):
        with pytest.raises(ValueError, match=r"astype\(bool\).*tolist"):
            call(ends)
    assert dungeon.escape_time(ends.astype(bool), (2, 1)) == 0
    assert dungeon.escape_time(ends.tolist(), (2, 1)) == 2


@pytest.mark.parametrize("dtype", [bool, np.uint8, float])
def test_a_stack_too_large_for_memory_is_refused_before_it_is_scanned(dtype):
    stack = np.broadcast_to(dtype(1), (10**15, 9, 9))
    for call in (solve_stack, routes_stack):
        with pytest.raises(MemoryError):
            call(stack, START, EXIT)
    for call in (distances_stack, directions_stack):
        with pytest.raises(MemoryError):
            call(stack, START)


def test_a_query_for_an_exit_that_was_never_given():
    grids = Dungeon(U, START), Terrain(U, START), GridGraph(U, {(0, 1): 1}, START)
    for grid in (*grids, *pickle.loads(pickle.dumps(grids)), grids[0].with_rock([])):
        for query in (grid.escape_time, grid.route, grid.distances_to, grid.directions):
            with pytest.raises(ValueError, match="there is no exit"):
                query()
        assert "No exit" in grid.to_svg()
    for grid in (Dungeon(U, START, np.zeros_like(U)), Dungeon(U, START, []), *parse_text("S.")):
        assert grid.escape_time() is pickle.loads(pickle.dumps(grid)).route() is None
