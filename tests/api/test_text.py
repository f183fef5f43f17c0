"""What the text functions take, and how they behave in a host process."""

import array
import gc
import gzip
import io
import os
import pickle
import sys
import sysconfig
import time
from pathlib import Path

import pytest
from running import SAMPLE, needs_posix, run_program

import dungeon_fast
from dungeon_fast import InputError, format_answer, parse_file, solve_file, solve_text

pytestmark = pytest.mark.usefixtures("backend")


def test_only_the_documented_names_are_public():
    public = {name for name in dir(dungeon_fast) if not name.startswith("_")} - {"capi", "movingai"}
    assert public == set(dungeon_fast.__all__)
    assert all(getattr(dungeon_fast, name) for name in public)


def test_format_answer():
    answers = [format_answer(minutes) for minutes in (1, 0, None, dungeon_fast.TRAPPED)]
    assert answers == ["Escaped in 1 minute(s).", "Escaped in 0 minute(s).", "Trapped!", "Trapped!"]


def test_text_of_every_type():
    doubled = bytes(byte for byte in SAMPLE for _ in range(2))
    views = memoryview(SAMPLE), memoryview(doubled)[::2], array.array("B", SAMPLE)
    for text in (SAMPLE, SAMPLE.decode(), bytearray(SAMPLE), *views):
        assert solve_text(text) == [11, None]


def test_files_of_every_kind():
    path = Path("sample.in")
    path.write_bytes(SAMPLE)
    Path("sample.gz").write_bytes(gzip.compress(SAMPLE))
    with path.open() as text, path.open("rb") as binary, gzip.open("sample.gz") as packed:
        for file in (path, "sample.in", text, binary, packed, io.StringIO(SAMPLE.decode())):
            assert list(solve_file(file)) == [11, None]
        assert not binary.closed
    assert [dungeon.shape for dungeon in parse_file(path)] == [(3, 4, 5), (1, 3, 3)]


@pytest.mark.parametrize("mode", ["r", "rb"])
def test_a_pipe_is_answered_as_dungeons_complete(mode):
    reading, writing = os.pipe()
    with open(reading, mode) as pipe, open(writing, "wb", buffering=0) as sender:
        answers = solve_file(pipe)
        for text, expected in ((b"1 1 3\nS.E\n", 2), (b"\n2 1 1\r\nS\r\nE\r\n", 1)):
            sender.write(text)
            assert next(answers) == expected
        sender.write(b"0 0 0\n1 1 2\nSE\n")
        with pytest.raises(InputError, match="another dungeon follows"):
            next(answers)


def test_wrong_arguments_are_refused_at_the_call():
    with pytest.raises(TypeError, match="use solve_file"):
        solve_text(Path("sample.in"))
    with pytest.raises(TypeError, match="path or an open file"):
        solve_file(SAMPLE)
    with pytest.raises(FileNotFoundError):
        solve_file("missing.in")
    with pytest.raises(ValueError, match="0 for every CPU"):
        solve_text(SAMPLE, threads=-1)
    with pytest.raises(TypeError, match="threads must be an integer"):
        solve_file(io.BytesIO(SAMPLE), threads=1.5)


def test_a_text_file_that_cannot_be_decoded():
    file = io.TextIOWrapper(io.BytesIO(SAMPLE.decode().encode("utf-16")), "utf-8")
    with pytest.raises(InputError, match="binary mode"):
        list(solve_file(file))


def test_input_error_has_its_place_and_pickles():
    with pytest.raises(ValueError, match="'x'") as caught:
        solve_text("1 1 2\nSE\n1 1 2\nSx\n")
    for error in (caught.value, pickle.loads(pickle.dumps(caught.value))):
        assert type(error) is InputError
        assert (error.line, error.column, error.dungeon, str(error)) == (4, 2, 2, str(caught.value))


@needs_posix
@pytest.mark.parametrize("taken", [0, 1])
def test_a_dropped_iterator_leaves_no_thread_or_file(taken, thread_log):
    Path("many.in").write_bytes((b"1 1 50000\nSE" + b"." * 49998 + b"\n\n") * 100)
    gc.collect()
    files = len(os.listdir("/dev/fd"))
    threads = set(sys._current_frames())
    answers = solve_file("many.in", threads=4)
    assert [next(answers) for _ in range(taken)] == [1] * taken
    if taken:
        assert thread_log.take_count() > 0
    del answers
    assert len(os.listdir("/dev/fd")) == files
    deadline = time.monotonic() + 10  # a thread that has finished still has to return
    while set(sys._current_frames()) - threads:
        assert time.monotonic() < deadline
        time.sleep(0.001)


def test_a_file_that_shrinks_keeps_its_answers():
    one = b"1 1 1015\nSE" + b"." * 1013 + b"\n"
    Path("shrinks.in").write_bytes(one * 8192)
    answers = solve_file("shrinks.in")
    found = [next(answers)]
    os.truncate("shrinks.in", len(one))
    with pytest.raises(OSError, match="shrank"):
        found.extend(answers)
    assert set(found) == {1}
    assert len(found) > 1000


@needs_posix
@pytest.mark.skipif(
    "DUNGEON_FAST_EMULATED" in os.environ,
    reason="under qemu-user this fails on an assertion of qemu's own",
)
def test_the_library_works_after_fork():
    assert run_program("after_fork") == "0\n"


def test_all_cpus_are_those_that_python_is_told_of(monkeypatch, thread_log):
    monkeypatch.setattr(os, "process_cpu_count", lambda: 1, raising=False)
    assert solve_text((b"1 1 50000\nSE" + b"." * 49998 + b"\n\n") * 120, threads=0) == [1] * 120
    assert thread_log.take_count() == 0


@pytest.mark.skipif(not sysconfig.get_config_var("Py_GIL_DISABLED"), reason="this Python has a GIL")
def test_importing_leaves_the_gil_off():
    assert run_program("is_gil_enabled") == "False\n"
