"""A GridGraph made of the fuzzer's bytes. Its fields are checked against their definition.

Most minutes are multiples of 1/2, so sums and ties are exact. The others fade to denormal numbers.
"""

import random
from itertools import pairwise

import numpy as np
from cases import NOISE_OFFSET, Case, pick
from engines import COMPILED_CORES, forced
from rules import Rules

from dungeon_fast import GridGraph, Terrain
from dungeon_fast._core import backend

LONGEST = 300
TYPES = "u1", "i2", "u4", "i8", "f2", "f4", "f8", "f8", "?"


def seeds():
    generator = random.Random(0)
    return [generator.randbytes(120) for _ in range(200)]


def moves_of(case):
    shape, moves = case.mask.shape, {}
    count = pick(case.header.connectivity, 4, 6, 9, 9, 64)
    reach = pick(case.header.lengths, 1, 1, 2, 80)
    least = pick(case.header.free, 0, 2, 2)
    for *steps, form, dtype in case.numbers((count, 5)).tolist():
        offset = tuple((step + reach) % (2 * reach + 1) - reach for step in steps)
        sides = [1 if form >> axis & 1 else side for axis, side in enumerate(shape)]
        numbers = np.roll(case.numbers(sides), form)
        if pick(dtype, *TYPES) == "?":
            moves[offset] = numbers > 50
        else:
            minutes = np.where(numbers % 8 == 1, least, 2 + numbers % 8).astype(pick(dtype, *TYPES))
            moves[offset] = minutes
    moves.pop((0, 0, 0), None)
    return moves


def portals_of(case):
    cells = case.scattered_cells()
    choices = case.numbers((pick(case.header.shortcut, 0, 0, 1, 20), 3)).tolist()
    return [(pick(begin, *cells), pick(end, *cells), time % 9 / 2) for begin, end, time in choices]


def edges_of(mask, moves, portals, wrap):
    """The indices at which the edges begin and end, and their minutes."""
    cells = np.argwhere(mask)
    columns = [np.reshape(portals_as_rows(mask, portals), (-1, 3)).T]
    for offset, given in moves.items():
        ends = np.where(wrap, (cells + offset) % mask.shape, cells + offset)
        is_inside = ((ends >= 0) & (ends < mask.shape)).all(axis=1)
        begins, ends = (
            np.ravel_multi_index(each[is_inside].T, mask.shape) for each in (cells, ends)
        )
        minutes = np.where(given, 1, np.inf) if given.dtype == bool else given
        columns.append([begins, ends, np.broadcast_to(minutes, mask.shape).flat[begins]])
    begins, ends, minutes = np.concatenate(columns, axis=1)
    begins, ends = begins.astype(int), ends.astype(int)
    is_kept = mask.flat[begins] & mask.flat[ends] & (minutes < np.inf)
    return begins[is_kept], ends[is_kept], minutes[is_kept]


def portals_as_rows(mask, portals):
    index = np.arange(mask.size).reshape(mask.shape)
    return [(index[begin], index[end], time) for begin, end, time in portals]


def check_field(found, sources, begins, ends, minutes, rtol=0):
    """No edge improves the true field, and a cell that is no source has its minutes by one."""
    expected = np.full(found.shape, np.inf)
    np.minimum.at(expected.reshape(-1), ends, found.flat[begins] + minutes)
    expected[tuple(np.transpose(sources))] = 0
    assert np.allclose(found, expected, rtol=rtol, atol=0)


