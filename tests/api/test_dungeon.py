"""Dungeon and solve_stack: what they take, refuse and keep."""

import os
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import oracle
import pytest
from grids import open_cells, scattered
from running import SAMPLE

from dungeon_fast import TRAPPED, Dungeon, parse_text, solve_stack

pytestmark = pytest.mark.usefixtures("backend")
GRID = np.array([[1, 1, 0], [0, 1, 0], [0, 1, 1]], bool)


def layouts(mask):
    yield np.asfortranarray(mask)
    yield np.flip(np.flip(mask).copy())
    yield mask.repeat(2, axis=-1)[..., ::2]
    yield mask.tolist()
    yield (mask * np.uint8(128)).view(bool)
    for dtype, value in (("i1", 127), ("u1", 2), (">i2", 256), ("<u4", 1 << 24), (">i8", 1 << 40)):
        yield np.where(mask, value, 0).astype(dtype)
    np.save(name := f"{len(os.listdir())}.npy", mask)  # Windows cannot replace a mapped file
    yield np.load(name, mmap_mode="r")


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
    for no_exit in ([], ~GRID):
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


def test_text_round_trip():
    dungeons = parse_text(SAMPLE)
    assert "".join(dungeon.to_text() for dungeon in dungeons) + "0 0 0\n" == SAMPLE.decode()
    assert Dungeon(GRID, (0, 0), [(0, 1), (2, 2)]).to_text() == "1 3 3\nSE#\n#.#\n#.E\n\n"
    tall = Dungeon(np.ones((40, 2, 1), bool), (0, 0, 0), (39, 1, 0))
    assert parse_text(tall.to_text())[0].escape_time() == 40


@pytest.mark.parametrize(("side", "repeats"), [(12, 12), (42, 1)])
def test_one_dungeon_serves_many_threads(side, repeats, thread_log):
    rng = np.random.default_rng(1)
    mask, start, _ = scattered(rng, (side,) * 3, 0.5)
    dungeon, exits = Dungeon(mask, start), open_cells(rng, mask, 40)
    field = dungeon.distances()
    expected = [field[cell] for cell in exits]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda cell: dungeon.escape_times(start, cell)[0], exits)) == expected

    exits *= repeats  # so that the batch is large enough to be shared
    expected *= repeats
    thread_log.take_count()
    assert dungeon.escape_times(start, exits, threads=3).tolist() == expected
    assert thread_log.take_count() > 0
    stack = np.broadcast_to(mask, (len(exits), *mask.shape))
    assert solve_stack(stack, start, exits, threads=3).tolist() == expected
    assert thread_log.take_count() > 0
