"""Other programs built on the package: a Cython module, and a Dask cluster."""

import pickle
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import oracle
import pytest
from grids import U, open_cells, scattered
from running import IS_SANITIZED, ROOT, SAMPLE, measures_memory, needs_posix, run_program

from dungeon_fast import Terrain

TRAPPED, BAD_INPUT = -1, -3
pytestmark = needs_posix  # and a compiler


def built(source, tmp_path_factory):
    """A new folder with the module compiled in it."""
    folder = tmp_path_factory.mktemp(source.stem)
    shutil.copy(source, folder)
    command = [sys.executable, "-m", "Cython.Build.Cythonize", "-i", source.name]
    subprocess.run(command, cwd=folder, check=True)
    return folder


@pytest.fixture(scope="module")
def callers_folder(tmp_path_factory):
    return built(ROOT / "tests" / "programs" / "capi_callers.pyx", tmp_path_factory)


@pytest.fixture(scope="module")
def downstream(tmp_path_factory):
    folder = built(ROOT / "examples" / "downstream.pyx", tmp_path_factory)

    def call(cases, function="minutes_to_each"):
        return run_program("call_downstream", folder, function, input=pickle.dumps(cases)).strip()

    return call


@pytest.mark.usefixtures("backend")
def test_a_cython_module_calls_the_core_without_the_gil(downstream):
    rng = np.random.default_rng(14)
    cases, expected = [], []
    for _ in range(30):
        mask, start, _ = scattered(rng, tuple(rng.choice([2, 5, 33], 3).tolist()))
        exits, field = open_cells(rng, mask, 8), oracle.distances(mask, [start])
        cases.append(((mask * np.uint8(200)).tobytes(), mask.shape, start, exits))
        expected.append([int(field[cell]) for cell in exits])
    assert downstream(cases) == downstream(cases, "minutes_on_a_loaded_grid") == str(expected)


def test_a_cython_module_borrows_a_grid(downstream, compiled_backend):
    cases = [(Terrain(U, costs=U * 1.5).with_index(), 0, [2, 0, 1])]
    printed = downstream(cases, "minutes_and_next_cells")
    assert printed == str([[(9.0, 3), (0.0, None), (float(BAD_INPUT), None)]])


def test_the_c_interface_refuses_bad_cells_and_shapes(downstream):
    exits = [(0, 0, 0), (0, 0, 2), (0, 0, 1), (0, 0, 3), (0, -1, 0)]
    cases = [(b"\1\0\1", (1, 1, 3), (0, 0, 0), exits), (b"\1", (-1, -1, 1), (0, 0, 0), exits[:1])]
    assert downstream(cases) == str([[0, TRAPPED, BAD_INPUT, BAD_INPUT, BAD_INPUT], [BAD_INPUT]])


def test_a_loaded_grid_refuses_bad_cells_and_shapes(downstream):
    exits = [(0, 0, 2), (0, 0, 1), (0, 0, 3), (0, -1, 0)]
    cases = [(b"\1\0\1", (1, 1, 3), (0, 0, 0), exits), (b"\1", (-1, -1, 1), (0, 0, 0), exits)]
    assert downstream(cases, "minutes_on_a_loaded_grid") == str([[TRAPPED, *[BAD_INPUT] * 3], None])


def test_the_c_interface_follows_use_backend_and_a_grid_keeps_its_own():
    assert run_program("capi_follows_backend").splitlines() == [
        "inside: bfs bfs",
        "made before: portable sweep",
        "after: portable sweep",
        "made inside: bfs bfs",
        "python: portable sweep",
    ]


@measures_memory
@pytest.mark.usefixtures("backend")
@pytest.mark.parametrize("caller", ["here", "in_a_raw_thread"])
def test_the_c_interface_reports_a_lack_of_memory_and_recovers(caller, callers_folder, monkeypatch):
    monkeypatch.setenv("MALLOC_MMAP_THRESHOLD_", "65536")  # so that freed memory is given back
    monkeypatch.setenv("MALLOC_ARENA_MAX", "1")  # a thread's own heap is reserved ahead of the cap
    printed = run_program("squeezed_capi", callers_folder, caller)
    assert printed.split() == ["new_grid", "escape_time", "grid_escape_time", "grid_distances"]


@pytest.mark.skipif(IS_SANITIZED, reason="LLVM cannot run under the sanitizer's runtime")
def test_the_numba_example():
    pytest.importorskip("numba", reason="the newest Pythons have no numba yet")
    printed = subprocess.check_output(
        [sys.executable, ROOT / "examples" / "with_numba.py"], text=True
    )
    field = oracle.distances(U, [(0, 0)])
    assert printed.splitlines() == [
        "[[0, 2], [1, 2], [2, 2]]",
        str([int(field[cell]) for cell in [(0, 2), (2, 1)]] + [BAD_INPUT]),
        str(np.where((field < 0) | (field > 4), 99, field).tolist()),
    ]


def test_the_dask_example_on_two_workers():
    Path("a.in").write_bytes(SAMPLE)
    Path("b.in").write_bytes(b"1 1 3\nS.E")
    command = [sys.executable, ROOT / "examples" / "with_dask.py", "a.in", "b.in"]
    lines = subprocess.check_output(command, text=True, timeout=300).splitlines()
    grids = np.random.default_rng(0).random((1000, 8, 8, 8)) > 0.5
    grids[:, 0, 0, 0] = grids[:, 7, 7, 7] = True
    trapped = sum(oracle.escape_time(grid, [(0, 0, 0)], [(7, 7, 7)]) is None for grid in grids)
    assert lines == ["a.in [11, None]", "b.in [2]", f"trapped: {trapped}"]
