"""A grid from with_rock answers as one that was loaded with that rock, and leaves the first be."""

import pickle
import threading
import weakref
from copy import copy

import numpy as np
import oracle
import pytest
from grids import U, maze, open_cells
from rule_cases import NEIGHBOURHOODS, any_cells, small_cases
from rule_checks import QUESTIONS
from running import measures_memory, run_program

from dungeon_fast import Dungeon, Terrain, use_backend

pytestmark = pytest.mark.usefixtures("backend")


@pytest.mark.parametrize("moves", NEIGHBOURHOODS, ids=str)
@pytest.mark.parametrize("kind", [Dungeon, Terrain])
def test_under_every_rule(kind, moves):
    rng = np.random.default_rng(0)
    for case in small_cases(kind, moves)[::3]:
        changed = case.with_rock(rng)
        for check in QUESTIONS:
            check(changed)


FORMS = {
    "tuples": lambda cells: cells,
    "int64": np.array,
    "uint8": lambda cells: np.array(cells, np.uint8),
    "Fortran": lambda cells: np.asfortranarray(np.array(cells, np.int32)),
    "big-endian": lambda cells: np.array(cells, ">i4"),
    "reversed": lambda cells: np.array(cells)[::-1],
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(
    "shape", [(5, 70), (9, 1), (1, 9), (3, 4, 5), (4, 1, 5), (4, 5, 1), (7, 1, 1)]
)
def test_every_form_of_cells(shape, form):
    mask = np.random.default_rng(0).random(shape) > 0.2
    cells = any_cells(np.random.default_rng(1), mask, 6)
    chosen = np.zeros(shape, bool)
    chosen[tuple(np.transpose(cells))] = True
    grid = Dungeon(mask)
    assert np.array_equal(grid.with_rock(FORMS[form](cells)).passable, mask & ~chosen)
    assert np.array_equal(grid.with_rock(chosen).passable, mask & ~chosen)
    assert np.array_equal(grid.passable, mask)


@pytest.mark.parametrize("nothing", [[], (), np.empty((0, 2), int), np.zeros((3, 3), bool)])
def test_no_cells(nothing):
    assert np.array_equal(Dungeon(U).with_rock(nothing).passable, U)


@pytest.mark.parametrize(
    ("cells", "error", "message"),
    [
        ((3, 0), IndexError, r"cells \(3, 0\) is outside"),
        (np.array([(0, 0), (0, -1)]), IndexError, r"cells\[1\] \(0, -1\) is outside"),
        (np.array([(0, 0), (0, 3)]), IndexError, r"cells\[1\] \(0, 3\) is outside"),
        (np.zeros((2, 3), int), ValueError, "cells has the shape"),
        (np.zeros((2, 2), bool), ValueError, "cells is a bool mask of shape"),
        (np.zeros((1, 2)), TypeError, "cells must hold integers"),
        ({(0, 0)}, TypeError, r"not object; .*pass list\(cells\)"),
        (None, TypeError, "cells must hold integers"),
    ],
)
def test_bad_cells(cells, error, message):
    with pytest.raises(error, match=message):
        Dungeon(U).with_rock(cells)


@pytest.mark.parametrize("kind", [Dungeon, Terrain])
def test_own_ends_in_the_new_rock_are_ignored(kind):
    grid = kind([[1] * 5], [(0, 0), (0, 1)], [(0, 3), (0, 4)])
    for changed in (grid.with_rock((0, 4)), pickle.loads(pickle.dumps(grid.with_rock((0, 4))))):
        assert (changed.exit, changed.escape_time()) == ((0, 3), 2)
    assert grid.with_rock([(0, 3), (0, 4)]).escape_time() is None
    with pytest.raises(ValueError, match="there is no start"):
        grid.with_rock([(0, 0), (0, 1)]).escape_time()


def test_the_indexes_of_the_first_grid_are_not_used():
    rng = np.random.default_rng(0)
    mask = maze(rng, (1, 41, 41), loops=0.1)[0][0]
    grid = Dungeon(mask)
    grid.regions()
    grid.escape_times(open_cells(rng, mask, 300), open_cells(rng, mask, 300))
    rock = rng.random(mask.shape) < 0.05
    changed = grid.with_rock(rock)
    for _ in range(20):
        start, exit = open_cells(rng, mask & ~rock, 2)
        assert changed.escape_time(start, exit) == oracle.escape_time(mask & ~rock, [start], [exit])


def test_threads_may_use_the_first_grid_meanwhile():
    grid = Terrain(np.ones((2, 40_000), bool))
    wrong = []

    def ask(column):
        for _ in range(5):
            changed = grid.with_rock((0, column))
            ends = (0, column - 1), (0, column + 1)
            if (changed.escape_time(*ends), grid.escape_time(*ends)) != (4, 2):
                wrong.append(column)

    threads = [threading.Thread(target=ask, args=(column,)) for column in range(1, 5)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert wrong == []


def test_it_keeps_the_class_and_the_backend_but_not_the_first_grid():
    class Level(Terrain):
        pass

    grid = Level(U, costs=U * 2)
    grid.name = "cellar"
    maps_type, first = type(grid._maps), weakref.ref(grid)
    with use_backend("python"):
        grid = grid.with_rock((0, 0))
    assert (type(grid), type(grid._maps), first()) == (Level, maps_type, None)
    assert grid.name == "cellar"
    assert copy(grid).escape_time((1, 0), (0, 2)) == 10


@measures_memory
def test_a_long_chain_holds_no_more_than_a_few(backend):
    links = 1000 if backend == "python" else 100_000
    assert int(run_program("chain_of_grids", links)) < 5 << 20
