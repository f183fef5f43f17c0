"""The command as a subprocess: inputs, flags, output and status."""

import json
import os
import re
import subprocess
import sys
import sysconfig
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import oracle
import pytest
from grids import as_text, scattered, snake
from running import COMMAND, SAMPLE, SAMPLE_OUTPUT, needs_posix, run

import dungeon_fast
from dungeon_fast import parse_text
from dungeon_fast._cli.options import make_parser
from dungeon_fast._core.targets.bindings import VECTOR_SETS

BAD = b"1 1 2\nSE\n\n1 2 2\nS.\n.x\n\n0 0 0\n"
ODD_NAME = 'a "b" <i>&\x1b[31m\né.in'


@pytest.fixture
def sample():
    Path("sample.in").write_bytes(SAMPLE)
    return "sample.in"


def results(done):
    return done.returncode, done.stdout, done.stderr


def test_the_default_backend_is_the_best_compiled_one(monkeypatch):
    monkeypatch.delenv("DUNGEON_FAST_BACKEND", raising=False)
    script = Path(sysconfig.get_path("scripts"), "dungeon-fast")
    line = f"dungeon-fast {dungeon_fast.__version__} (backend: {VECTOR_SETS[0]})\n"
    assert subprocess.check_output([script, "--version"], text=True) == line


@pytest.mark.parametrize("name", dungeon_fast.backends())
def test_a_forced_backend_is_named_and_solves_the_sample(name, monkeypatch):
    monkeypatch.setenv("DUNGEON_FAST_BACKEND", name)
    done = run("--version")
    assert (done.stdout.split()[-1], done.stderr) == (f"{name})".encode(), b"")
    assert results(run(stdin=SAMPLE)) == (0, SAMPLE_OUTPUT, b"")


@pytest.mark.parametrize("name", sorted({"nonsense", "avx2", "avx512"} - {*VECTOR_SETS}))
def test_an_unusable_backend_is_one_line(name, monkeypatch):
    monkeypatch.setenv("DUNGEON_FAST_BACKEND", name)
    done = run(stdin=SAMPLE)
    cause = "is unknown" if name == "nonsense" else "is beyond this CPU"
    assert (done.returncode, done.stdout) == (1, b"")
    assert re.fullmatch(f"dungeon-fast: .*'{name}' {cause}.*\n", done.stderr.decode())


@pytest.mark.usefixtures("backend")
def test_files_and_standard_input(sample):
    assert results(run(stdin=SAMPLE)) == (0, SAMPLE_OUTPUT, b"")
    done = run(sample, "--threads", 2, "-", "--", sample, stdin=b"1 1 2\nES")
    assert results(done) == (0, SAMPLE_OUTPUT + b"Escaped in 1 minute(s).\n" + SAMPLE_OUTPUT, b"")


@pytest.mark.parametrize("flags", [[], ["--json"], ["--route"], ["--show"], ["--svg", "out"]])
def test_an_error_is_one_line_after_the_answers(flags, sample):
    Path("caves.in").write_bytes(BAD)
    done = run(sample, "caves.in", *flags, stderr=subprocess.STDOUT)
    *lines, error = done.stdout.decode().splitlines()
    assert done.returncode == 1
    assert error == "caves.in:6:2: dungeon 2: 'x' is not a cell; use '#', '.', 'S' or 'E'"
    assert len([line for line in lines if re.search("minute|Trapped", line)]) == 3


def test_a_dungeon_that_comes_long_after_the_closing_line_is_refused():
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(COMMAND, bufsize=0, **pipes) as process:
        process.stdin.write(SAMPLE)
        assert process.stdout.readline() + process.stdout.readline() == SAMPLE_OUTPUT
        output, errors = process.communicate(SAMPLE, timeout=60)
    assert (process.returncode, output) == (1, b"")
    assert errors.startswith(b"<stdin>:23:1: dungeon 3: another dungeon follows '0 0 0'")


@pytest.mark.usefixtures("backend")
def test_strict():
    assert results(run("--strict", stdin=SAMPLE)) == (0, SAMPLE_OUTPUT, b"")
    done = run("--strict", "--json", stdin=SAMPLE.replace(b"#E#\n", b"#E# \n"))
    assert (done.returncode, json.loads(done.stdout)["minutes"]) == (1, 11)
    assert done.stderr.startswith(b"<stdin>:19:4: dungeon 2: strict form: ")


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--json", "--show"], b"cannot be combined"),
        (["--threads", "-1"], b"0 or more"),
        (["--threads", "many"], b"0 or more"),
        (["--svg"], b"expected one argument"),
        (["--svg", ""], b"needs a directory"),
        (["--js"], b"unrecognized arguments: --js"),
        (["--\x1b[31m\nred"], b"unrecognized arguments: --\\x1b[31m\\nred"),
    ],
)
def test_bad_usage(flags, cause):
    done = run(*flags)
    assert (done.returncode, done.stdout) == (2, b"")
    assert cause in done.stderr.splitlines()[-1]


def test_help_names_every_flag():
    named = set(re.findall(r"--[a-z-]+", run("--help").stdout.decode()))
    options = vars(make_parser().parse_args([])).keys() - {"files"}
    assert named == {"--" + name.replace("_", "-") for name in options} | {"--no-crop"}


