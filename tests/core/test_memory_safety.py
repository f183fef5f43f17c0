"""The core at the edges of its buffers. `make sanitize` sharpens every test here."""

import sys
import sysconfig
import threading

import numpy as np
import oracle
import pytest
from engines import PAIR_PLANS, under_test
from grids import as_text, maze, scattered
from guards import beside_a_guard
from running import measures_memory, needs_posix, run_program

from dungeon_fast import (
    Dungeon,
    InputError,
    Terrain,
    distances_stack,
    routes_stack,
    solve_stack,
    solve_text,
)


def edge_cases():
    rng = np.random.default_rng(12)
    for side in (2, 3, 7, 31, 32, 33, 63, 64, 65, 129):
        for shape in ((1, 1, side), (2, 3, side), (side, 2, 1), (side, 1, 1), (3, side, 2)):
            mask, start, exit = scattered(rng, shape, 0.2)
            yield mask, start, exit, oracle.distances(mask, [start])


@needs_posix
@pytest.mark.parametrize("edge", ["first", "last"])
@pytest.mark.parametrize("plan", [*PAIR_PLANS, "sweep tile_astar"])
def test_text_that_touches_an_unreadable_page(edge, plan, compiled_backend):
    """The text functions would copy such a buffer, so this calls the core."""
    with under_test(plan) as core:
        for mask, start, exit, field in edge_cases():
            plain = as_text(mask, start, exit)
            header, _, body = plain.partition(b"\n")
            packed = header + b" " + body.replace(b"\n", b"") + b"\n"
            for text in (plain, plain[:-1], plain[:-1].replace(b"\n", b"\r\n"), packed):
                run = core.solve_run(beside_a_guard(text, edge), 0, len(text))
                assert (run.results, run.end) == (
                    [field[exit] if field[exit] > 0 else None],
                    len(text),
                )
            for end in (*range(1, len(header) + 4), len(plain) - 2):
                if end < len(plain) - 1:
                    assert core.solve_run(beside_a_guard(plain[:end], edge), 0, end).results == []


@needs_posix
@pytest.mark.usefixtures("compiled_backend")
@pytest.mark.parametrize("edge", ["first", "last"])
@pytest.mark.parametrize(
    "plan",
    [
        "interleaved dijkstra",
        "walk interleaved dijkstra",
        "tile_bfs dijkstra",
        "bfs dijkstra",
        "first_visit bfs",
        "dijkstra bfs",
    ],
)
def test_arrays_that_touch_an_unreadable_page(edge, plan):
    with under_test(plan):
        for mask, start, exit, field in edge_cases():
            guarded = beside_a_guard(mask.tobytes(), edge).reshape(mask.shape)
            assert solve_stack(guarded[None], start, exit)[0] == field[exit]
            for kind, dtype in ((Dungeon, np.int32), (Terrain, np.float64)):
                out = beside_a_guard(field.astype(dtype).tobytes(), edge).view(dtype)
                out.fill(7)
                kind(guarded).distances(start, out=out.reshape(mask.shape), fill=-1)
                assert np.array_equal(out, field.ravel())


@pytest.mark.usefixtures("compiled_backend")
def test_buffers_that_change_during_a_call():
    """Any answer or refusal will do; the process must live, and the next call be right."""
    rng = np.random.default_rng(13)
    mask, start, exit = scattered(rng, (24, 24, 24), 0.5)
    stack, out = np.stack([mask] * 40), np.empty(mask.shape, np.int32)
    text = np.frombuffer(as_text(mask, start, exit) * 10, np.uint8).copy()
    starts, dungeon = np.array([start] * 40), Dungeon(mask, start, exit)
    calls = (
        lambda: solve_stack(stack, start, exit, threads=2),
        lambda: solve_stack(stack, starts, exit),
        lambda: Dungeon(stack[0], start, exit).route(),
        lambda: dungeon.escape_times(starts, exit),
        lambda: dungeon.distances(out=out),
        lambda: solve_text(text),
        lambda: routes_stack(stack, start, exit),
        lambda: distances_stack(stack, start),
    )
    done = threading.Event()

    def meddle():
        while not done.is_set():
            for array, junk in ((stack, True), (starts, 1 << 40), (out, -7), (text, 3)):
                np.bitwise_xor(array, junk, out=array)
                np.bitwise_xor(array, junk, out=array)

    meddler, interval, finished = threading.Thread(target=meddle), sys.getswitchinterval(), 0
    sys.setswitchinterval(1e-5)
    meddler.start()
    try:
        for call in calls * 100:
            try:
                call()
                finished += 1
            except (InputError, IndexError, ValueError):
                pass
    finally:
        done.set()
        meddler.join()
        sys.setswitchinterval(interval)
    assert finished >= 100
    assert dungeon.escape_time() == oracle.escape_time(mask, [start], [exit])


@measures_memory
def test_a_million_calls_leak_nothing():
    """On one backend: the compiled ones share all the code that owns anything."""
    grown, references = map(int, run_program("a_million_calls").split())
    assert grown < 1 << 20
    assert references == 0


@measures_memory
def test_a_failed_allocation_is_a_memory_error(backend, monkeypatch):
    if backend == "python" and sysconfig.get_config_var("Py_GIL_DISABLED"):
        pytest.skip("free-threaded Python reserves its heap ahead, so a later cap does not bite")
    monkeypatch.setenv("MALLOC_MMAP_THRESHOLD_", "65536")  # so that freed memory is given back
    assert len(run_program("squeezed_calls").split()) == (7 if backend in ("bfs", "python") else 8)


@measures_memory
@pytest.mark.usefixtures("compiled_backend")
def test_a_memory_error_in_a_text_keeps_the_deferred_answers(monkeypatch):
    monkeypatch.setenv("MALLOC_MMAP_THRESHOLD_", "65536")
    rng = np.random.default_rng(15)
    mazes = [maze(rng, (1, 41, 41)) for _ in range(5)]
    expected = [oracle.escape_time(mask, [start], [exit]) for mask, start, exit in mazes]
    printed = run_program("squeezed_text", input=b"".join(as_text(*case) for case in mazes))
    assert printed.splitlines() == [
        "the next run fails",
        str(expected),
        "deferred: 5",
        "[15999999]",
    ]


@needs_posix
def test_ctrl_c_stops_every_call_in_the_middle(backend):
    *calls, afterwards = run_program("interrupted_calls").splitlines()
    assert len(calls) == (16 if backend in ("bfs", "python") else 17)
    assert [call for call in calls if not call.endswith(": stopped")] == []
    assert afterwards == "21 21.0"
