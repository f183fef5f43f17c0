"""Every query of a Dungeon and of a stack, in every neighbourhood, against plain Dijkstra."""

from functools import cache

import numpy as np
import oracle
import pytest
from engines import with_each
from grids import maze, open_cells, scattered

from dungeon_fast import Dungeon, distances_stack, routes_stack, solve_stack

NEIGHBOURHOODS = [(4, False), (6, False), *((n, cut) for n in (8, 18, 26) for cut in (False, True))]
in_every_neighbourhood = pytest.mark.parametrize("moves", NEIGHBOURHOODS, ids=str)
on_every_backend = pytest.mark.usefixtures("backend")


def options(moves):
    return {"connectivity": moves[0], "cut_corners": moves[1]}


def whole(field):
    return np.where(field < np.inf, field, -1)


def padded(array, shape, fill):
    widths = [(0, side - used) for side, used in zip(shape, array.shape, strict=True)]
    return np.pad(array, widths, constant_values=fill)


def as_cells(route):
    return None if route is None else list(map(tuple, route.tolist()))


@cache
def cases(moves):
    """Shapes with a side of 1 are among them."""
    rng, found = np.random.default_rng(moves[0]), []
    for i in range(30):
        shape = rng.integers(1, 12 if moves[0] in (4, 8) else 6, 2 if moves[0] in (4, 8) else 3)
        shape[i % len(shape)] += 1 if i else 66
        mask = scattered(rng, tuple(shape), rng.uniform(0, 0.6))[0]
        starts, exits = (open_cells(rng, mask, rng.choice([1, 1, 3])) for _ in "SE")
        world = oracle.World(mask, *moves)
        found.append((mask, starts, exits, world, whole(world.field(starts))))
    return found


@on_every_backend
@in_every_neighbourhood
def test_minutes_routes_and_fields(moves):
    for mask, starts, exits, world, field in cases(moves):
        dungeon, route = (
            Dungeon(mask, starts, exits, **options(moves)),
            world.least_route(starts, exits),
        )
        assert (dungeon.connectivity, dungeon.cut_corners) == moves
        assert dungeon.escape_time() == dungeon.escape_time() == (len(route) - 1 if route else None)
        assert dungeon.route() == route
        assert np.array_equal(dungeon.distances(), field)
        near = np.where((field < 0) | (field > 2), 2**31 - 1, field)
        assert np.array_equal(dungeon.distances(limit=2, fill=2**31 - 1), near)


@with_each("bfs", "dijkstra")
@pytest.mark.parametrize("moves", NEIGHBOURHOODS[2:], ids=str)
def test_both_engines_for_diagonals(moves):
    for mask, starts, exits, _, field in cases(moves):
        expected = min((field[cell] for cell in exits if field[cell] >= 0), default=None)
        assert Dungeon(mask, starts, exits, **options(moves)).escape_time() == expected


@on_every_backend
@in_every_neighbourhood
def test_directions_lead_along_each_cell_s_route(moves):
    for mask, _, exits, world, _ in cases(moves):
        left, expected = world.field(exits), np.zeros((*mask.shape, mask.ndim), np.int8)
        for cell in map(tuple, np.argwhere((left > 0) & (left < np.inf)).tolist()):
            nearest = min(world.neighbours(cell), key=lambda near, left=left: (left[near], near))
            expected[cell] = np.subtract(nearest, cell)
        directions = Dungeon(mask, exit=exits, **options(moves)).directions()
        assert directions.dtype == np.int8
        assert np.array_equal(directions, expected)
    assert not Dungeon(mask, exit=[], **options(moves)).directions().any()


@cache
def surveyed(moves):
    return [
        (mask, world, world.regions(), max(whole(world.field([c])).max() for c in world.open))
        for mask, _, _, world, _ in cases(moves)[1:]
    ]


@on_every_backend
@in_every_neighbourhood
def test_regions_and_the_farthest_pair(moves):
    for mask, world, expected, most in surveyed(moves):
        dungeon = Dungeon(mask, **options(moves))
        labels, count = dungeon.regions()
        assert (labels.dtype, count) == (np.int32, expected.max())
        assert np.array_equal(labels, expected)
        one, other, minutes = dungeon.farthest_pair()
        assert minutes == most == world.field([one])[other]


@on_every_backend
@in_every_neighbourhood
def test_regions_across_the_ends_of_words(moves):
    mask = cases(moves)[0][0]
    for _ in range(mask.ndim):
        mask = np.moveaxis(mask, 0, -1)
        expected = oracle.World(mask, *moves).regions()
        assert np.array_equal(Dungeon(mask, **options(moves)).regions()[0], expected)


