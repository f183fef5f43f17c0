"""Each error says how to mend the call."""

import numpy as np
import pytest

from dungeon_fast import Dungeon, Terrain, distances_stack, routes_stack, solve_stack

pytestmark = pytest.mark.usefixtures("backend")
GRID = np.array([[1, 1, 0], [0, 1, 0], [0, 1, 1]], bool)
ORIGIN = (0, 0)
with_both_kinds = pytest.mark.parametrize("kind", [Dungeon, Terrain])


def cases(names, table):
    return pytest.mark.parametrize(names, table.values(), ids=table)


@with_both_kinds
@cases(
    ("passable", "options", "error", "message"),
    {
        "letters": ([["#", "."]], {}, TypeError, "passable != '#'"),
        "none": (None, {}, TypeError, "bool or integer"),
        "one axis": ([1, 1], {}, ValueError, "reshape"),
        "empty": (np.ones((0, 3), bool), {}, ValueError, "1 to 2"),
        "too large": (np.broadcast_to(True, (1025, 1024, 1024)), {}, ValueError, "1 to 2"),
        "neighbours of 3D": (GRID, {"connectivity": 6}, ValueError, "in 2D it is one of 4, 8"),
        "axes for neighbours": ([GRID], {"connectivity": 1}, ValueError, "6, 18, 26, not 1"),
        "float neighbours": (GRID, {"connectivity": 8.0}, TypeError, "an integer or None"),
        "a word for a flag": (GRID, {"cut_corners": "no"}, TypeError, "True or False"),
    },
)
def test_grids(kind, passable, options, error, message):
    with pytest.raises(error, match=message):
        kind(passable, **options)


@with_both_kinds
@cases(
    ("start", "exit", "error", "message"),
    {
        "negative": ((0, -1), ORIGIN, IndexError, r"start \(0, -1\) is outside"),
        "one of several": (ORIGIN, [ORIGIN, (3, 0)], IndexError, r"exit\[1\]"),
        "huge": (np.array([0, 2**63], np.uint64), ORIGIN, IndexError, "outside"),
        "beyond 64 bits": ((0, 10**30), ORIGIN, IndexError, "outside"),
        "in rock": ((0, 2), ORIGIN, ValueError, r"\(0, 2\) is in rock.*True"),
        "three axes": ((0, 0, 0), ORIGIN, ValueError, r"\(row, column\)"),
        "floats": ((0.0, 1.0), ORIGIN, TypeError, "integers"),
        "a number": (3, ORIGIN, ValueError, "one cell"),
        "integer mask": (GRID.astype(int), ORIGIN, ValueError, "a mask must be bool"),
        "short mask": (GRID[:2], ORIGIN, ValueError, r"give it the shape \(3, 3\)"),
    },
)
def test_ends(kind, start, exit, error, message):
    for query in (kind(GRID).escape_time, kind(GRID).route):
        with pytest.raises(error, match=message):
            query(start, exit)


@with_both_kinds
@cases(
    ("starts", "exits", "error", "message"),
    {
        "beyond 64 bits": ((0, 10**30), ORIGIN, IndexError, "outside"),
        "uneven": ([ORIGIN] * 2, [ORIGIN] * 3, ValueError, "give 2"),
        "in rock": ([ORIGIN, (1, 0)], ORIGIN, ValueError, "item 1: start.*True"),
        "outside": (ORIGIN, [ORIGIN, (0, 3)], IndexError, r"exits\[1\]"),
    },
)
def test_batches(kind, starts, exits, error, message):
    for query in (kind(GRID).escape_times, kind(GRID).routes):
        with pytest.raises(error, match=message):
            query(starts, exits)
    for query in (solve_stack, routes_stack):
        with pytest.raises(error, match=message):
            query([GRID] * 2, starts, exits)


@cases(
    ("options", "error", "message"),
    {
        "negative limit": ({"limit": -1}, ValueError, "limit must be.*0 or more"),
        "float limit": ({"limit": 1.5}, TypeError, "limit must be.*integer"),
        "infinite fill": ({"fill": np.inf}, TypeError, r"2\*\*31 - 1"),
        "large fill": ({"fill": 2**31}, ValueError, "int32"),
        "a list": ({"out": []}, TypeError, "numpy.empty"),
    },
)
def test_fields(options, error, message):
    with pytest.raises(error, match=message):
        Dungeon(GRID).distances(ORIGIN, **options)
    with pytest.raises(error, match=message):
        distances_stack([GRID], ORIGIN, **options)


def read_only(array):
    array.flags.writeable = False
    return array


def misaligned(array):
    memory = np.empty(array.nbytes + 1, np.uint8)
    return memory[1:].view(array.dtype).reshape(array.shape)


@cases(
    ("spoil", "error", "message"),
    {
        "byte order": (lambda out: out.astype(">i4"), TypeError, "native byte order"),
        "flat": (np.ravel, ValueError, r"out has the shape \(9,\)"),
        "transposed": (lambda out: out.swapaxes(-1, -2), ValueError, "C-contiguous"),
        "read-only": (read_only, ValueError, "writable"),
        "misaligned": (misaligned, ValueError, "aligned"),
    },
)
def test_an_out_with_one_fault(spoil, error, message):
    with pytest.raises(error, match=message):
        Dungeon(GRID).distances(ORIGIN, out=spoil(np.empty((3, 3), np.int32)))
    with pytest.raises(error, match=message):
        distances_stack([GRID], ORIGIN, out=spoil(np.empty((1, 3, 3), np.int32)))


def costs_with(value):
    return np.where([[0, 0, 0], [0, 1, 0], [0, 0, 0]], value, 1)


@cases(
    ("options", "error", "message"),
    {
        "negative": ({"costs": costs_with(-2)}, ValueError, r"-2.* in the open cell \(1, 1\)"),
        "infinite": ({"costs": costs_with(np.inf)}, ValueError, r"inf in the open cell \(1, 1\)"),
        "NaN": ({"costs": costs_with(np.nan)}, ValueError, r"nan in the open cell \(1, 1\)"),
        "overflowing": ({"costs": costs_with(1e308)}, ValueError, "rescale"),
        "complex": ({"costs": costs_with(1j)}, TypeError, "real numbers"),
        "one row": ({"costs": [1, 1, 1]}, ValueError, r"passable's, \(3, 3\)"),
        "three lengths": ({"spacing": (1, 1, 1)}, ValueError, "one number, or 2"),
        "no length": ({"spacing": (1, 0)}, ValueError, "positive and finite"),
        "a word": ({"spacing": "wide"}, TypeError, "spacing.*numbers"),
    },
)
def test_costs_and_spacing(options, error, message):
    with pytest.raises(error, match=message):
        Terrain(GRID, **options)


def test_a_stack_needs_one_more_axis():
    with pytest.raises(ValueError, match=r"not \(N, .*np.broadcast_to"):
        solve_stack(GRID, ORIGIN, ORIGIN)


@cases(("ends", "message"), {"no start": ((), "one start"), "both": ((ORIGIN,) * 2, "not also")})
def test_text_needs_a_start_of_its_own(ends, message):
    with pytest.raises(ValueError, match=message):
        Dungeon(GRID, *ends).to_text()
