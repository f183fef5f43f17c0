"""Every backend against the oracle."""

from functools import cache

import numpy as np
import oracle
import pytest
from grids import as_text, maze, open_cells, scattered, snake

from dungeon_fast import Dungeon, solve_stack, solve_text

pytestmark = pytest.mark.usefixtures("backend")
EDGES = (1, 2, 7, 8, 15, 16, 31, 32, 33, 55, 56, 57, 63, 64, 65, 113, 129)


@cache
def boundary_cases(axis):
    rng, cases = np.random.default_rng(axis), []
    for side in EDGES:
        for _ in range(12):
            shape = rng.integers(1, 7, 3)
            shape[axis - 1] += 1
            shape[axis] = side
            mask, start, exit = scattered(rng, tuple(shape), rng.uniform(0, 0.4))
            cases.append((mask, start, exit, oracle.escape_time(mask, [start], [exit])))
    return cases


@pytest.mark.parametrize("axis", range(3))
def test_sides_around_word_and_vector_boundaries(axis):
    cases = boundary_cases(axis)
    expected = [case[3] for case in cases]
    text = b"".join(as_text(*case[:3]) for case in cases)
    assert solve_text(text) == expected
    assert solve_text(text.replace(b"\n", b"\r\n")) == expected
    assert solve_text(text.replace(b"\n\n", b"\n")) == expected
    assert solve_text(text.replace(b"\n", b"\r")) == expected
    assert [Dungeon(*case[:3]).escape_time() for case in cases] == expected


@cache
def large_case(shape):
    mask, start, exit = scattered(
        np.random.default_rng(shape), shape, 0.55 if shape[0] > 2 else 0.3
    )
    field = oracle.distances(mask, [start])
    return mask, start, field, exit


@pytest.mark.parametrize(
    "shape", [(31, 32, 33), (33, 31, 32), (32, 33, 31), (1, 63, 65), (2, 65, 64), (17, 64, 63)]
)
def test_all_sides_at_a_boundary(shape):
    mask, start, field, _ = large_case(shape)
    dungeon = Dungeon(mask, start)
    assert np.array_equal(dungeon.distances(), field)
    exits = open_cells(np.random.default_rng(0), mask, 20)
    assert dungeon.escape_times(start, exits).tolist() == [field[cell] for cell in exits]


@cache
def many_ended_cases():
    rng, cases = np.random.default_rng(5), []
    for i in range(240):
        shape = tuple(rng.integers(2, 12 if i % 3 else 40, 3 if i % 3 else 2))
        mask = scattered(rng, shape)[0] if i % 6 != 1 else maze(rng, shape, i % 4 / 50)[0]
        starts, exits = (open_cells(rng, mask, rng.choice([1, 1, 2, 20])) for _ in "SE")
        cases.append(
            (mask, starts, exits, oracle.route(mask, starts, exits), oracle.distances(mask, starts))
        )
    return cases


def test_routes_and_distances_with_many_ends():
    for i, (mask, starts, exits, route, field) in enumerate(many_ended_cases()):
        dungeon = Dungeon(mask, starts, exits)
        assert dungeon.route() == route
        assert dungeon.escape_time() == (len(route) - 1 if route else None)
        assert np.array_equal(dungeon.distances(), field)
        assert np.array_equal(dungeon.distances(limit=i % 9), np.where(field > i % 9, -1, field))


@pytest.mark.parametrize("kind", ["scattered", "maze", "snake"])
def test_symmetries_keep_the_answer(kind):
    rng = np.random.default_rng(6)
    for _ in range(8):
        shape = tuple(rng.integers(3, 20, 3))
        make = {"scattered": scattered, "maze": maze, "snake": lambda _, shape: snake(shape)}
        mask, start, exit = make[kind](rng, shape)
        expected = oracle.escape_time(mask, [start], [exit])
        marks = mask.astype(np.uint8)
        marks[start], marks[exit] = 2, 3
        for _ in range(6):
            turned = np.flip(marks.transpose(rng.permutation(3)), rng.choice(3, 2, replace=False))
            one, two = (tuple(np.argwhere(turned == mark)[0]) for mark in (2, 3))
            assert (
                solve_text(as_text(turned, one, two) + as_text(turned, two, one)) == [expected] * 2
            )


def test_several_exits_in_text():
    rng = np.random.default_rng(7)
    for count in (0, 2, 5, 400):
        for _ in range(10):
            mask, start, _ = scattered(rng, (9, 10, 11))
            exits = set(open_cells(rng, mask, count)) - {start}
            expected = oracle.escape_time(mask, [start], exits)
            assert solve_text(as_text(mask, start, *exits)) == [expected]


@pytest.mark.parametrize("shape", [(5, 4, 6), (9, 8)])
def test_stacks(shape):
    rng = np.random.default_rng(8)
    masks, starts, exits = zip(*(scattered(rng, shape) for _ in range(200)), strict=True)
    expected = [oracle.distances(m, [s])[e] for m, s, e in zip(masks, starts, exits, strict=True)]
    assert solve_stack(np.array(masks), starts, exits).tolist() == expected


@pytest.mark.parametrize("axis", range(3))
def test_long_lines(axis, backend):
    length = 100_000 if backend == "python" else 5_000_000
    shape = [1, 1, 1]
    shape[axis] = length
    gap = (b"\n\n", b"\n", b"")[axis]
    text = b"%d %d %d\nS" % tuple(shape) + (gap + b".") * (length - 2) + gap + b"E\n\n"
    blocked = text.replace(b"." + gap + b"E", b"#" + gap + b"E")
    assert solve_text(text + blocked) == [length - 1, None]


def test_queries_on_a_large_grid_leave_no_trace():
    rng = np.random.default_rng(9)
    mask, start, field, _ = large_case((17, 64, 63))
    dungeon = Dungeon(mask)
    reached = np.argwhere(field >= 0)
    by_distance = reached[np.argsort(field[field >= 0], kind="stable")].tolist()
    for i in range(60):
        exit = by_distance[rng.integers(len(by_distance) if i % 10 == 0 else 200)]
        assert dungeon.escape_time(start, exit) == field[tuple(exit)]
        assert len(dungeon.route(exit, start)) - 1 == field[tuple(exit)]


def test_dungeons_of_every_family_in_one_batch_keep_their_order():
    rng, text, expected = np.random.default_rng(10), b"", []
    for i in range(90):
        shape = tuple(rng.integers(2, (5, 12, 24)[i % 3], 3).tolist())
        mask, start, _ = (scattered(rng, shape), maze(rng, shape), snake(shape))[i // 3 % 3]
        exits = set(open_cells(rng, mask, i % 4)) - {start}
        text += as_text(mask, start, *exits)
        expected.append(oracle.escape_time(mask, [start], exits))
    assert solve_text(text) == expected
    assert solve_text(text * 60, threads=2) == expected * 60
