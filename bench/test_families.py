"""pytest-benchmark: the ladder and the rival programs, on a batch of text of each family."""

from functools import cache, partial

import pytest
from inputs.families import FAMILIES
from inputs.files import COUNT, batch
from ladder import LADDER, measure, on_rung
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


@pytest.mark.parametrize("rung", [*LADDER, *PROGRAMS])
@pytest.mark.parametrize("family", FAMILIES)
def test_text(benchmark, family, rung):
    benchmark.group = f"text of {family}"
    path, expected = case(family)
    if rung in PROGRAMS:  # the time includes starting the process, about a millisecond
        answers = answers_in(measure(benchmark, rung, partial(run, program(rung), path)))
    else:
        solve = textbook.solve_text if rung == "textbook.py" else solve_text
        with on_rung(rung):
            answers = measure(benchmark, rung, partial(solve, path.read_bytes()))
    assert answers == expected
