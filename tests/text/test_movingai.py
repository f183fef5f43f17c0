"""The readers of the MovingAI benchmarks' files."""

import csv
import io
from pathlib import Path

import numpy as np
import pytest
from running import Trickle

from dungeon_fast import InputError, Terrain, movingai

MAP = "type octile\nheight 2\nwidth 4\nmap\n.G@T\nS.OW\n"
VOXELS = "voxel 4 3 2\n3 0 0\n0 2 1\n"
SCENARIO = "version 1\n0\tmy maps/a.map\t4\t2\t1\t0\t0\t1\t1.41421356\n"
VOXEL_SCENARIO = "version 1\na.3dmap\n0 0 0 2 1 1 2.73205081 1.0\n"
# Ways in which an editor may have saved a file.
SAVED = {
    "plain": str.encode,
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "no last line end": lambda text: text.rstrip().encode(),
    "blank last lines": lambda text: (text + "\n \n\x1a").encode(),
    "spaces": lambda text: text.replace("\t", "  ").replace("\n", " \n").encode(),
    "tabs": lambda text: text.replace(" ", "\t").encode(),
    "UTF-8 mark": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
}


@pytest.mark.parametrize("form", SAVED)
def test_2d_files(form):
    passable = movingai.read_map(io.BytesIO(SAVED[form](MAP)))
    starts, exits, lengths = movingai.read_scenario(io.BytesIO(SAVED[form](SCENARIO)))
    assert passable.dtype == bool
    assert passable.tolist() == [[1, 1, 0, 0], [1, 1, 0, 0]]
    assert (starts.tolist(), exits.tolist()) == ([[0, 1]], [[1, 0]])
    assert Terrain(passable, connectivity=8).escape_times(starts, exits) == pytest.approx(lengths)


@pytest.mark.parametrize("form", SAVED)
def test_voxel_files(form):
    passable = movingai.read_map(io.BytesIO(SAVED[form](VOXELS)))
    starts, exits, lengths = movingai.read_scenario(io.BytesIO(SAVED[form](VOXEL_SCENARIO)))
    assert passable.shape == (2, 3, 4)
    assert np.argwhere(~passable).tolist() == [[0, 0, 3], [1, 2, 0]]
    assert (starts.tolist(), exits.tolist()) == ([[0, 0, 0]], [[1, 1, 2]])
    assert Terrain(passable, connectivity=26).escape_times(starts, exits) == pytest.approx(lengths)


def test_paths_and_text_files():
    Path("a.map").write_text(MAP)
    with open("a.map") as file:
        assert np.array_equal(movingai.read_map(file), movingai.read_map(Path("a.map")))
        assert not file.closed


def test_a_scenario_with_no_pairs():
    assert movingai.read_scenario(io.StringIO("version 1\n")).starts.shape == (0, 2)
    assert movingai.read_scenario(io.StringIO("version 1\na.3dmap\n")).exits.shape == (0, 3)


@pytest.mark.parametrize(
    ("text", "old", "new", "message"),
    [
        (MAP, MAP, "", "line 1: expected 'type octile', 'voxel X Y Z' or 'rev_voxel X Y Z', found"),
        (MAP, "type", "version", "line 1: expected 'type octile'"),
        (MAP, "height 2", "height two", "line 2: expected the height, in whole numbers from 1"),
        (MAP, "height 2", "height 0", "line 2: expected the height"),
        (MAP, "height 2", "height 999999999", "line 3: the map is larger than the limit"),
        (MAP, "height 2", "height 200000000", "line 6: the file ends after 2 of 200000000 rows"),
        (MAP, "height 2", "height 1", "line 6: more rows than the height of 1"),
        (MAP, "width 4\n", "", "line 3: expected 'width', found 'map'"),
        (MAP, "map\n", "", "line 4: expected 'map', found '.G@T'"),
        (MAP, "S.OW", "S.O", "line 6: the row has 3 cells, the width is 4"),
        (MAP, "S.OW", " S.\x1bW", r"line 6, column 4: '\x1b' is not a cell"),
        (MAP, "S.OW", "." * 300_000, "line 6: the row has 300000 cells"),
        (VOXELS, "4 3 2", "4 3", "line 1: expected the sides X Y Z"),
        (VOXELS, "4 3 2", "1025 1024 1024", "line 1: the map is larger than the limit"),
        (VOXELS, "0 2 1", "0 3 1", "line 3: the voxel 0 3 1 is outside"),
        (VOXELS, "0 2 1", "0 -2 1", "line 3: expected a voxel's x y z"),
        (VOXELS, "0 2 1", "0 2", "line 3: expected a voxel's x y z"),
        (SCENARIO, "version 1\n", "", "line 1: expected 'version 1'"),
        (SCENARIO, "\t4\t2\t1", "", "line 2: expected 9 columns"),
        (SCENARIO, "\t2\t1\t", "\t2\t4\t", "line 2: a cell is outside"),
        (SCENARIO, "1.41421356", "1,41", "line 2: expected a length with a decimal point"),
        (SCENARIO, "1.41421356", "nan", "line 2: expected a length"),
        (SCENARIO, "1.41421356", "1.414,2", "line 2: expected a length with a decimal point"),
        (VOXEL_SCENARIO, "0 0 0 ", "", "line 3: expected x y z of start and goal"),
        (VOXEL_SCENARIO, "0 0 0", "0 0 99999999999", "line 3: the map is larger than the limit"),
    ],
    ids=lambda value: ascii(value[:20]),
)
def test_a_bad_file_is_named_by_its_line(text, old, new, message):
    read = movingai.read_map if text in (MAP, VOXELS) else movingai.read_scenario
    with pytest.raises(InputError) as caught:
        read(io.StringIO(text.replace(old, new)))
    assert str(caught.value).startswith(message)


