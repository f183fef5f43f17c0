"""Dungeon and solve_stack: what they take, refuse and keep."""

import copy
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import oracle
import pytest
from support import ROOT, SAMPLE, open_cells, scattered

from dungeon_fast import TRAPPED, Dungeon, InputError, parse_text, solve_stack

pytestmark = pytest.mark.usefixtures("backend")
GRID = np.array([[1, 1, 0], [0, 1, 0], [0, 1, 1]], bool)


def layouts(mask):
    yield np.asfortranarray(mask)
    yield np.flip(np.flip(mask).copy())
    yield mask.repeat(2, axis=-1)[..., ::2]
    yield mask.tolist()
    yield (mask * np.uint8(128)).view(bool)
    for dtype, value in (("i1", -128), ("u1", 2), (">i2", 256), ("<u4", 1 << 24), (">i8", 1 << 40)):
        yield np.where(mask, value, 0).astype(dtype)
    np.save("mask.npy", mask)
    yield np.load("mask.npy", mmap_mode="r")


@pytest.mark.parametrize("shape", [(5, 6, 7), (9, 70)])
def test_any_layout(shape):
    mask, start, exit = scattered(np.random.default_rng(0), shape, 0.2)
    field = oracle.distances(mask, [start])
    for passable in layouts(mask):
        dungeon = Dungeon(passable, start)
        assert np.array_equal(dungeon.distances(), field)
        assert np.array_equal(dungeon.passable, mask)
    for stack in layouts(np.array([mask] * 3)):
        assert solve_stack(stack, start, exit).tolist() == [field[exit]] * 3
    assert (
        solve_stack(np.broadcast_to(mask, (2, *shape)), start, exit).tolist() == [field[exit]] * 2
    )


def test_a_dungeon_is_a_copy_and_immutable():
    mask = GRID.copy()
    dungeon = Dungeon(mask, (0, 0), np.array([2, 2], np.uint8))
    mask[:] = False
    assert (dungeon.shape, dungeon.start, dungeon.exit) == ((3, 3), (0, 0), (2, 2))
    assert dungeon.route() == [(0, 0), (0, 1), (1, 1), (2, 1), (2, 2)]
    with pytest.raises(ValueError, match="WRITEABLE"):
        dungeon.passable.flags.writeable = True
    for name in ("shape", "passable", "start", "exit", "other"):
        with pytest.raises(AttributeError):
            setattr(dungeon, name, None)


def test_ends_as_masks_and_sequences():
    dungeon = Dungeon(GRID)
    top, bottom = np.zeros((2, 3, 3), bool)
    top[0] = bottom[-1] = True
    assert dungeon.escape_time(top, bottom.tolist()) == 2
    assert Dungeon(GRID, top).start == ((0, 0), (0, 1))
    assert dungeon.escape_time([(0, 0), (0, 0)], np.array([[2, 2], [1, 1]], ">i2")) == 2
    assert dungeon.escape_time((0, 0), (0, 0)) == 0
    assert dungeon.route((0, 0), (0, 0)) == [(0, 0)]
    for no_exit in (None, [], ~GRID):
        assert dungeon.escape_time((0, 0), no_exit) is dungeon.route((0, 0), no_exit) is None
    for no_start in (None, [], ~GRID):
        with pytest.raises(ValueError, match="no start"):
            dungeon.distances(no_start)


def test_distances_into_out():
    out = np.full((3, 3), 99, np.int32)
    assert Dungeon(GRID).distances((0, 0), limit=np.int8(2), out=out) is out
    assert out.tolist() == [[0, 1, TRAPPED], [TRAPPED, 2, TRAPPED], [TRAPPED] * 3]
    assert Dungeon(GRID).distances((0, 0), limit=10**30).max() == 4


def test_empty_batches():
    for result in (
        solve_stack(np.ones((0, 3, 3), bool), (0, 0), (2, 2)),
        solve_stack(np.ones((0, 2, 3, 3), bool), [], np.empty((0, 3), int)),
        Dungeon(GRID).escape_times([], (2, 2), threads=2),
    ):
        assert (result.shape, result.dtype) == ((0,), np.int32)


