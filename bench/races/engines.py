"""The race that earns each shortcut its place. The BFS has none: it is what is left.

Every input is one that another race uses, and a comment names that race. None is made for a
shortcut. A shortcut with several inputs is judged by the one on which it gains most.
"""

from collections.abc import Iterator
from functools import partial
from itertools import chain, groupby
from operator import itemgetter
from typing import Any

import numpy as np
from inputs.costs import small_integers
from inputs.files import batch, sized, unusual_batch
from inputs.maps import generated, halved_foam

from dungeon_fast import Dungeon, Terrain, solve_text
from dungeon_fast._core import backend

from .maps import fresh
from .terrain import LARGE
from .timing import Job, Row, are_same, best_times, require

TARGET = 1.5  # the speed-up that a shortcut must bring, on an input of the races, to be kept


def without(engine: str, job: Job) -> Any:
    usual = backend.core
    others = [name for name in usual.tally() if name not in engine.split()]
    backend.core = backend.new_core(usual.name, others)
    try:
        return job()
    finally:
        backend.core = usual


def text_jobs(seed: int) -> Iterator[tuple[str, str, Job]]:
    for engine, name, path in (
        ("tiny_text", "tiny", batch("tiny", seed)),  # text
        ("tiny_text", "tiny", batch("tiny", seed)),
        ("sweep", "hall", batch("hall", seed)),
        ("sweep", "hall 300³", sized("hall", 300, seed)),  # large
        ("walk", "snake 300³", sized("snake", 300, seed)),
        ("walk", "snake", batch("snake", seed)),  # text
        ("wave_ring", "sponge", batch("sponge", seed)),
        ("wavefront", "sponge 65³", unusual_batch("sponge 65³", seed)),  # unusual
        ("interleaved", "off-lattice maze 29³", unusual_batch("off-lattice maze 29³", seed)),
        ("rooms", "maze 61³", unusual_batch("maze 61³", seed)),
    ):
        yield engine, name, partial(solve_text, path.read_bytes())


def map_jobs(seed: int) -> Iterator[tuple[str, str, Job]]:
    # pairs
    foam = generated("foam", seed)
    yield "tile_astar", "foam pairs", fresh(Dungeon, foam.passable, "escape_times", *foam[1:])
    for name in ("rooms", "caves", "noise", "maze"):
        passable, *ends = generated(name, seed)
        yield "landmarks", f"{name} pairs", fresh(Dungeon, passable, "escape_times", *ends)
    # fields
    for name in ("caves", "foam"):
        whole = generated(name, seed)
        field = fresh(Dungeon, whole.passable, "distances", whole.middle_start())
        yield "tile_bfs", f"{name} field", field
    # cliffs
    halves, *ends = halved_foam(seed)
    yield "regions", "pairs apart", fresh(Dungeon, halves, "escape_times", *ends)


def terrain_jobs(seed: int) -> Iterator[tuple[str, str, Job]]:
    rng = np.random.default_rng(seed)
    caves, foam = generated("caves", seed).sample(50), generated("foam", seed).sample(10)
    in_caves = partial(fresh, Terrain, caves.passable, connectivity=8)
    in_foam = partial(fresh, Terrain, foam.passable, connectivity=26)
    # jumps
    yield "jump_points", "caves, lengths", in_caves("escape_times", *caves[1:])
    # release_maps
    yield "jump_field", "caves, lengths", in_caves("distances", caves.middle_start())
    yield "astar", "foam, lengths", in_foam("escape_times", *foam[1:])
    costs = small_integers(rng, foam.passable)
    field = fresh(Terrain, foam.passable, "distances", foam.middle_start(), costs=costs)
    yield "first_visit", "foam, costs", field
    # terrain
    for name, moves in (("rooms", 8), ("caves", 8), ("foam", 26)):
        whole = generated(name, seed)
        rules = {"connectivity": moves, "cut_corners": True}
        field = fresh(Terrain, whole.passable, "distances", whole.middle_start(), **rules)
        yield "canonical", f"{name}, lengths", field
    # costs
    for shape in LARGE:
        ground = np.ones(shape, bool)
        ends, costs = rng.integers(0, shape[0], (2, 8, len(shape))), small_integers(rng, ground)
        pairs = fresh(Terrain, ground, "escape_times", *ends, costs=costs)
        yield "both_ends", f"noisy costs in {len(shape)}D", pairs


def row_for(engine: str, name: str, job: Job) -> Row:
    rival = partial(without, engine, job)
    require(are_same(job(), rival()), engine)
    return Row(f"{engine}: {name}", *best_times(job, rival, rounds=3), TARGET)


def engines(seed: int) -> Iterator[Row]:
    """a job with all engines, against the same without one"""
    jobs = chain(text_jobs(seed), map_jobs(seed), terrain_jobs(seed))
    for _, of_one_engine in groupby(jobs, itemgetter(0)):
        rows = [row_for(*each) for each in of_one_engine]
        yield max(rows, key=lambda row: row.rival / row.ours)


RACES = (engines,)