def read_rows(rows, width, letters, form="plain"):
    text = f"type octile\nheight {len(rows)}\nwidth {width}\nmap\n" + "\n".join(rows) + "\n"
    return movingai.read_map(io.BytesIO(SAVED[form](text)), open=letters).tolist()


@pytest.mark.parametrize("form", SAVED)
@pytest.mark.parametrize(
    ("rows", "letters", "expected"),
    [
        ([".W@", "GTx"], ".W", [[1, 1, 0], [0, 0, 0]]),
        (["█·é", "·.█"], "·é", [[0, 1, 1], [1, 0, 0]]),
        (["█.█", ".█."], ".", [[0, 1, 0], [1, 0, 1]]),
        ([" # ", "   ", "# #"], " ", [[1, 0, 1], [1, 1, 1], [0, 1, 0]]),
        ([" . ", "   ", "..."], ".", [[0, 1, 0], [0, 0, 0], [1, 1, 1]]),
    ],
)
def test_open_names_the_open_letters(rows, letters, expected, form):
    assert read_rows(rows, 3, letters, form) == expected


@pytest.mark.parametrize("form", ["plain", "CRLF"])
@pytest.mark.parametrize(("row", "cells"), [("..", 2), (" ...", 4), ("··", 2)])
def test_a_row_must_have_its_width_with_open_too(row, cells, form):
    with pytest.raises(InputError, match=f"line 5: the row has {cells} cells, the width is 3"):
        read_rows([row, "..."], 3, ". ", form)


def test_an_unknown_letter_points_to_open():
    with pytest.raises(InputError, match=r"'x' is not a cell.* open="):
        read_rows([".x."], 3, None)


@pytest.mark.parametrize(
    ("text", "letters", "error", "message"),
    [
        (MAP, "", ValueError, "open must name"),
        (MAP, ".\t", ValueError, "open must name"),
        (MAP, b".", TypeError, "not bytes"),
        (MAP, ["."], TypeError, "not list"),
        (VOXELS, ".", InputError, "line 1: a voxel map has no letters"),
        (MAP.replace("G", "é"), "é", InputError, "line 5, column 2: .* UTF-8"),
    ],
)
def test_a_bad_use_of_open(text, letters, error, message):
    with pytest.raises(error, match=message):
        movingai.read_map(io.BytesIO(text.encode("latin-1")), open=letters)


def test_rev_voxel_lists_the_open_cells():
    passable = movingai.read_map(io.StringIO("rev_" + VOXELS))
    assert passable.shape == (2, 3, 4)
    assert np.argwhere(passable).tolist() == [[0, 0, 3], [1, 2, 0]]


def as_a_spreadsheet_saves(rows, separator, quoting):
    """Every row is padded to one width. Semicolons come with decimal commas."""
    file = io.StringIO()
    writer = csv.writer(file, delimiter=separator, quoting=quoting)
    for row in rows:
        if separator == ";":
            row = [str(cell).replace(".", ",") if type(cell) is float else cell for cell in row]
        writer.writerow(row + [""] * (10 - len(row)))
    return io.StringIO(file.getvalue())


