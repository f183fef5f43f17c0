"""The plan has no cliffs: its work is bounded by the query's. Work is counted here, not timed."""

import numpy as np
import pytest
from engines import tallied
from inputs.sessions import draw

from dungeon_fast import Dungeon, Terrain

TIMES = 4
CONSTANT = 200_000  # cycles, or about 50 microseconds
GENERAL_ENGINES = "bfs", "dijkstra"


def work_of(session, engines=None, is_fresh=False):
    """The cycles of each query, without indexes: on one grid or, if `is_fresh`, on a new one."""
    counts = []
    with tallied(engines) as core:
        grid = session.load()
        for query in session.queries:
            before = core.cycles
            query.ask(session.load() if is_fresh else grid)
            counts.append(core.cycles - before)
    return counts


def excesses(session, counts, bounds):
    rows = zip(session.queries, counts, bounds, strict=True)
    return [
        f"{session.name}; query {number}, {query.name}: {count} cycles against {bound}"
        for number, (query, count, bound) in enumerate(rows)
        if count > TIMES * bound + CONSTANT
    ]


@pytest.mark.parametrize("number", range(80))
def test_the_plan_works_at_most_four_times_as_much_as_the_general_engines(number):
    session = draw(0, number)
    general = work_of(session, GENERAL_ENGINES)
    assert sum(general) > 0
    assert excesses(session, work_of(session), general) == []


@pytest.mark.parametrize("number", [0, 20])
def test_indexes_do_not_make_a_session_much_dearer(number):
    session = draw(0, number)
    assert sum(work_of(session)) < 1.5 * sum(work_of(session, is_fresh=True))


@pytest.mark.parametrize(
    ("kind", "connectivity"), [(Dungeon, 4), (Dungeon, 8), (Terrain, 4), (Terrain, 8)]
)
def test_near_questions_after_with_rock_cost_no_index_and_no_volume(kind, connectivity):
    counts = []
    for rows in (1000, 4000):
        with tallied() as core:
            grid = kind(np.ones((rows, 1000), bool), connectivity=connectivity).with_rock((50, 55))
            assert len(grid.route((50, 50), (52, 60))) > 10
            assert len(grid.within((50, 50), 8)[0]) > 100
        counts.append((core.cycles, core.index_cycles))
    assert counts[0] == counts[1] == (counts[0][0], 0)