@needs_posix
def test_help_fits_a_screen_and_its_example_works(monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    lines = run("--help").stdout.decode().splitlines()
    assert len(lines) < 24
    assert max(map(len, lines)) < 80
    example = lines.index("example:")
    command, *printed = lines[example + 1 : example + 4]
    assert len(printed) == 2
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    output = subprocess.check_output(command, shell=True, text=True)
    assert output.splitlines() == [line.strip() for line in printed]


@pytest.mark.usefixtures("backend")
def test_json_records_and_routes():
    rng = np.random.default_rng(5)
    cases = [scattered(rng, tuple(rng.integers(2, 7, 3))) for _ in range(40)]
    text = b"".join(as_text(*case) for case in cases)
    plain = run("--json", stdin=text).stdout
    routed = run("--json", "--route", stdin=text).stdout
    assert b'"route": null' in routed
    assert b'"route": [[' in routed
    records = zip(cases, plain.splitlines(), routed.splitlines(), strict=True)
    for number, ((mask, start, exit), short, long) in enumerate(records, 1):
        route = oracle.route(mask, [start], [exit])
        expected = {"file": "-", "dungeon": number, "shape": [*mask.shape], "minutes": None}
        cells = None
        if route is not None:
            expected["minutes"] = len(route) - 1
            cells = [list(cell) for cell in route]
        assert json.loads(short) == expected
        assert json.loads(long) == expected | {"route": cells}


def test_route_in_words():
    assert run("--route", stdin=SAMPLE).stdout.decode().splitlines() == [
        "Escaped in 11 minute(s).",
        "east 4, south 2, west 1, south 1, down 1, east 1, down 1",
        "Trapped!",
    ]
    assert run("--route", stdin=b"2 2 1\nE\n#\n\n.\nS\n").stdout.endswith(b"north 1, up 1\n")


@pytest.mark.usefixtures("backend")
def test_pictures_of_inputs_with_one_name_do_not_collide(sample):
    os.mkdir("other")
    Path("other", sample).write_bytes(b"1 1 2\nSE")
    done = run("--svg", "new/pictures", sample, f"other/{sample}", "-", stdin=b"1 1 3\nS#E")
    assert (done.returncode, done.stderr) == (0, b"")
    dungeons = parse_text(SAMPLE) + parse_text("1 1 2\nSE\n1 1 3\nS#E")
    pictures = {path.name: path.read_text() for path in Path("new/pictures").iterdir()}
    names = ["1-sample-0001.svg", "1-sample-0002.svg", "2-sample-0001.svg", "3-stdin-0001.svg"]
    assert pictures == dict(zip(names, (dungeon.to_svg() for dungeon in dungeons), strict=True))


@needs_posix
def test_a_file_name_stays_text():
    Path(ODD_NAME).write_bytes(BAD)
    done = run("--json", "--svg", "out", ODD_NAME)
    assert json.loads(done.stdout)["file"] == ODD_NAME
    assert done.stderr.startswith(b'a "b" <i>&\\x1b[31m\\n')
    (picture,) = Path("out").iterdir()
    assert re.fullmatch(r"[\w.-]+", picture.name)
    assert ElementTree.parse(picture).getroot().tag.endswith("svg")


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_file_name_that_is_not_utf_8():
    name = os.fsdecode(b"caf\xe9.in")
    Path(name).write_bytes(SAMPLE)
    done = run("--json", "--svg", "out", name)
    assert (done.returncode, json.loads(done.stdout.splitlines()[0])["file"]) == (0, "caf\\xe9.in")


def test_a_long_route_comes_whole():
    """It is printed in several chunks, whose joins must not show."""
    mask, start, exit = snake((1, 20001, 3))
    text = as_text(mask, start, exit)
    minutes = int(mask.sum()) - 1
    legs = run("--route", stdin=text).stdout.decode().splitlines()[1].split(", ")
    assert legs == (["east 2", "south 2", "west 2", "south 2"] * 5001)[:20001]
    route = json.loads(run("--route", "--json", stdin=text).stdout)["route"]
    assert (len(route), route[-1]) == (minutes + 1, list(exit))


@pytest.mark.usefixtures("compiled_backend")
@pytest.mark.parametrize("threads", [1, 2])
def test_minutes_on_both_sides_of_255(threads):
    """The file is long enough for threads to share it."""
    all_minutes = [*range(1, 300), 999, 1000, 10_000]
    text = b"".join(b"1 1 %d\nS%sE\n\n" % (n + 1, b"." * (n - 1)) for n in all_minutes)
    lines = b"".join(b"Escaped in %d minute(s).\n" % n for n in all_minutes)
    Path("lines.in").write_bytes((text + b"1 1 3\nS#E\n\n") * 100)
    expected = (lines + b"Trapped!\n") * 100
    assert results(run("--threads", threads, "lines.in")) == (0, expected, b"")


@pytest.mark.parametrize("flags", [[], ["--json", "--route", "--connectivity", "26"]])
def test_text_does_not_wait_for_numpy(flags, sample, monkeypatch):
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    imported = set(re.findall(r"\| +(\w+)", run(sample, *flags).stderr.decode()))
    assert "dungeon_fast" in imported
    assert not imported & {"numpy", "PIL", "tqdm"}
