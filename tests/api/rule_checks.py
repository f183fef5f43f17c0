"""Each check asks a Case's grid one kind of question, and compares with the oracle."""

from itertools import pairwise

import numpy as np

from dungeon_fast import TRAPPED, Dungeon, GridGraph

TOLERANCE = 1e-9


def assert_minutes(case, found, expected, fill=None):
    """`expected` has inf where `found` should have `fill`, or else the class's own default."""
    if fill is None:
        fill = TRAPPED if case.kind is Dungeon else np.inf
    expected = np.where(np.isinf(expected), fill, expected)
    assert found.dtype == (np.int32 if case.kind is Dungeon else np.float64), case
    assert found.shape == expected.shape, case
    is_right = np.array_equal(found, expected) or np.allclose(found, expected, TOLERANCE, 0)
    assert is_right, (case, found, expected)


def is_close(found, expected):
    return abs(found - expected) <= TOLERANCE * expected


def least_minutes(case, starts, exits):
    return min(case.field(start, False)[exit] for start in starts for exit in exits)


def assert_route(case, route, starts, exits, least):
    if least == np.inf:
        assert route is None, case
        return
    assert route is not None, case
    cells = [tuple(cell) for cell in np.asarray(route).tolist()]
    if case.kind is Dungeon:
        assert cells == case.least_route(starts, exits), (case, cells)
        return
    assert cells[0] in starts and cells[-1] in exits, (case, cells)
    assert len(set(cells)) == len(cells), (case, cells)  # a loop over free cells would take no time
    minutes = sum(case.world.time(*move) for move in pairwise(cells))
    assert is_close(minutes, least), (case, cells)


def check_pairs(case):
    """From one or many starts to one or many exits, all on one loaded grid."""
    grid = case.load()
    for starts in (case.starts[:1], case.starts):
        for exits in (case.exits[:1], case.exits):
            least = least_minutes(case, starts, exits)
            minutes = grid.escape_time(starts, exits)
            if least == np.inf:
                assert minutes is None, case
            else:
                assert minutes is not None and is_close(minutes, least), (case, minutes, least)
            assert_route(case, grid.route(starts, exits), starts, exits, least)


def check_batch(case, starts, exits, threads=1):
    grid = case.load()
    if len(set(exits)) == 1:
        least = [case.field(exits[0], True)[start] for start in starts]
    else:
        least = [case.field(start, False)[exit] for start, exit in zip(starts, exits, strict=True)]
    assert_minutes(case, grid.escape_times(starts, exits, threads=threads), least)
    routes = grid.routes(starts, exits, threads=threads)
    for route, start, exit, minutes in zip(routes, starts, exits, least, strict=True):
        assert_route(case, route, (start,), (exit,), minutes)


def check_batches(case):
    check_batch(case, case.starts, case.exits)
    matrix = case.fields(case.starts)[(slice(None), *np.transpose(case.exits))]
    assert_minutes(
        case, case.load().escape_times(np.array(case.starts)[:, None], case.exits), matrix
    )


