"""The command on drawings, saved arrays, maps and scenarios, and its flags for ends and moves."""

import json
import os
import shutil
import threading
from itertools import pairwise
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import oracle
import pytest
from grids import as_text, scattered
from running import ROOT, SAMPLE, SAMPLE_OUTPUT, needs_posix, run

DRAWING = "+--+\nS  |\n|+ .E\n+-\n"
CELLS = [[0, 0, 0, 0, 0], [1, 1, 1, 0, 0], [0, 0, 1, 1, 1], [0, 0, 0, 0, 0]]
SCENARIO = "version 1\n0 yard.map 6 4 0 0 5 3 7.41\n"


@pytest.fixture(autouse=True)
def files(away_from_the_checkout):
    for name in ("sample.in", "yard.map", "yard.map.scen"):
        shutil.copy(ROOT / "examples" / name, name)
    Path("drawing.txt").write_text(DRAWING)
    np.save("cells.npy", CELLS)


def output(*arguments, **options):
    done = run(*arguments, **options)
    assert (done.returncode, done.stderr) == (0, b"")
    return done.stdout.decode()


def records(*arguments):
    return [json.loads(line) for line in output(*arguments, "--json").splitlines()]


def test_a_drawing_has_its_own_ends_unless_flags_replace_them():
    assert output("--open", " .", stdin=DRAWING.encode()) == "Escaped in 5 minute(s).\n"
    drawing = "drawing.txt", "--open", " ."
    assert records(*drawing, "--start", "1,2", "--route") == [
        {
            "file": "drawing.txt",
            "dungeon": 1,
            "shape": [4, 5],
            "minutes": 3,
            "route": [[1, 2], [2, 2], [2, 3], [2, 4]],
        }
    ]
    assert records(*drawing, "--exit", "2,3", "--exit", "1,2")[0]["minutes"] == 2
    assert output("drawing.txt", "--open", ".") == "Trapped!\n"


def test_diagonals_are_named_and_drawn():
    flags = "--open=.", "--connectivity=26", "--route", "--show"
    drawing = b"S..#\n#...\n##..\n###.\n\n####\n####\n####\n##E#\n"
    assert output(*flags, "--cut-corners", stdin=drawing).splitlines() == [
        "level 0   level 1",
        "S . . #   # # # #",
        "# \\ . .   # # # #",
        "# # D .   # # # #",
        "# # # .   # # E #",
        "",
        "/\\ diagonal   D down",
        "Escaped in 3 minute(s).",
        "south-east 2, down-south 1",
    ]
    narrow = output("--open=.", "--connectivity=8", "--route", stdin=b".S\nE.\n")
    assert narrow.endswith("south-west 1\n")


def test_a_route_keeps_straight():
    printed = output("--open=.", "--connectivity=8", "--route", stdin=b".....\nS...E\n")
    assert printed.endswith("\neast 4\n")


@pytest.mark.parametrize("lengths", [[], ["--true-lengths"]])
@pytest.mark.parametrize("corners", [[], ["--cut-corners"]])
def test_the_moves_of_dungeon_text(corners, lengths):
    rng = np.random.default_rng(4)
    dungeons = [scattered(rng, rng.integers(2, 6, 3), 0.45) for _ in range(30)]
    Path("many.in").write_bytes(b"".join(as_text(*dungeon) for dungeon in dungeons))
    found = records("many.in", "--connectivity=18", "--route", *corners, *lengths)
    for (mask, start, exit), record in zip(dungeons, found, strict=True):
        world = oracle.World(mask, 18, bool(corners), spacing=(1, 1, 1) if lengths else None)
        minutes = world.field([start])[exit]
        if minutes == np.inf:
            assert (record["minutes"], record["route"]) == (None, None)
            continue
        route = list(map(tuple, record["route"]))
        assert (route[0], route[-1]) == (start, exit)
        assert record["minutes"] == pytest.approx(minutes)
        assert sum(world.time(*move) for move in pairwise(route)) == pytest.approx(minutes)