def as_lists(scenario):
    return [array.tolist() for array in scenario]


@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("name", ["a", "my maps/a 2", "a.3dmap", "a,1", 'a;"b"', "1 2 3 4 5 6 é"])
def test_scenarios_from_a_spreadsheet(name, separator, quoting):
    pair = [0, f"{name}.map", 4, 2, 1, 0, 0, 1, 1.414]
    flat = as_a_spreadsheet_saves([["version 1"], pair, [], pair], separator, quoting)
    assert as_lists(movingai.read_scenario(flat)) == [[[0, 1]] * 2, [[1, 0]] * 2, [1.414] * 2]

    rows = [["version", 1], [], [f"{name}.3dmap"], [0, 0, 3, 2, 1, 1, 2.732, 1.5]]
    voxels = as_a_spreadsheet_saves(rows, separator, quoting)
    assert as_lists(movingai.read_scenario(voxels)) == [[[3, 0, 0]], [[1, 1, 2]], [2.732]]


@pytest.mark.parametrize(
    "pair",
    [
        "0 a.3dmap 4 2 1 0 0 1 1.5",
        "0,a,b.map,4,2,1,0,0,1,1.5",
        "0, a b.map, 4, 2, 1, 0, 0, 1, 1.5",
        "0;a.map;4;2;1;0;0;1;1.5",
        "0 a.map 4 2 1 0 0 1 1.5,,,",
    ],
)
def test_a_first_pair_is_not_taken_for_a_name(pair):
    scenario = movingai.read_scenario(io.StringIO(f"version 1\n{pair}\n"))
    assert as_lists(scenario) == [[[0, 1]], [[1, 0]], [1.5]]


@pytest.mark.parametrize("name", ["a", "my map", "10-10-10", "3 rooms.3DMAP", "a.3dmap.zip"])
def test_the_names_of_voxel_maps(name):
    scenario = movingai.read_scenario(io.StringIO(VOXEL_SCENARIO.replace("a.3dmap", name)))
    assert scenario.exits.tolist() == [[1, 1, 2]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("0\ta.map\t49\t49\t30\t11\t20\t5\t13\t2", "line 2: expected 9 columns, found 10"),
        ("0,a.map,4", "line 2: expected 9 columns"),
        ("0.0,a.map,4.0,2.0,1.0,0.0,0.0,1.0,1.5", "line 2: .* whole"),
        ("0|a.map|4|2|1|0|0|1|1.5", "line 2: expected 9 columns"),
        ("0,a.3dmap,4,2,x,0,0,1,1.5", "line 2: .* whole"),
        ("0,a.map,4,4,1,0,0,1,1,41", "line 2: expected 9 columns, found 10"),
        ('0,a.map,4,2,1,0,0,1,"1,414"', "line 2: expected a length with a decimal point"),
        ("0;a.map;4;2;1;0;0;1;141.421.356", "line 2: expected a length"),
        ("0,0,0,2,1,1,2.7,1.0", "line 2: expected 9 columns"),
        ("a.3dmap\n0,0,0,2,1,1,,1.0", "line 3: expected a length"),
        ("bucket,map\n0,a.map,4,2,1,0,0,1,1.5", "line 3: .* voxel map"),
    ],
)
def test_a_pair_that_cannot_be_read_is_never_dropped(text, message):
    with pytest.raises(InputError, match=message):
        movingai.read_scenario(io.StringIO(f"version 1\n{text}\n"))


def test_a_scenario_for_several_maps_is_refused():
    elsewhere = SCENARIO + "0 other/folder/a.map 4 2 0 0 1 1 1.41\n"
    assert len(movingai.read_scenario(io.StringIO(elsewhere)).starts) == 2
    with pytest.raises(InputError, match=r"line 4: .*'b\.map'.*'a\.map'.*one file for each map"):
        movingai.read_scenario(io.StringIO(elsewhere + "0 b.map 4 2 0 0 1 1 1.41\n"))


def test_a_nul_does_not_cut_a_scenario_short():
    text = b"version 1\0\n" + b"0 a.map 4 2 1 0 0 1 1.41\n" * 3
    with pytest.raises(InputError, match="line 1: there is a NUL"):
        movingai.read_scenario(Trickle(text, lambda: 7))
