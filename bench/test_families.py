"""pytest-benchmark: each backend beside the rival programs, on a batch of each family."""

from functools import cache, partial

import pytest
import textbook
import workloads
from dungeon_fast._core.cpu import VECTOR_SETS
from rivals import COUNT, answers_in, batch, program, run

from dungeon_fast import _backend, _solve, solve_text

SHARE = 4  # of a race's batch, so that the textbook Python takes seconds and not minutes

pytestmark = pytest.mark.parametrize("family", workloads.FAMILIES)


@cache
def case(family):
    """A batch, and the answers of the plainest compiled rival."""
    path = batch(family, 0, COUNT[family] // SHARE)
    return path, answers_in(run(program("textbook.cpp"), path))


@pytest.mark.parametrize("backend", [*VECTOR_SETS, "python"])
def test_dungeon_fast(benchmark, family, backend, monkeypatch):
    monkeypatch.setattr(_solve, "core", _backend._import(backend))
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
