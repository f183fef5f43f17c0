"""The race that earns each engine its place."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from inputs.files import batch, unusual_batch
from inputs.maps import generated, with_random_pairs
from inputs.unusual import blobs

from dungeon_fast import Dungeon, Terrain, solve_text
from dungeon_fast._core import backend
from dungeon_fast._core.contract import ENGINES

from .maps import fresh
from .timing import Job, Row, best_times, require


def without(engine: str, job: Job) -> Any:
    usual = backend.core
    backend.core = type(usual)(~(1 << ENGINES.index(engine)))
    try:
        return job()
    finally:
        backend.core = usual


def jobs(seed: int) -> Iterator[tuple[str, str, Job]]:
    """The general ring queue has none: it is what is left."""
    for engine, family in (
        ("tiny", "tiny"),
        ("sweep", "hall"),
        ("wave", "sponge"),
        ("shared", "maze"),
        ("lattice", "maze"),
        ("walk", "snake"),
    ):
        yield engine, family, partial(solve_text, batch(family, seed).read_bytes())
    composite = unusual_batch("maze and hall 41³", seed).read_bytes()
    yield "halls", "maze and hall", partial(solve_text, composite)
    rooms, foam = generated("rooms", seed), generated("foam", seed)
    yield "aim", "foam pairs", fresh(Dungeon, foam.passable, "escape_times", *foam[1:])
    yield "flood", "foam field", fresh(Dungeon, foam.passable, "distances", foam.middle_start())
    rng = np.random.default_rng(seed)
    winding, *ends = with_random_pairs(blobs(rng, (512, 512), 8, 0.52), rng, 5000)
    yield "landmarks", "winding caves", fresh(Dungeon, winding, "escape_times", *ends)
    ends = rooms.sample(100)[1:]
    yield "buckets", "diagonals", fresh(Dungeon, rooms[0], "escape_times", *ends, connectivity=8)
    costs = np.random.default_rng(seed).integers(1, 10, foam.passable.shape, np.uint8)
    field = fresh(Terrain, foam.passable, "distances", foam.middle_start(), costs=costs)
    yield "touch", "foam costs", field
    halves = foam.passable.copy()
    halves[80] = False
    ends = foam.starts[foam.starts[:, 0] < 80][:50], foam.exits[foam.exits[:, 0] > 80][:50]
    yield "regions", "pairs apart", fresh(Dungeon, halves, "escape_times", *ends)


def engines(seed: int) -> Iterator[Row]:
    """a job with all engines, against the same without one"""
    for engine, name, job in jobs(seed):
        rival = partial(without, engine, job)
        require(np.array_equal(job(), rival()), engine)
        yield Row(f"{engine}: {name}", *best_times(job, rival, rounds=3), 1.3)


RACES = (engines,)
