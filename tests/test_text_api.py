"""What the text functions take, and how they behave in a host process."""

import array
import gc
import gzip
import io
import os
import pickle
import sysconfig
import threading
from pathlib import Path

import pytest
from support import SAMPLE, run_python

import dungeon_fast
from dungeon_fast import InputError, format_answer, parse_file, solve_file, solve_text

pytestmark = pytest.mark.usefixtures("backend")


def test_only_the_documented_names_are_public():
    public = {name for name in dir(dungeon_fast) if not name.startswith("_")} - {"capi"}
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
        sender.write(b"0 0 0\n")
        assert list(answers) == []


def test_wrong_arguments_are_refused_at_the_call():
    with pytest.raises(TypeError, match="use solve_file"):
        solve_text(Path("sample.in"))
    with pytest.raises(TypeError, match="path or an open file"):
        solve_file(SAMPLE)
    with pytest.raises(FileNotFoundError):
        solve_file("missing.in")
    with pytest.raises(ValueError, match="0 for every CPU"):
        solve_text(SAMPLE, threads=-1)
    with pytest.raises(TypeError, match="integer"):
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


@pytest.mark.parametrize("taken", [0, 1])
def test_a_dropped_iterator_leaves_no_thread_or_file(taken):
    Path("many.in").write_bytes((b"1 1 50000\nSE" + b"." * 49998 + b"\n\n") * 100)
    gc.collect()
    before = threading.active_count(), len(os.listdir("/dev/fd"))
    answers = solve_file("many.in", threads=4)
    assert [next(answers) for _ in range(taken)] == [1] * taken
    del answers
    assert (threading.active_count(), len(os.listdir("/dev/fd"))) == before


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


def test_the_library_works_after_fork():
    code = """if True:
        import os
        from dungeon_fast import solve_text
        text = (b"1 1 50000\\nSE" + b"." * 49998 + b"\\n\\n") * 40
        before = solve_text(text, threads=2)
        if not (child := os.fork()):
            os._exit(0 if solve_text(text, threads=2) == before == [1] * 40 else 1)
        print(os.waitpid(child, 0)[1])
    """
    assert run_python(code) == "0\n"


def test_text_needs_only_the_standard_library():
    code = f"""if True:
        import sys
        sys.modules["numpy"] = None
        from dungeon_fast import Dungeon, parse_text
        dungeon = parse_text({SAMPLE})[0]
        print(dungeon.escape_time(), len(dungeon.route((0, 0, 1), [(0, 0, 3)])))
        print(parse_text(dungeon.to_text())[0].exit, dungeon.to_svg()[:4])
        try:
            Dungeon([[1]])
        except ImportError as error:
            print("[numpy]" in str(error))
    """
    assert run_python(code) == "11 3\n(2, 3, 4) <svg\nTrue\n"


@pytest.mark.skipif(not sysconfig.get_config_var("Py_GIL_DISABLED"), reason="this Python has a GIL")
def test_importing_leaves_the_gil_off():
    code = "import sys, dungeon_fast.capi; print(sys._is_gil_enabled())"
    assert run_python(code) == "False\n"