def test_one_level_of_dungeon_text_counts_as_flat():
    flags = "--connectivity=8", "--true-lengths", "--start=1,0"
    assert output(*flags, stdin=b"1 2 2\nSE\n..\n") == "Escaped in 1.414213562 minute(s).\n"


@pytest.mark.parametrize("form", [np.array, np.asfortranarray, np.float32, np.bool_])
def test_a_saved_array(form):
    with open("CELLS.NPY", "wb") as file:
        np.save(file, form(CELLS))
    assert output("CELLS.NPY", "--start=1,0", "--exit=2,4") == "Escaped in 5 minute(s).\n"


def test_a_map_with_other_open_letters():
    ends = "--start=2,2", "--exit=2,4"
    assert records("yard.map", *ends)[0]["minutes"] == 4
    assert records("yard.map", *ends, "--open=.T")[0]["minutes"] == 2


@pytest.mark.parametrize("flags", [[], ["--route", "--svg", "out"]])
def test_a_scenario_gives_the_published_lengths(flags):
    found = records("yard.map", "--scenario", "yard.map.scen", *flags)
    assert [record["dungeon"] for record in found] == [1, 2]
    assert [record["minutes"] for record in found] == pytest.approx([7.41421356, 4])
    if flags:
        assert (found[0]["route"][0], found[0]["route"][-1]) == ([0, 0], [3, 5])
        picture = ElementTree.parse("out/1-yard-0002.svg")
        assert "Escaped in 4 minute(s)." in "".join(picture.getroot().itertext())


def test_a_scenario_in_3d():
    Path("a.3dmap").write_text("voxel 3 2 2\n2 0 0\n")
    Path("a.3dscen").write_text("version 1\na.3dmap\n0 0 0 2 1 1 2.73205081 1\n")
    assert output("a.3dmap", "--scenario=a.3dscen") == "Escaped in 2.732050808 minute(s).\n"


@pytest.mark.parametrize(
    ("pair", "cause"),
    [
        ("6 4 1 1 0 0", "start 1 1 is in rock"),
        ("4 6 0 0 0 5", "is outside"),
    ],
)
def test_the_pairs_before_a_bad_one_are_answered(pair, cause):
    Path("bad.scen").write_text(f"{SCENARIO}0 yard.map {pair} 1\n")
    done = run("yard.map", "--scenario=bad.scen")
    assert (done.returncode, done.stdout) == (1, b"Escaped in 7.414213562 minute(s).\n")
    assert done.stderr.decode().startswith("yard.map: in pair 2 of bad.scen, ")
    assert cause in done.stderr.decode()


FAULTS = [
    ("cells.npy", "give --start ROW,COLUMN"),
    ("cells.npy --start=1,0", "give --exit ROW,COLUMN"),
    ("cells.npy --start=0,0 --exit=1,0", "--start 0,0 is in rock"),
    ("cells.npy --start=1,0 --exit=-1,0", "--exit -1,0 is outside the shape (4, 5)"),
    ("cells.npy --start=0,1,0", "give ROW,COLUMN"),
    ("cells.npy --start=1,0 --exit=1,1 --connectivity=26", "give 4 or 8"),
    ("cells.npy --open=.", "numbers and ranges"),
    ("drawing.txt --open=. --start=0,0", "its letter is '+'; if that is floor too, give --open=.+"),
    ("yard.map --costs", "--costs does not apply"),
    ("sample.in --crop", "--crop does not apply"),
    ("cells.npy --strict", "--strict does not apply"),
    ("objects.npy", "never loaded"),
    ("cut.npy", "not a whole .npy"),
    ("fractions.npy", "name the open values with --open"),
    ("missing.png --open=.", "light or dark"),
    ("yard.map --open=.\x07", "takes letters"),
    ("drawing.txt --open=dark", "is for images"),
    ("sample.in --connectivity=8", "dungeon 1: --connectivity 8"),
    ("sample.in --cut-corners", "add --connectivity"),
    ("sample.in --scenario=yard.map.scen", "--scenario is for a .map"),
    ("yard.map --scenario=yard.map.scen --start=0,0", "leave out --start"),
    ("yard.map --scenario=yard.map.scen --cut-corners", "leave out --cut-corners"),
    ("solid.3dmap --scenario=yard.map.scen", "the map is 3D"),
]


