"""Listing the backends, and switching between them."""

import doctest
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from running import SAMPLE

import dungeon_fast
from dungeon_fast import Dungeon, Terrain, backends, solve_text, use_backend
from dungeon_fast._core import backend as switch
from dungeon_fast._core.targets.bindings import VECTOR_SETS


def in_use():
    return switch.core.name


def output_of(program):
    return subprocess.check_output([sys.executable, "-c", program], text=True).strip()


def test_the_quickest_come_first():
    assert backends() == (*VECTOR_SETS, "bfs", "python")


@pytest.mark.parametrize("name", backends())
def test_each_can_be_used(name):
    before = switch.core
    default = dungeon_fast.BACKEND
    with use_backend(name):
        assert in_use() == name
        assert switch.core is switch.core_named(name)
        assert solve_text(SAMPLE) == [11, None]
        assert default == dungeon_fast.BACKEND == switch.BACKEND
    assert switch.core is before


@pytest.mark.parametrize("name", backends())
def test_each_can_be_the_default(name, monkeypatch):
    monkeypatch.setenv("DUNGEON_FAST_BACKEND", name)
    assert output_of("import dungeon_fast; print(dungeon_fast.BACKEND)") == name


@pytest.mark.parametrize(
    ("missing", "left"),
    [
        (["bindings"], ("python",)),
        (VECTOR_SETS, ("python",)),
        (["avx512", "avx2"], ("portable", "bfs", "python")),
    ],
)
def test_what_is_not_built_is_not_listed(missing, left, monkeypatch):
    monkeypatch.delenv("DUNGEON_FAST_BACKEND", raising=False)
    hidden = {f"dungeon_fast._core.targets.{name}": None for name in missing}
    program = f"import sys, dungeon_fast as d; sys.modules.update({hidden}); print(d.backends())"
    assert output_of(program) == str(left)


@pytest.mark.parametrize("name", ["nonsense", "", "BFS", "cpu", None, ["python"]])
def test_an_unknown_name_is_refused_at_once(name):
    with pytest.raises(ValueError, match=f"use one of {', '.join(backends())}$"):
        use_backend(name)


def test_a_backend_beyond_the_cpu_is_refused(monkeypatch):
    monkeypatch.setattr("dungeon_fast._core.targets.bindings.VECTOR_SETS", ("portable",))
    with pytest.raises(ValueError, match=r"'avx2' here; use one of portable, bfs, python$"):
        use_backend("avx2")


def test_nothing_changes_before_the_block():
    with use_backend("bfs"):
        use_backend("python")
        assert in_use() == "bfs"


def test_blocks_nest():
    before = switch.core
    outer = use_backend("python")
    with outer:
        with use_backend("bfs"):
            with use_backend("python"):
                assert in_use() == "python"
            assert in_use() == "bfs"
        assert in_use() == "python"
    assert switch.core is before


def test_an_exception_restores_the_backend():
    with use_backend("bfs"):
        with pytest.raises(KeyError), use_backend("python"):
            raise KeyError
        assert in_use() == "bfs"


def test_other_threads_see_the_switch():
    with ThreadPoolExecutor(1) as pool, use_backend("bfs"):
        assert pool.submit(in_use).result() == "bfs"


def test_listeners_hear_of_every_switch(monkeypatch):
    heard = []
    monkeypatch.setattr(switch, "listeners", [lambda: heard.append(in_use())])
    with use_backend("python"), use_backend("bfs"):
        pass
    assert heard == ["python", "bfs", "python", in_use()]


def test_a_failing_listener_undoes_the_switch(monkeypatch):
    def refuse_bfs():
        if in_use() == "bfs":
            raise RuntimeError

    monkeypatch.setattr(switch, "listeners", [refuse_bfs])
    with use_backend("python"):
        with pytest.raises(RuntimeError), use_backend("bfs"):
            pass
        assert in_use() == "python"


@pytest.mark.parametrize("kind", [Dungeon, Terrain])
def test_a_grid_keeps_its_backend(kind, monkeypatch):
    with use_backend("python"):
        grid = kind(np.array([[1, 1, 0, 1]], bool), (0, 0), (0, 3))
        picture = grid.to_svg()  # of a trapped start, which takes a second load
    monkeypatch.setattr(switch, "core", None)  # any use of it fails
    assert grid.escape_time() is None
    assert grid.route(exit=(0, 1)) == [(0, 0), (0, 1)]
    assert grid.escape_times((0, 0), [(0, 1)]).tolist() == [1]
    assert grid.to_svg() == picture


def test_the_examples_in_the_docstrings():
    failed, attempted = doctest.testmod(switch, verbose=False)
    assert attempted and not failed
