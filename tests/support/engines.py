"""Gives the compiled core a plan of a test's own, and tells which engines have answered."""

import os
from contextlib import contextmanager

import pytest

from dungeon_fast._core import backend

if "DUNGEON_FAST_UNCOMPILED" in os.environ:  # as under `make versions`
    VECTOR_SETS = ()
else:
    from dungeon_fast._core.targets.bindings import VECTOR_SETS

# Plans that can answer any such query. Each is there to test its first engine.
PAIR_PLANS = (
    "wavefront",
    "interleaved",
    "walk interleaved",
    "rooms interleaved",
    "tile_astar",
    "tile_bfs",
    "bfs",
    "dijkstra",
    "astar dijkstra",
)
FIELD_PLANS = "interleaved", "walk interleaved", "tile_bfs", "bfs"
ROUTE_PLANS = "tile_astar", "tile_bfs", "interleaved", "bfs", "dijkstra", "astar dijkstra"
COMPILED_CORES = [backend.core_named(name) for name in VECTOR_SETS]


@contextmanager
def tallied(engines=None, is_forced=False):
    """Switches to a core like the one in use, which counts each engine's answers."""
    usual = backend.core
    backend.core = backend.new_core(usual.name, engines, is_forced=is_forced, keeps_tally=True)
    try:
        yield backend.core
    finally:
        backend.core = usual


def forced(plan):
    """Only the engines that `plan` names, with spaces between, run: in that order, if they can."""
    return tallied(plan.split(), is_forced=True)


@contextmanager
def under_test(plan):
    """Forces the plan, and fails unless its first engine gives some answer."""
    with forced(plan) as core:
        yield core
    assert plan.split()[0] in answerers(core)


def answerers(core):
    return {name for name, count in core.tally().items() if count}


def with_each(*plans):
    """Runs a test under_test() of each plan, on every compiled backend."""
    each = pytest.mark.parametrize("forced_core", plans, indirect=True)
    return lambda test: each(pytest.mark.usefixtures("forced_core")(test))
