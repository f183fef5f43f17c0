"""The race that earns each shortcut its place. The BFS has none: it is what is left."""

import sys
from collections.abc import Iterator
from functools import partial
from itertools import chain
from typing import Any

import numpy as np
from inputs.costs import small_integers
from inputs.files import batch, sized, unusual_batch
from inputs.maps import generated, with_random_pairs
from inputs.unusual import blobs

from dungeon_fast import Dungeon, Terrain, solve_text
from dungeon_fast._core import backend

from .maps import fresh
from .timing import Job, Row, best_times, require

TARGET = 1.5  # the speed-up that a shortcut must bring, on some ordinary input, to be kept


def without(engine: str, job: Job) -> Any:
    usual = backend.core
    core_type: Any = type(usual)
    others = [
        name for name in sys.modules[core_type.__module__].ENGINES if name not in engine.split()
    ]
    backend.core = core_type(usual.name, others)
    try:
        return job()
    finally:
        backend.core = usual


def text_jobs(seed: int) -> Iterator[tuple[str, str, Job]]:
    for engine, name, path in (
        ("tiny_text", "tiny", batch("tiny", seed)),
        ("lockstep tiny_text", "tiny", batch("tiny", seed)),
        ("sweep", "hall 100³", sized("hall", 100, seed, count=12)),
        ("wave_ring", "sponge", batch("sponge", seed)),
        ("wavefront", "sponge 65³", unusual_batch("sponge 65³", seed)),
        ("interleaved", "off-lattice maze 29³", unusual_batch("off-lattice maze 29³", seed)),
        ("rooms", "maze 61³", unusual_batch("maze 61³", seed)),
        ("walk", "snake 100³", sized("snake", 100, seed, count=12)),
    ):
        yield engine, name, partial(solve_text, path.read_bytes())


def map_jobs(seed: int) -> Iterator[tuple[str, str, Job]]:
    foam = generated("foam", seed)
    yield "tile_astar", "foam pairs", fresh(Dungeon, foam.passable, "escape_times", *foam[1:])
    caves = generated("caves", seed)
    yield (
        "tile_bfs",
        "caves field",
        fresh(Dungeon, caves.passable, "distances", caves.middle_start()),
    )
    rng = np.random.default_rng(seed)
    winding, *ends = with_random_pairs(blobs(rng, (512, 512), 8, 0.52), rng, 5000)
    yield "landmarks", "winding caves", fresh(Dungeon, winding, "escape_times", *ends)
    halves = foam.passable.copy()
    halves[80] = False
    ends = foam.starts[foam.starts[:, 0] < 80][:50], foam.exits[foam.exits[:, 0] > 80][:50]
    yield "regions", "pairs apart", fresh(Dungeon, halves, "escape_times", *ends)
    yard = np.ones((3000, 3000), bool)
    yard[30, :31] = yard[:31, 30] = False
    yield "reverse_bfs", "shut in a room", fresh(Dungeon, yard, "route", (0, 0), (2999, 2999))


def terrain_jobs(seed: int) -> Iterator[tuple[str, str, Job]]:
    rng = np.random.default_rng(seed)
    caves, foam = generated("caves", seed).sample(50), generated("foam", seed).sample(10)
    in_caves = partial(fresh, Terrain, caves.passable, connectivity=8)
    in_foam = partial(fresh, Terrain, foam.passable, connectivity=26)
    yield "jump_points", "caves, lengths", in_caves("escape_times", *caves[1:])
    yield "jump_field", "caves, lengths", in_caves("distances", caves.middle_start())
    yield "astar", "foam, lengths", in_foam("escape_times", *foam[1:])
    hall = rng.random((100, 100, 100)) > 0.002
    hall[0, 0, 0] = True
    field = fresh(Terrain, hall, "distances", (0, 0, 0), connectivity=26)
    yield "canonical", "a hall, lengths", field
    costs = small_integers(rng, foam.passable)
    field = fresh(Terrain, foam.passable, "distances", foam.middle_start(), costs=costs)
    yield "first_visit", "foam, costs", field
    ground = np.ones((80, 80, 80), bool)
    ends, costs = rng.integers(0, 80, (2, 10, 3)), small_integers(rng, ground)
    pairs = fresh(Terrain, ground, "escape_times", *ends, costs=costs, connectivity=26)
    yield "both_ends", "noisy costs in 3D", pairs


def engines(seed: int) -> Iterator[Row]:
    """a job with all engines, against the same without one"""
    for engine, name, job in chain(text_jobs(seed), map_jobs(seed), terrain_jobs(seed)):
        rival = partial(without, engine, job)
        ours, theirs = job(), rival()
        require(np.array_equal(ours, theirs) or np.allclose(ours, theirs, 1e-9, atol=0), engine)
        yield Row(f"{engine}: {name}", *best_times(job, rival, rounds=3), TARGET)


RACES = (engines,)
