"""The command on a pseudo-terminal, seen through a terminal emulator."""

import errno
import os
import re
import select
import struct
import subprocess
import time
from contextlib import ExitStack
from pathlib import Path

import pyte
import pytest
from running import COMMAND, SAMPLE, SAMPLE_OUTPUT

fcntl, termios = map(pytest.importorskip, ("fcntl", "termios"))
FIRST = SAMPLE[: SAMPLE.index(b"1 3 3")]  # the first dungeon
REST = SAMPLE.removeprefix(FIRST)
CLOSING_LINE = b"0 0 0\n"
PAST_THE_DELAY = 1.6  # seconds; a bar is due after one
ANSWERS = SAMPLE_OUTPUT.decode().splitlines()


class Terminal:
    """Runs the command with its standard streams on a terminal, except those in `streams`."""

    def __init__(self, arguments, columns, streams):
        self.keyboard, device = os.openpty()
        fcntl.ioctl(device, termios.TIOCSWINSZ, struct.pack("4H", 40, columns, 0, 0))
        self.screen = pyte.Screen(columns, 40)
        self.raw = b""  # all output so far, with its escape sequences and erased text
        self.stream = pyte.ByteStream(self.screen)
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), device) | streams
        self.process = subprocess.Popen([*COMMAND, *arguments], env=os.environ, **streams)
        os.close(device)

    def lines(self):
        return "\n".join(map(str.rstrip, self.screen.display)).rstrip().splitlines()

    def watch(self, pattern=None):
        """The screen's lines once they match `pattern`, or without one once the command ends."""
        deadline = time.monotonic() + 60
        while not (pattern and re.search(pattern, "\n".join(self.lines()))):
            assert time.monotonic() < deadline, self.lines()
            assert select.select([self.keyboard], [], [], 60)[0], self.lines()
            try:
                data = os.read(self.keyboard, 4096)
            except OSError as error:
                if error.errno != errno.EIO:  # how Linux reports that the command has ended
                    raise
                data = b""
            if not data:
                assert pattern is None, self.lines()
                assert self.process.wait(60) == 0
                break
            self.raw += data
            self.stream.feed(data)
        return self.lines()

    def pipe_in(self, data):
        self.process.stdin.write(data)
        self.process.stdin.flush()


@pytest.fixture
def terminal(monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    for name in ("NO_COLOR", "COLUMNS", "LINES"):
        monkeypatch.delenv(name, raising=False)
    Path("sample.in").write_bytes(SAMPLE)
    with ExitStack() as cleanup:

        def start(*arguments, columns=80, **streams):
            started = Terminal(arguments, columns, streams)
            cleanup.enter_context(started.process)
            cleanup.callback(started.process.kill)
            cleanup.callback(os.close, started.keyboard)
            return started

        yield start


def test_colour_only_adds_to_the_picture(terminal, monkeypatch):
    coloured = terminal("--show", "sample.in")
    lines = coloured.watch()
    start = coloured.screen.buffer[1][0]
    assert (start.data, start.fg) == ("S", "green")
    monkeypatch.setenv("NO_COLOR", "1")
    plain = terminal("--show", "sample.in")
    assert plain.watch() == lines
    assert b"\x1b" not in plain.raw


def test_levels_wrap_to_the_width(terminal):
    lines = terminal("--show", "sample.in", columns=24).watch()
    labels = [line.split() for line in lines if line.startswith("level")]
    assert labels[:2] == [["level", "0", "level", "1"], ["level", "2"]]


def test_typed_dungeons_are_answered_at_once(terminal):
    session = terminal()
    os.write(session.keyboard, b"1 1 3\nS.E\n")
    session.watch("Escaped in 2")
    os.write(session.keyboard, b"0 0 0\n")
    assert session.watch()[-2:] == ["Escaped in 2 minute(s).", "0 0 0"]


def test_a_short_run_shows_no_bar(terminal):
    session = terminal("sample.in")
    assert session.watch() == ANSWERS
    assert b"B/s" not in session.raw  # the final screen would not show a bar that was erased


def test_the_bar_never_mixes_into_the_answers(terminal):
    session = terminal(stdin=subprocess.PIPE)
    session.pipe_in(FIRST)
    answer, bar = session.watch(r"\dB/s\]")
    assert answer == ANSWERS[0]
    assert bar.startswith(f"{len(FIRST)}.0B ")
    session.pipe_in(REST)
    session.process.stdin.close()
    assert session.watch() == ANSWERS


def test_a_file_s_bar_tells_the_time_left(terminal):
    """The run lasts because nobody reads its answers yet."""
    Path("many.in").write_bytes(b"1 1 2\nSE\n\n" * 500_000)
    session = terminal("many.in", stdout=subprocess.PIPE)
    session.watch(r"/5\.00M \[\d\d:\d\d<\d\d:\d\d, .*B/s\]")
    assert session.process.stdout.read() == b"Escaped in 1 minute(s).\n" * 500_000
    assert session.watch() == []


def test_no_bar_unless_standard_error_is_a_terminal(terminal):
    session = terminal(stdin=subprocess.PIPE, stderr=subprocess.PIPE)
    session.pipe_in(FIRST)
    session.watch("Escaped")
    time.sleep(PAST_THE_DELAY)
    session.pipe_in(REST)
    session.process.stdin.close()
    assert session.watch() == ANSWERS
    assert session.process.stderr.read() == b""


@pytest.mark.parametrize("setting", ["TQDM_DISABLE=1", "TQDM_DELAY=10", "TQDM_NCOLS=wide"])
def test_settings_of_tqdm_leave_only_the_answers(terminal, setting, monkeypatch):
    monkeypatch.setenv(*setting.split("="))
    session = terminal(stdin=subprocess.PIPE)
    session.pipe_in(FIRST)
    session.watch("Escaped")
    time.sleep(PAST_THE_DELAY)
    session.pipe_in(REST.removesuffix(CLOSING_LINE))
    session.watch("Trapped")
    time.sleep(0.5)
    session.pipe_in(CLOSING_LINE)
    session.process.stdin.close()
    assert session.watch() == ANSWERS