@pytest.mark.parametrize(("arguments", "cause"), FAULTS)
def test_a_fault_is_one_line_that_names_the_file(arguments, cause):
    np.save("objects.npy", np.array(CELLS, object))
    np.save("fractions.npy", np.add(CELLS, 0.5))
    Path("cut.npy").write_bytes(Path("cells.npy").read_bytes()[:-1])
    Path("solid.3dmap").write_text("voxel 2 2 2\n")
    done = run(*arguments.split())
    (line,) = done.stderr.decode().splitlines()
    assert (done.returncode, done.stdout) == (1, b"")
    assert line.startswith(arguments.split()[0] + ": ")
    assert cause in line


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("\r\n  TYPE octile\nheight 1\nwidth 3\nmap\n...\n", "utf-8-sig"),
        ("height\t1\nwidth 3\nmap\n...\n", "utf-16"),
        ("width 3\nheight 1\nmap\n...\n", "ascii"),
        ("voxel 3 1 1\n", "utf-32"),
        ("rev_voxel 3 1 1\n0 0 0\n1 0 0\n2 0 0\n", "ascii"),
    ],
)
def test_every_header_makes_a_map(text, encoding):
    Path("row.map").write_bytes(text.encode(encoding))
    row = "0,0" if "voxel" in text else "0"
    assert records("row.map", f"--start={row},0", f"--exit={row},2")[0]["minutes"] == 2


def test_a_voxel_map_has_no_letters():
    Path("solid.3dmap").write_text("voxel 2 2 2\n")
    assert run("solid.3dmap", "--open=.").stderr.startswith(b"solid.3dmap:1: a voxel map has no")


@pytest.mark.parametrize(("name", "start"), [("missing.scen", ": "), ("sample.in", ":1: ")])
def test_a_bad_scenario_is_named(name, start):
    done = run("yard.map", "--scenario", name)
    assert done.returncode == 1
    assert done.stderr.decode().startswith(name + start)


@pytest.mark.parametrize(
    ("pair", "cause"), [("b.map 6 4", "one file for each map"), ("yard.map 9 8", "the width 9")]
)
def test_a_pair_for_another_map_is_refused(pair, cause):
    Path("two.scen").write_text(f"{SCENARIO}0 {pair} 0 0 5 3 7.41\n")
    done = run("yard.map", "--scenario=two.scen")
    assert (done.returncode, done.stdout) == (1, b"")
    assert done.stderr.decode().startswith("two.scen:3: ")
    assert cause in done.stderr.decode()


@pytest.mark.parametrize("name", ["level.map", "LEVEL.3DMAP", "level.csv", "level.npz"])
def test_dungeon_text_under_another_suffix_is_sent_to_standard_input(name):
    Path(name).write_bytes(SAMPLE)
    done = run(name)
    assert (done.returncode, done.stdout) == (1, b"")
    assert b"give it on standard input" in done.stderr
    assert output(stdin=SAMPLE) == SAMPLE_OUTPUT.decode()


def test_a_file_of_an_unknown_kind_is_told_how_it_was_read():
    Path("robot.yaml").write_text("image: robot.pgm\nresolution: 0.05\n")
    error = run("robot.yaml").stderr.decode()
    assert "it was read as dungeon text" in error
    assert all(suffix in error for suffix in (".pgm", ".npy", ".csv", ".map", ".asc"))


@needs_posix
def test_an_image_from_a_fifo():
    os.mkfifo("pipe.pgm")
    write = Path("pipe.pgm").write_bytes
    threading.Thread(target=write, args=[b"P2 3 2 9  9 0 9  9 9 9\n"], daemon=True).start()
    assert output("pipe.pgm", "--start=0,0", "--exit=0,2") == "Escaped in 4 minute(s).\n"