def check_graph(case):
    moves, portals = moves_of(case), portals_of(case)
    rock = case.header.is_steep // 8 > case.numbers(case.mask.shape[::-1]).T
    rock[tuple(np.transpose([*case.starts, *case.exits]))] = False
    graph = GridGraph(
        case.mask, moves, portals=portals, wrap=case.wrap(), free_moves=True
    ).with_rock(rock)
    begins, ends, minutes = edges_of(case.mask & ~rock, moves, portals, case.wrap())

    field = graph.distances(case.starts, out=case.out(np.float64))
    check_field(field, case.starts, begins, ends, minutes)
    check_field(graph.distances_to(case.exits), case.exits, ends, begins, minutes)
    cells, spent = graph.within(case.starts, case.limit)
    assert np.array_equal(cells, np.argwhere(field <= case.limit))
    assert np.array_equal(spent, field[field <= case.limit])
    assert np.array_equal(graph.nearest(case.starts)[1] >= 0, field < np.inf)

    for exits in (case.exits[:1], case.exits):
        least = field[tuple(np.transpose(exits))].min()
        route = graph.route(case.starts, exits)
        assert graph.escape_time(case.starts, exits) == (None if least == np.inf else least)
        assert (route is None) == (least == np.inf)
        if route is not None:
            assert route[0] in case.starts and route[-1] in exits
            check_first_moves(route, field, begins, ends, minutes)


def check_index(case):
    """The limit keeps the build short. A case that is over it tests the refusal."""
    moves, portals = moves_of(case), portals_of(case)
    with forced("dissection dijkstra"):
        graph = GridGraph(case.mask, moves, portals=portals, wrap=case.wrap(), free_moves=True)
    try:
        indexed = graph.with_index(max_bytes=1 << 22)
    except MemoryError:
        return
    begins, ends, minutes = edges_of(case.mask, moves, portals, case.wrap())
    field = graph.distances(case.start)
    for exit in case.exits + case.scattered_cells()[::8]:
        least, route = indexed.escape_time(case.start, exit), indexed.route(case.start, exit)
        assert least == (None if field[exit] == np.inf else field[exit])
        assert (route is None) == (least is None)
        if route is not None:
            assert (route[0], route[-1]) == (case.start, exit)
            check_first_moves(route, field, begins, ends, minutes)


def check_aim(case):
    """With even moves the estimate is nearly exact, so one that is too high soon shows."""
    moves = {tuple(sign * step): 1 for step in np.eye(3, dtype=int) for sign in (1, -1)}
    graph = GridGraph(case.mask, moves, wrap=case.wrap())
    field = graph.distances(case.start)
    for exit in case.scattered_cells():
        assert graph.escape_time(case.start, exit) == (
            field[exit] if field[exit] < np.inf else None
        )


def check_first_moves(route, field, begins, ends, minutes):
    for begin, end in pairwise(np.ravel_multi_index(np.transpose(route), field.shape)[:20]):
        quickest = minutes[(begins == begin) & (ends == end)].min()
        assert field.flat[begin] + quickest == field.flat[end]


def check_fading_minutes(case):
    """Minutes and delays over hundreds of decades, which narrow the buckets as far as they go."""
    minutes = case.fading()
    moves = dict.fromkeys(moves_of(case), minutes)
    graph = GridGraph(case.mask, moves, wrap=case.wrap(), free_moves=True)
    field = graph.distances(case.starts, out=case.out(np.float64))
    check_field(field, case.starts, *edges_of(case.mask, moves, [], case.wrap()), rtol=1e-9)
    found = graph.escape_times(case.starts, case.exits[0]).min()
    assert np.isclose(found, field[case.exits[0]], rtol=1e-9, atol=0)

    rules = case.terrain_rules()
    field = Terrain(case.mask, **rules).distances(case.mask, delays=minutes[case.mask])
    expected = np.minimum(Rules(case.mask, rules).one_move_later(field), minutes)
    assert np.allclose(field[case.mask], expected[case.mask], rtol=1e-9, atol=0)


def check(data):
    if len(data) <= NOISE_OFFSET:
        return
    case = Case(data)
    usual = backend.core
    backend.core = pick(case.header.core, *COMPILED_CORES)
    try:
        jobs = check_graph, check_graph, check_index, check_aim, check_fading_minutes
        pick(case.header.job, *jobs)(case)
    finally:
        backend.core = usual
