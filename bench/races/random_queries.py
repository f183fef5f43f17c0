"""The race that looks for cliffs: queries on which the plan is slower than having no plan."""

import time
from collections.abc import Iterator
from typing import Any

import numpy as np
from harness import Row, require
from inputs.sessions import Query, Session, draw

from dungeon_fast import Dungeon
from dungeon_fast._core import backend

from .terrain import minutes_along

SESSIONS = 150
ROUNDS = 3
SHOWN = 10
# A query may take 4 times as long as with the general engines, and 2 ms more.
TARGET = 0.25
GRACE = 0.002 * TARGET  # seconds, which are added to the rival's


def run(session: Session, engines: tuple[str, ...] | None) -> tuple[list[Any], list[float]]:
    """The answers on a new grid, and the seconds of each. One that builds an index counts as 0."""
    usual = backend.core
    core = backend.core = backend.new_core(usual.name, engines, keeps_tally=True)
    try:
        grid = session.load()
    finally:
        backend.core = usual
    answers, times = [], []
    for query in session.queries:
        cycles, index_cycles, began = core.cycles, core.index_cycles, time.perf_counter()
        answers.append(query.ask(grid))
        seconds = time.perf_counter() - began
        # The scout's small share is among the index cycles too, and excuses nothing.
        has_built = (
            engines is None and 2 * (core.index_cycles - index_cycles) > core.cycles - cycles
        )
        times.append(0 if has_built else seconds)
    return answers, times


def agree(session: Session, query: Query, one: Any, other: Any) -> bool:
    if one is None or other is None:
        return one is other
    if session.kind is Dungeon:
        return np.array_equal(one, other)
    if query.question == "route":  # a Terrain may give any of the quickest
        costs, spacing = session.options.get("costs"), session.options.get("spacing", 1)
        one, other = (minutes_along(route, costs, spacing) for route in (one, other))
    return np.allclose(one, other, rtol=1e-9, atol=0)


def worst_row(session: Session, rounds: int) -> Row:
    ours = general = np.full(len(session.queries), np.inf)
    for _ in range(rounds):
        answers, our_times = run(session, None)
        expected, general_times = run(session, ("bfs", "dijkstra"))
        ours = np.minimum(ours, our_times)
        general = np.minimum(general, general_times)
    for query, answer, right in zip(session.queries, answers, expected, strict=True):
        require(agree(session, query, answer, right), f"{session.name}: {query.name}")
    worst = np.argmax(ours / (general + GRACE))
    name = f"{session.name}; query {worst}, {session.queries[worst].name}"
    return Row(name, ours[worst], general[worst] + GRACE, TARGET)


def confirmed_row(session: Session) -> Row:
    """The session's worst query. One interruption can look like a cliff, so that is timed again."""
    row = worst_row(session, ROUNDS)
    if row.rival / row.ours < TARGET:
        row = worst_row(session, 3 * ROUNDS)
    return row


def random_queries(seed: int) -> Iterator[Row]:
    """the worst queries of many random sessions, against the general engines alone plus 0.5 ms"""
    rows = [confirmed_row(draw(seed, number)) for number in range(SESSIONS)]
    rows.sort(key=lambda row: row.rival / row.ours)
    yield from rows[:SHOWN]


RACES = (random_queries,)
