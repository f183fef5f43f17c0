"""pytest-benchmark: each backend beside the rival programs, on a batch of each family."""

from functools import cache, partial

import pytest
from inputs.families import FAMILIES
from inputs.files import COUNT, batch
from rivals import textbook
from rivals.programs import answers_in, program, run

from dungeon_fast import solve_text
from dungeon_fast._core import backend

SHARE = 4  # of a race's batch, so that the textbook Python takes seconds and not minutes

pytestmark = pytest.mark.parametrize("family", FAMILIES)


@pytest.fixture(autouse=True)
def grouped(benchmark, family):
    benchmark.group = f"text of {family}"


@cache
def case(family):
    """A batch, and the answers of the plainest compiled rival."""
    path = batch(family, 0, COUNT[family] // SHARE)
    return path, answers_in(run(program("textbook.cpp"), path))


@pytest.mark.parametrize("name", backend.usable())
def test_dungeon_fast(benchmark, family, name, monkeypatch):
    monkeypatch.setattr(backend, "core", backend.module_of(name).Core())
    path, answers = case(family)
    assert benchmark(solve_text, path.read_bytes()) == answers


@pytest.mark.parametrize("source", ["tuned.c", "textbook.cpp"])
def test_program(benchmark, family, source):
    """Its time includes starting the process, which takes about a millisecond."""
    path, answers = case(family)
    assert answers_in(benchmark(run, program(source), path)) == answers


def test_textbook_python(benchmark, family):
    path, answers = case(family)
    assert benchmark.pedantic(partial(textbook.solve_text, path.read_bytes())) == answers
