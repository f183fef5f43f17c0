"""Every engine, forced, against the general ring queue. That is checked against its own field.

Bytes seldom make a large valid text, so these make the grid itself. Whatever the core reads or
writes of the caller's touches an unreadable page.
"""

import random
from contextlib import suppress

import numpy as np
from engines import COMPILED_CORES, forced
from guards import beside_a_guard

from dungeon_fast import Dungeon, Terrain, solve_stack
from dungeon_fast._core import backend

LONGEST, HEAD, MOST_CELLS = 300, 24, 5000


class Case:
    def __init__(self, data):
        self.edge, self.limit, self.noise = (
            ("first", "last")[data[2] & 1],
            data[3] // 8,
            data[HEAD:],
        )
        self.rule = data[2] >> 1
        columns = data[4] + 2 if data[4] < 140 else data[4] % 18 + 2
        rows = data[5] % (MOST_CELLS // columns) % (3 if data[5] & 1 else 70) + 1
        levels = data[6] % (MOST_CELLS // (rows * columns)) % (3 if data[6] & 1 else 40) + 1
        shape = (levels, rows, columns) * 2
        shape = shape[data[7] % 3 :][:3]
        mask = self.numbers(shape) >= data[8] ** 2 // 360
        ends = np.frombuffer(data[10:HEAD], "<u2") % mask.size
        cells = np.transpose(np.unravel_index(ends, shape))
        if data[9] & 1:  # rooms and walls
            mask &= sum(np.indices(shape, sparse=True)[axis] % 2 for axis in range(3)) < 2
            cells &= ~1
        mask[tuple(cells.T)] = True
        self.mask = self.guarded(mask)
        self.start, *self.exits = map(tuple, cells.tolist())
        self.starts = [self.start, *self.exits[: data[9] >> 1 & 1]]
        self.exits = self.exits[1 : 2 + data[9] // 4 % 5]

    def numbers(self, shape):
        count = shape[0] * shape[1] * shape[2]
        repeated = self.noise * (count // len(self.noise) + 1)
        return np.frombuffer(repeated, np.uint8, count).reshape(shape)

    def guarded(self, array):
        return beside_a_guard(array.tobytes(), self.edge).view(array.dtype).reshape(array.shape)

    def out(self, dtype):
        return self.guarded(np.empty(self.mask.shape, dtype))

    def diagonals(self):
        return {"connectivity": (6, 18, 26, 26)[self.rule & 3], "cut_corners": bool(self.rule & 4)}

    def field(self, starts, **moves):
        with forced("bfs"):
            return Dungeon(self.mask, **moves).distances(starts, out=self.out(np.int32))


def nearest(field, cells):
    return min((field[cell] for cell in cells if field[cell] >= 0), default=None)


def pair(case, engines):
    expected = nearest(case.field(case.starts), case.exits)
    with forced(engines), suppress(NotImplementedError):  # it may leave a case to another
        assert Dungeon(case.mask).escape_time(case.starts, case.exits) == expected


def many_pairs(case, engines):
    """Some faults show for few exits, so this takes some near the start and some from all over."""
    field, cells = case.field(case.start), np.argwhere(case.mask)
    cells = cells[abs(cells - case.start).sum(axis=1).argsort()]
    exits = map(tuple, [*cells[:120:3].tolist(), *cells[:: -1 - len(cells) // 20].tolist()])
    with forced(engines):
        dungeon = Dungeon(case.mask)
        for exit in exits:
            with suppress(NotImplementedError):
                assert dungeon.escape_time(case.start, exit) == nearest(field, [exit])


def batch(case, engines):
    """On a stack, and then on one grid that is used again."""
    field = case.field(case.start)
    expected, stack = [field[cell] for cell in case.exits], np.array([case.mask] * len(case.exits))
    with forced(engines), suppress(NotImplementedError):
        assert solve_stack(case.guarded(stack), case.start, case.exits).tolist() == expected
        dungeon = Dungeon(case.mask)
        for exit in case.exits * 2:
            assert dungeon.escape_time(exit, case.start) == nearest(field, [exit])


def text(case, engines):
    letters = np.where(case.mask, np.uint8(ord(".")), np.uint8(ord("#")))
    letters[tuple(np.transpose(case.exits))], letters[case.start] = b"ES"
    end = b"\r\n" if case.rule & 1 else b"\n"
    rows = np.empty((*letters.shape[:2], letters.shape[2] + len(end)), np.uint8)
    rows[..., : -len(end)], rows[..., -len(end) :] = letters, tuple(end)
    one = b"%d %d %d" % letters.shape + end + (end if case.rule & 2 else b"").join(map(bytes, rows))
    expected = nearest(case.field(case.start), set(case.exits) - {case.start})
    with forced(engines) as core, suppress(NotImplementedError):
        run = core.solve_run(beside_a_guard(one * 2, case.edge), 0, 2 * len(one))
        assert run.results == [expected] * 2


def field(case, engines, **moves):
    expected = case.field(case.starts, **moves)
    limit = case.limit if case.limit < 24 else MOST_CELLS
    expected = np.where((expected < 0) | (expected > limit), 777, expected)
    with forced(engines), suppress(NotImplementedError):
        dungeon = Dungeon(case.mask, case.starts, **moves)
        found = dungeon.distances(limit=limit, fill=777, out=case.out(np.int32))
        assert np.array_equal(found, expected)


def diagonal_field(case, engines):
    field(case, engines, **case.diagonals())


def route(case, engines, **moves):
    with forced("bfs"):
        dungeon = Dungeon(case.mask, **moves)
        left, steps = dungeon.distances(case.exits), dungeon.directions(case.exits)
    minutes = nearest(left, case.starts)
    with forced(engines):
        cells = Dungeon(case.mask, **moves).route(case.starts, case.exits)
    if minutes is None:
        assert cells is None
        return
    assert (len(cells) - 1, cells[0]) == (
        minutes,
        min(c for c in case.starts if left[c] == minutes),
    )
    assert np.array_equal(np.diff(cells, axis=0), steps[tuple(np.transpose(cells))][:-1])


def diagonal_route(case, engines):
    route(case, engines, **case.diagonals())


def regions(case, engines):
    with forced(engines):
        labels, count = Dungeon(case.mask, **case.diagonals()).regions()
    assert np.array_equal(
        labels == labels[case.start], case.field(case.start, **case.diagonals()) >= 0
    )
    assert np.array_equal(labels > 0, case.mask)
    assert labels.max() == count


def terrain(case, engines):
    """With even costs the minutes are the ring queue's. With others they must add up."""
    shape, moves = case.mask.shape, case.diagonals() if engines == "dijkstra" else {}
    with forced(engines):
        even = Terrain(case.mask).distances(case.starts, out=case.out(np.float64), fill=-1)
        assert np.array_equal(even, case.field(case.starts))
        costs = (case.numbers(shape[::-1]).T | 1).astype("BfdB"[case.rule >> 3 & 3])
        costs = costs ** (7.3 if costs.itemsize > 1 and case.rule & 32 else 1)
        ground = Terrain(case.mask, case.starts, case.exits, costs=costs, **moves)
        found = ground.distances(out=case.out(np.float64))
        best, cells = min(found[cell] for cell in case.exits), ground.route()
        assert np.isclose(ground.escape_time() if cells else np.inf, best, rtol=1e-9, atol=0)
    if cells:
        lengths = np.linalg.norm(np.diff(cells, axis=0), axis=1)
        assert np.isclose(lengths @ costs[tuple(np.transpose(cells))][1:], best, rtol=1e-9, atol=0)


def ring(case, engines):
    """Only the true field has a cell's minutes one more than the least of its neighbours'."""
    found = case.field(case.starts)
    padded = np.pad(np.where(found < 0, 1 << 20, found), 1, constant_values=1 << 20)
    near = np.min([np.roll(padded, step, axis) for axis in range(3) for step in (-1, 1)], axis=0)
    expected = np.where(
        case.mask & (near[1:-1, 1:-1, 1:-1] < 1 << 20), near[1:-1, 1:-1, 1:-1] + 1, -1
    )
    expected[tuple(np.transpose(case.starts))] = 0
    assert np.array_equal(found, expected)


QUEUES = "interleaved", "walk interleaved", "lattice interleaved"
JOBS = [
    *((pair, names) for names in ("wavefront", *QUEUES, "tile_bfs", "bfs")),
    *((many_pairs, names) for names in ("bitboard", "sweep", "wavefront", "tile_astar")),
    *((text, names) for names in ("bitboard bfs", "wavefront", "lattice walk interleaved")),
    *(
        (batch, names)
        for names in ("lattice walk interleaved", "tile_astar regions", "landmarks tile_bfs")
    ),
    *((field, names) for names in ("interleaved", "walk interleaved", "tile_bfs", "bfs")),
    *((route, names) for names in ("tile_astar bfs", "tile_bfs", "interleaved bfs")),
    *((terrain, names) for names in ("dijkstra", "first_visit dijkstra")),
    (diagonal_field, "tile_bfs"),
    (diagonal_route, "dijkstra"),
    (regions, "regions"),
    (ring, "bfs"),
]


def seeds():
    return [bytes([i]) + random.Random(i).randbytes(60) for i in range(len(JOBS))]


def check(data):
    if len(data) > HEAD:
        job, engines = JOBS[data[0] % len(JOBS)]
        usual, backend.core = backend.core, COMPILED_CORES[data[1] % len(COMPILED_CORES)]
        try:
            job(Case(data), engines)
        finally:
            backend.core = usual