def limit_within(case, field):
    """One that some cell lies just on."""
    reached = np.sort(field[field < np.inf])
    limit = reached[len(reached) // 2] if len(reached) else 1
    return int(limit) if case.kind is Dungeon else float(limit)


def cut_off(field, limit):
    return np.where(field > limit * (1 + TOLERANCE), np.inf, field)


def check_distances(case):
    grid = case.load(case.starts)
    assert_minutes(case, grid.distances(case.starts[0]), case.field(case.starts[0], False))
    for delays in (None, case.delays):
        field = case.fields(case.starts, delays).min(axis=0)
        assert_minutes(case, grid.distances(delays=delays), field)
        limit = limit_within(case, field)
        found = grid.distances(case.starts, delays=delays, limit=limit, fill=-7)
        assert_minutes(case, found, cut_off(field, limit), fill=-7)


def check_distances_to(case):
    grid = case.load(None, case.exits)
    assert_minutes(case, grid.distances_to([]), np.full(case.mask.shape, np.inf))
    for delays in (None, case.delays):
        field = case.fields(case.exits, delays, backward=True).min(axis=0)
        assert_minutes(case, grid.distances_to(delays=delays), field)
        limit = limit_within(case, field)
        found = grid.distances_to(case.exits, delays=delays, limit=limit, fill=-7)
        assert_minutes(case, found, cut_off(field, limit), fill=-7)


def check_within(case):
    grid = case.load(case.starts)
    for starts in (case.starts[:1], case.starts):
        field = case.fields(starts).min(axis=0)
        for limit in (0, limit_within(case, field), None):
            is_reached = (field if limit is None else cut_off(field, limit)) < np.inf
            cells, minutes = grid.within(None if starts is case.starts else starts, limit)
            assert cells.dtype == np.int32, case
            assert np.array_equal(cells, np.argwhere(is_reached)), (case, limit, cells)
            assert_minutes(case, minutes, field[is_reached])


def check_nearest(case):
    grid = case.load(case.starts)
    undelayed = case.fields(case.starts)
    assert_nearest(case, grid.nearest(), undelayed)
    delayed = case.fields(case.starts, case.delays)
    assert_nearest(case, grid.nearest(case.starts, delays=case.delays), delayed)
    limit = limit_within(case, delayed.min(axis=0))
    assert_nearest(case, grid.nearest(delays=case.delays, limit=limit), cut_off(delayed, limit))


def assert_nearest(case, found, fields):
    """`fields` has the minutes from each start alone."""
    minutes, labels = found
    least = fields.min(axis=0)
    assert_minutes(case, minutes, least)
    assert (labels.dtype, labels.shape) == (np.int32, least.shape), case
    is_reached = least < np.inf
    assert (labels[~is_reached] == -1).all(), (case, labels)

    chosen = labels[is_reached]
    gives_least = fields[:, is_reached] <= least[is_reached] * (1 + TOLERANCE)
    assert (chosen >= 0).all(), (case, labels)
    assert gives_least[chosen, np.arange(len(chosen))].all(), (case, labels)
    is_exact = least[is_reached] % 0.125 == 0  # so no rounding can have tipped a tie
    first_to_tie = (fields == least)[:, is_reached].argmax(axis=0)
    assert (chosen <= first_to_tie)[is_exact].all(), (case, labels)


def check_directions(case):
    grid = case.load(None, case.exits)
    for delays in (None, case.delays):
        assert_directions(case, grid.directions(delays=delays), case.exits, delays)


def assert_directions(case, steps, exits, delays=None):
    assert steps.dtype == (np.int32 if case.kind is GridGraph else np.int8), case
    if case.kind is Dungeon:
        assert np.array_equal(steps, case.least_directions(exits, delays)), (case, steps)
    else:
        assert_quickest_directions(case, steps, exits, delays or (0,) * len(exits))


def assert_quickest_directions(case, steps, exits, delays):
    left = case.world.field(exits, backward=True, delays=delays)
    unbeaten = {cell for cell, delay in zip(exits, delays, strict=True) if left[cell] == delay}
    moving = {cell for cell in case.world.open if left[cell] < np.inf} - unbeaten
    origins = np.argwhere(steps.any(axis=-1))
    assert set(map(tuple, origins.tolist())) == moving, (case, steps)

    targets = origins + steps[tuple(origins.T)]
    has_seam = np.logical_and(case.world.wrap, np.greater(left.shape, 2))
    targets = np.where(has_seam, targets % left.shape, targets)
    following = dict(zip(map(tuple, origins.tolist()), map(tuple, targets.tolist()), strict=True))
    for cell, near in following.items():
        assert is_close(case.world.time(cell, near) + left[near], left[cell]), (case, cell, steps)

    # Over free cells, moves that are each as good as any could still go round in a circle.
    arrived = unbeaten
    while newly := {cell for cell in moving - arrived if following[cell] in arrived}:
        arrived = arrived | newly
    assert moving <= arrived, (case, steps)


def check_surveys(case):
    dungeon = case.load()
    expected = case.world.regions()
    labels, count = dungeon.regions()
    assert np.array_equal(labels, expected), (case, labels)
    assert count == expected.max(), case
    fields = case.fields(sorted(case.world.open))
    one, other, minutes = dungeon.farthest_pair()
    assert minutes == fields[fields < np.inf].max() == case.field(one, False)[other], case


QUESTIONS = (
    check_pairs,
    check_batches,
    check_distances,
    check_distances_to,
    check_within,
    check_directions,
    check_nearest,
)
