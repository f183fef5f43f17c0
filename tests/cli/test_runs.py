"""Under every flag, a whole run of text gets what the oracle gives for each dungeon alone."""

import json
import subprocess
from itertools import pairwise

import numpy as np
import pytest
from grids import as_text, scattered, snake
from oracle import World
from running import COMMAND, run

from dungeon_fast import InputError, solve_text
from dungeon_fast._cli.main import main
from dungeon_fast._core.contract import MINUTES, ROUTES
from dungeon_fast._text import solver

pytestmark = pytest.mark.usefixtures("backend")
SOUND = b"1 2 2\nS.\n.E\n\n"
MOVES = {
    "": {},
    "--strict": {},
    "--connectivity 18": {"connectivity": 18},
    "--connectivity 26 --cut-corners": {"connectivity": 26, "cut_corners": True},
    "--connectivity 26 --true-lengths": {"connectivity": 26, "spacing": (1, 1, 1)},
    "--start 0,0,0 --exit 0,1,1 --exit 0,0,1": {},
}


@pytest.fixture
def command(monkeypatch, capfd, tmp_path):
    """Runs the command in this process, where even a short text is shared among threads."""
    monkeypatch.setitem(solver._PIECE_BYTES, MINUTES, 200)
    monkeypatch.setitem(solver._PIECE_BYTES, ROUTES, 200)
    monkeypatch.setattr(solver, "_LEAST_SHARED_SECONDS", 0)
    monkeypatch.setattr("dungeon_fast._cli.main._let_ctrl_c_end_the_process", lambda: None)

    def call(text, flags):
        (tmp_path / "in").write_bytes(text)
        monkeypatch.setattr("sys.argv", ["dungeon-fast", "in", *flags.split()])
        status = main()
        output, errors = capfd.readouterr()
        return status, output.splitlines(), errors

    return call


def dungeons(count):
    rng = np.random.default_rng(0)
    for _ in range(count):
        mask, start, exit = scattered(rng, rng.integers((1, 2, 2), (4, 7, 12)))
        mask[0, :2, :2] = True
        yield mask, start, exit


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("flags", MOVES)
def test_minutes_and_routes(command, flags, threads):
    cases = list(dungeons(40))
    text = b"".join(as_text(*case) for case in cases) + b"0 0 0\n"
    _, plain, _ = command(text, f"{flags} --threads {threads} --json")
    _, routed, _ = command(text, f"{flags} --threads {threads} --json --route")
    for number, (case, *lines) in enumerate(zip(cases, plain, routed, strict=True), 1):
        mask, start, exit = case
        starts, exits = [start], [exit]
        if "--start" in flags:
            starts, exits = [(0, 0, 0)], [(0, 1, 1), (0, 0, 1)]
        world = World(mask, **MOVES[flags], prefer_straight=True)
        minutes = min(world.field(starts)[cell] for cell in exits)
        for record in map(json.loads, lines):
            assert (record["dungeon"], record["shape"]) == (number, list(mask.shape))
            assert record["minutes"] == (None if minutes == np.inf else pytest.approx(minutes))
        route = record["route"] and list(map(tuple, record["route"]))
        if "--true-lengths" not in flags:
            assert route == world.least_route(starts, exits)
        elif route:
            assert (route[0], route[-1]) == (start, exit)
            assert sum(world.time(*move) for move in pairwise(route)) == pytest.approx(minutes)


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize(
    ("flags", "bad", "message"),
    [
        ("--json", b"1 2 2\nS.\n.x\n\n", "in:403:2: dungeon 101: "),
        ("--route", b"1 2 2\nS.\n.x\n\n", "in:403:2: dungeon 101: "),
        ("--strict", b"1 2 2\nS.\n.e\n\n", "in:403:2: dungeon 101: strict form"),
        ("--exit 0,1", b"1 2 2\nS#\n.E\n\n", "dungeon 101: --exit 0,1 is in rock"),
        ("--exit 1,1", b"1 1 2\nSE\n\n", "dungeon 101: --exit 1,1 is outside"),
        ("--connectivity 8", b"2 1 1\nS\n\nE\n\n", "dungeon 101: --connectivity 8 does not"),
    ],
)
def test_a_fault_comes_after_the_answers_before_it(command, flags, bad, message, threads):
    status, lines, errors = command(SOUND * 100 + bad + SOUND * 50, f"{flags} --threads {threads}")
    assert status == 1
    assert len(lines) == (200 if flags == "--route" else 100)
    assert message in errors


@pytest.mark.parametrize(
    "bad",
    [
        b"1 2 2\nS.\n..\n\n",
        b"1 2 2\nSE\n.E\n\n",
        b"1 2 2\ns.\n.E\n\n",
        b"1 2 2\nS.\n.E\n",
        b"1 2 2\r\nS.\r\n.E\r\n\r\n",
        b"2 1 2\nS.\n.E\n\n",
        b"1 2 02\nS.\n.E\n\n",
        b"1 1 31\nSE" + b"." * 29 + b"\n\n",
        b"1 9 9\nSE.......\n" + b".........\n" * 7 + b"........E\n\n",
    ],
)
def test_strict_refuses_in_the_middle_of_a_run(bad):
    text = SOUND * 50 + bad + SOUND * 50 + b"0 0 0\n"
    assert len(solve_text(text)) == 101
    with pytest.raises(InputError, match="dungeon 51: strict form"):
        solve_text(text, strict=True)


def test_a_route_of_many_chunks(command, monkeypatch):
    text = SOUND + as_text(*snake((3, 9, 4))) + SOUND
    whole = [command(text, flags) for flags in ("--route", "--route --json")]
    monkeypatch.setattr("dungeon_fast._cli.report.ITEMS_PER_CHUNK", 3)
    assert [command(text, flags) for flags in ("--route", "--route --json")] == whole
    assert whole[0][1][3].startswith("east 3, south 2, west 3, south 2, ")


@pytest.mark.parametrize("flags", ["--strict", "--json --route", "--connectivity 8 --true-lengths"])
def test_a_pipe_is_answered_dungeon_by_dungeon(flags):
    expected = run(*flags.split(), stdin=SOUND * 2 + b"0 0 0\n").stdout.splitlines()
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    with subprocess.Popen([*COMMAND, *flags.split()], **pipes) as process:
        for line in expected:
            process.stdin.write(SOUND)
            assert process.stdout.readline().rstrip() == line
        process.stdin.write(b"0 0 0\n")
    assert (len(expected), process.returncode) == (2, 0)
