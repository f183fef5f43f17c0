"""What goes wrong around the command: files, pipes, disks and signals."""

import os
import signal
import subprocess
import time
from functools import partial
from pathlib import Path

import pytest
from running import COMMAND, SAMPLE, SAMPLE_OUTPUT, needs_posix, run

PIPES = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
MANY = b"1 1 2\nSE\n\n" * 1_000_000
BY_SIGPIPE = -signal.SIGPIPE if os.name == "posix" else 1
ANSWER = b"Escaped in 1 minute(s).\n"


@pytest.mark.parametrize(
    ("name", "cause"), [("missing.in", "No such file or directory"), (".", "Is a directory")]
)
@needs_posix
def test_an_unreadable_input(name, cause):
    done = run("-", name, stdin=SAMPLE)
    assert (done.returncode, done.stdout) == (1, SAMPLE_OUTPUT)
    assert done.stderr.decode() == f"{name}: {cause}\n"


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="the system has no full device")
@pytest.mark.parametrize("flags", [[], ["--json"], ["--show"], ["--version"], ["--help"]])
def test_a_full_disk(flags):
    with open("/dev/full", "wb") as full:
        done = run(*flags, stdin=SAMPLE, stdout=full)
    assert done.returncode == 1
    assert done.stderr == b"dungeon-fast: cannot write the output: No space left on device\n"


@needs_posix
def test_a_picture_that_cannot_be_written_keeps_its_answer():
    Path("taken").touch()
    done = run("--svg", "taken", stdin=SAMPLE)
    assert (done.returncode, done.stdout) == (1, b"Escaped in 11 minute(s).\n")
    assert done.stderr == b"taken/1-stdin-0001.svg: Not a directory\n"


@pytest.mark.parametrize(
    ("descriptor", "message"),
    [
        (0, b"<stdin>: Bad file descriptor\n"),
        (1, b"dungeon-fast: cannot write the output: Bad file descriptor\n"),
    ],
)
@needs_posix
def test_a_closed_standard_stream(descriptor, message):
    done = run(stdin=SAMPLE, preexec_fn=lambda: os.close(descriptor))
    assert (done.returncode, done.stderr) == (1, message)


def test_a_closed_pipe_ends_it_quietly():
    Path("many.in").write_bytes(MANY)
    with subprocess.Popen([*COMMAND, "many.in"], **PIPES) as process:
        assert process.stdout.readline() == ANSWER
        process.stdout.close()
        assert (process.stderr.read(), process.wait(60)) == (b"", BY_SIGPIPE)


@pytest.mark.usefixtures("backend")
def test_input_that_arrives_a_byte_at_a_time():
    """Each answer comes before the next header does."""
    answer_due_at = {
        SAMPLE.index(b"1 3 3"): b"Escaped in 11 minute(s).\n",
        SAMPLE.index(b"0 0 0"): b"Trapped!\n",
    }
    with subprocess.Popen(COMMAND, bufsize=0, **PIPES) as process:
        for at in range(len(SAMPLE)):
            if at in answer_due_at:
                assert process.stdout.readline() == answer_due_at[at]
            process.stdin.write(SAMPLE[at : at + 1])
            time.sleep(0.001)
        process.stdin.close()
        assert (process.wait(60), process.stderr.read()) == (0, b"")


def test_a_file_that_shrinks():
    Path("many.in").write_bytes(MANY)
    with subprocess.Popen([*COMMAND, "many.in"], **PIPES) as process:
        first = process.stdout.readline()
        os.truncate("many.in", 9_000_000)
        assert first + process.stdout.read() == ANSWER * 900_000
        assert process.stderr.read() == b"many.in: the file shrank while it was being read\n"
        assert process.wait(60) == 1


@needs_posix
def test_ctrl_c_ends_it_quietly():
    # If the tests run as a background job, the command would inherit an ignored SIGINT.
    restore_sigint = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(COMMAND, bufsize=0, preexec_fn=restore_sigint, **PIPES) as process:
        process.stdin.write(b"1 1 2\nSE\n\n")
        assert process.stdout.readline() == ANSWER
        process.send_signal(signal.SIGINT)
        assert (process.wait(60), process.stderr.read()) == (-signal.SIGINT, b"")
