"""The race that looks for cliffs: queries on which the plan is slower than having no plan."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from inputs.queries import Query, draw

from dungeon_fast import Dungeon, use_backend

from .terrain import minutes_along
from .timing import Row, best_times, require

DRAWS = 300
SHOWN = 10
TARGET = 0.25


def ask_general_engines(query: Query) -> Any:
    with use_backend("bfs"):
        return query.ask()


def agree(query: Query, one: Any, other: Any) -> bool:
    if one is None or other is None:
        return one is other
    if query.kind is Dungeon:
        return np.array_equal(one, other)
    if query.question == "route":  # a Terrain may give any of the quickest
        costs, spacing = query.options.get("costs"), query.options.get("spacing", 1)
        one, other = (minutes_along(route, costs, spacing) for route in (one, other))
    return np.allclose(one, other, rtol=1e-9, atol=0)


def query_row(query: Query) -> Row:
    general = partial(ask_general_engines, query)
    require(agree(query, query.ask(), general()), query.name)
    return Row(query.name, *best_times(query.ask, general, rounds=3, seconds=0), TARGET)


def random_queries(seed: int) -> Iterator[Row]:
    """the worst of many random queries, loading included, against the general engines alone"""
    rows = [query_row(draw(seed, number)) for number in range(DRAWS)]
    rows.sort(key=lambda row: row.rival / row.ours)
    yield from rows[:SHOWN]


RACES = (random_queries,)
