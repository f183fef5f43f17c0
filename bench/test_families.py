"""pytest-benchmark: the ladder and the rival programs, on a batch of text of each family."""

from functools import cache, partial

import pytest
from harness import LADDER, measure, on_rung
from inputs.families import FAMILIES
from inputs.files import COUNT, batch
from rivals import textbook
from rivals.programs import answers_in, program, run

from dungeon_fast import solve_text

SHARE = 4  # of a race's batch, so that the textbook Python takes seconds and not minutes
PROGRAMS = ("textbook.cpp", "tuned.c")


@cache
def case(family):
    """A batch, and the answers of the plainest compiled rival."""
    path = batch(family, 0, COUNT[family] // SHARE)
    return path, answers_in(run(program("textbook.cpp"), path))


def pytest_generate_tests(metafunc):
    metafunc.parametrize("rung", [*LADDER, *PROGRAMS, *metafunc.config.solvers])


@pytest.mark.parametrize("family", FAMILIES)
def test_text(benchmark, pytestconfig, family, rung):
    benchmark.group = f"text of {family}"
    path, expected = case(family)
    text = path.read_bytes()
    if rung in PROGRAMS:  # the time includes starting the process, about a millisecond
        answers = answers_in(measure(benchmark, rung, partial(run, program(rung), path)))
    else:
        solve = {"textbook.py": textbook.solve_text, **pytestconfig.solvers}.get(rung, solve_text)
        with on_rung(rung):  # list() puts the work of a generator inside the timing
            answers = measure(benchmark, rung, lambda: list(solve(text)))
    assert len(answers) == len(expected), f"{path} has another count of dungeons"
    for number, (answer, right) in enumerate(zip(answers, expected, strict=True), 1):
        assert answer == right, f"dungeon {number} of {path}"