def read_only():
    return np.frombuffer(bytes(36), np.int32).reshape(3, 3)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda d: Dungeon(GRID * 1.0), TypeError, "passable > 0"),
        (lambda d: Dungeon([["#", "."]]), TypeError, "passable != '#'"),
        (lambda d: Dungeon(None), TypeError, "bool or integer"),
        (lambda d: Dungeon([[1], [1, 1]]), ValueError, "ragged"),
        (lambda d: Dungeon([1, 1]), ValueError, "reshape"),
        (lambda d: Dungeon(np.ones((0, 3), bool)), ValueError, "1 to 2"),
        (lambda d: Dungeon(np.broadcast_to(True, (1025, 1024, 1024))), ValueError, "1 to 2"),
        (lambda d: d.escape_time((0, -1)), IndexError, r"start \(0, -1\) is outside"),
        (lambda d: d.escape_time((0, 0), [(0, 0), (3, 0)]), IndexError, r"exit\[1\]"),
        (lambda d: d.escape_time(np.array([0, 2**63], np.uint64)), IndexError, "outside"),
        (lambda d: d.escape_times((0, 10**30), (0, 0)), IndexError, "outside"),
        (lambda d: d.escape_time((0, 2)), ValueError, r"\(0, 2\) is in rock.*True"),
        (lambda d: d.escape_time((0, 0, 0)), ValueError, r"\(row, column\)"),
        (lambda d: d.escape_time((0.0, 1.0)), TypeError, "integers"),
        (lambda d: d.escape_time(3), ValueError, "one cell"),
        (lambda d: d.escape_time(GRID.astype(int)), ValueError, "a mask must be bool"),
        (lambda d: d.escape_time(GRID[:2]), ValueError, r"give it the shape \(3, 3\)"),
        (lambda d: d.distances((0, 0), limit=-1), ValueError, "0 or more"),
        (lambda d: d.distances((0, 0), limit=1.5), TypeError, "integer"),
        (lambda d: d.distances((0, 0), out=[]), TypeError, "numpy.empty"),
        (lambda d: d.distances((0, 0), out=np.empty((3, 3), ">i4")), TypeError, "int32"),
        (lambda d: d.distances((0, 0), out=np.empty(9, np.int32)), ValueError, "shape"),
        (lambda d: d.distances((0, 0), out=np.empty((3, 3), np.int32).T), ValueError, "contiguous"),
        (lambda d: d.distances((0, 0), out=read_only()), ValueError, "writable"),
        (lambda d: d.escape_times([(0, 0)] * 2, [(0, 0)] * 3), ValueError, "give 2"),
        (lambda d: d.escape_times([(0, 0), (1, 0)], (0, 0)), ValueError, "item 1: start"),
        (lambda d: d.escape_times((0, 0), [(0, 0), (0, 3)]), IndexError, r"exits\[1\]"),
        (lambda d: solve_stack(GRID, (0, 0), (0, 0)), ValueError, "reshape"),
        (lambda d: solve_stack([GRID] * 2, [(0, 0)], (0, 0)), ValueError, "give 2"),
        (lambda d: solve_stack([GRID, ~GRID], (0, 0), (0, 1)), ValueError, "item 1: start.*True"),
        (lambda d: d.to_text(), ValueError, "one start"),
        (lambda d: Dungeon(GRID, (0, 0), (0, 0)).to_text(), ValueError, "not also an exit"),
    ],
)
def test_errors_say_how_to_mend_the_call(call, error, message):
    with pytest.raises(error, match=message):
        call(Dungeon(GRID))


def test_text_round_trip():
    dungeons = parse_text(SAMPLE)
    assert "".join(dungeon.to_text() for dungeon in dungeons) + "0 0 0\n" == SAMPLE.decode()
    assert Dungeon(GRID, (0, 0), [(0, 1), (2, 2)]).to_text() == "1 3 3\nSE#\n#.#\n#.E\n\n"
    tall = Dungeon(np.ones((40, 2, 1), bool), (0, 0, 0), (39, 1, 0))
    assert parse_text(tall.to_text())[0].escape_time() == 40


def test_pickles_and_copies():
    for dungeon in (*parse_text(SAMPLE), Dungeon(GRID), Dungeon(GRID, GRID, (2, 2))):
        copies = [pickle.loads(pickle.dumps(dungeon, protocol)) for protocol in range(6)]
        for twin in (*copies, copy.copy(dungeon), copy.deepcopy(dungeon)):
            assert (twin.start, twin.exit) == (dungeon.start, dungeon.exit)
            assert np.array_equal(twin.passable, dungeon.passable)


def test_pickles_of_format_1_load():
    solid, flat, error = pickle.loads((ROOT / "tests/fixtures/format-1.pickle").read_bytes())
    assert solid.escape_time() == 11
    assert SAMPLE.decode().startswith(solid.to_text())
    assert (flat.start, flat.exit) == (((0, 0), (0, 1)), None)
    assert np.array_equal(flat.passable, GRID)
    assert type(error) is InputError
    assert str(error) == "line 12, column 2: dungeon 2: the cause"


@pytest.mark.parametrize(
    ("state", "message"),
    [
        ((2, "anything"), "upgrade"),
        ((1, (2, 2), b"\1" * 3, [], []), "damaged"),
        ((1, (2, 2), b"\1" * 4, [4], []), "damaged"),
        ((1, (2, 2), b"\0" * 4, [], [0]), "damaged"),
    ],
)
def test_unfit_pickles_are_refused(state, message):
    with pytest.raises(ValueError, match=message):
        Dungeon.__new__(Dungeon).__setstate__(state)


@pytest.mark.parametrize("side", [12, 42])
def test_one_dungeon_serves_many_threads(side):
    rng = np.random.default_rng(1)
    mask, start, _ = scattered(rng, (side,) * 3, 0.5)
    dungeon, exits = Dungeon(mask, start), open_cells(rng, mask, 40)
    field = dungeon.distances()
    expected = [field[cell] for cell in exits]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda cell: dungeon.escape_times(start, cell)[0], exits)) == expected
    assert dungeon.escape_times(start, exits, threads=3).tolist() == expected
    stack = np.broadcast_to(mask, (40, *mask.shape))
    assert solve_stack(stack, start, exits, threads=3).tolist() == expected
