"""The fuzzer's targets on their seeds, and on seeded changes to those."""

import random
import shutil
from pathlib import Path

import fuzz_engines
import fuzz_graphs
import fuzz_loader
import fuzz_movingai
import fuzz_readers
import fuzz_text
import planted
import pytest
from running import ROOT, needs_posix

MODULES = fuzz_engines, fuzz_graphs, fuzz_loader, fuzz_text, fuzz_movingai, fuzz_readers
TARGETS = {module.__name__.removeprefix("fuzz_"): module for module in MODULES}
pytestmark = needs_posix


@pytest.mark.parametrize("name", TARGETS)
def test_changed_seeds(name):
    """Each target asserts for itself."""
    pick, seeds = random.Random(0), TARGETS[name].seeds()
    for data in map(bytearray, seeds * (1 + (200 if name == "graphs" else 2000) // len(seeds))):
        for _ in range(pick.choice([0, 1, 2, 20] if name in ("engines", "graphs") else [0, 1, 2])):
            data[pick.randrange(len(data))] = pick.choice([pick.randrange(256), *data[:40:8]])
        TARGETS[name].check(bytes(data))


@pytest.mark.parametrize("job_number", range(len(fuzz_engines.JOBS)))
def test_every_engine_of_a_job_answers_some_seeds(job_number):
    before = dict(fuzz_engines.ANSWERS)
    for seed in fuzz_engines.seeds_of(job_number):
        fuzz_engines.check(seed)
    answerers = {name for name, count in fuzz_engines.ANSWERS.items() if count > before[name]}
    _, plan = fuzz_engines.JOBS[job_number]
    assert answerers == set(plan.split())


def test_every_engine_has_a_job_and_a_planted_bug():
    engines = set(fuzz_engines.ANSWERS)
    assert {name for _, plan in fuzz_engines.JOBS for name in plan.split()} == engines
    assert set(planted.BUGS) == engines | {"loader"} | {*planted.RULE_BUGS, *planted.GRAPH_BUGS}


def test_every_planted_bug_still_has_its_place():
    core = Path(shutil.copytree(ROOT / "dungeon_fast" / "_core", "core"))
    planted.plant(core)
    found = sum(path.read_text().count("(planted == ") for path in core.rglob("*.pxd"))
    assert found == len(planted.BUGS)