@on_every_backend
def test_surveys_of_next_to_nothing():
    solid = Dungeon(np.zeros((2, 3), bool))
    assert (solid.farthest_pair(), solid.regions()[1]) == (None, 0)
    assert Dungeon([[0, 1, 0, 1]]).farthest_pair() == ((0, 1), (0, 1), 0)


@on_every_backend
@in_every_neighbourhood
@pytest.mark.parametrize("threads", [1, 3])
def test_batches_and_stacks(moves, threads, thread_log):
    rng = np.random.default_rng(3)
    shape = (7, 9) if moves[0] in (4, 8) else (3, 4, 5)
    masks, starts, exits = zip(*(scattered(rng, shape) for _ in range(20)), strict=True)
    worlds = [oracle.World(mask, *moves) for mask in masks]
    cells = open_cells(rng, masks[0], 20)
    if threads > 1:  # rock around each grid makes the batch large enough to be shared
        shape = (210, 210) if len(shape) == 2 else (35, 35, 35)
    stack = np.array([padded(mask, shape, False) for mask in masks])

    def ask(query, *arguments, **keywords):
        answer = query(*arguments, **keywords, threads=threads)
        assert (thread_log.take_count() > 0) == (threads > 1)
        return answer

    def ask_stack(query, *arguments):
        return ask(query, *arguments, **options(moves))

    def field(world, start):
        return padded(whole(world.field([start])), shape, -1)

    routes = [w.least_route([a], [b]) for w, a, b in zip(worlds, starts, exits, strict=True)]
    minutes = [len(route) - 1 if route else -1 for route in routes]
    fields = [field(world, start) for world, start in zip(worlds, starts, strict=True)]
    assert list(map(as_cells, ask_stack(routes_stack, stack, starts, exits))) == routes
    assert ask_stack(solve_stack, stack, starts, exits).tolist() == minutes
    assert np.array_equal(ask_stack(distances_stack, stack, starts), fields)

    dungeon = Dungeon(stack[0], **options(moves))
    same = np.broadcast_to(stack[0], stack.shape)
    routes = [worlds[0].least_route([cell], [exits[0]]) for cell in cells]
    fields = [field(worlds[0], cell) for cell in cells]
    # Routes to one exit are one search, which needs no second thread.
    assert list(map(as_cells, dungeon.routes(cells, exits[0], threads=threads))) == routes
    found = routes_stack(same, cells, exits[0], threads=threads, **options(moves))
    assert list(map(as_cells, found)) == routes
    thread_log.take_count()
    assert np.array_equal(ask_stack(distances_stack, same, cells), fields)


@on_every_backend
def test_a_stack_of_fields_into_out():
    out, stack = np.empty((2, 1, 4), np.int32), [[[1, 1, 1, 1]], [[1, 1, 0, 1]]]
    assert distances_stack(stack, (0, 0), limit=2, fill=9, out=out) is out
    assert out.tolist() == [[[0, 1, 2, 9]], [[0, 1, 9, 9]]]
    assert distances_stack(np.ones((0, 2, 2), bool), (0, 0)).shape == (0, 2, 2)
    assert routes_stack(np.ones((0, 2, 2), bool), (0, 0), (1, 1)) == []


@cache
def matrix_case(kind):
    rng = np.random.default_rng(4)
    mask = maze(rng, (1, 61, 61))[0][0] if kind == "maze" else scattered(rng, (70, 70), 0.38)[0]
    points = open_cells(rng, mask, 12)
    world = oracle.World(mask, 8 if kind == "diagonal" else 4)
    return mask, np.array(points), np.array([whole(world.field([point])) for point in points])


@on_every_backend
@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("kind", ["cave", "maze", "diagonal"])
def test_pairs_that_share_an_end_or_lie_apart(kind, threads, thread_log):
    mask, points, fields = matrix_case(kind)
    rng, dungeon = (
        np.random.default_rng(5),
        Dungeon(mask, connectivity=8 if kind == "diagonal" else 4),
    )
    chosen, others = rng.integers(12, size=1500), np.array(open_cells(rng, mask, 1500))
    swapped = rng.random((1500, 1)) < 0.5
    starts, exits = (
        np.where(swapped, others, points[chosen]),
        np.where(swapped, points[chosen], others),
    )
    expected = fields[(chosen, *others.T)]
    assert np.array_equal(dungeon.escape_times(starts, exits, threads=threads), expected)
    assert (thread_log.take_count() > 0) == (threads > 1)
    singles = map(dungeon.escape_time, starts[:100], exits[:100])
    assert [-1 if minutes is None else minutes for minutes in singles] == expected[:100].tolist()
