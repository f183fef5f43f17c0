"""The readers of the MovingAI benchmarks' files."""

import io
from pathlib import Path

import numpy as np
import pytest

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
        (MAP, MAP, "", "expected 'type octile', 'voxel X Y Z' or 'rev_voxel X Y Z', found the end"),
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
        (MAP, "S.OW", "." * 300_000, "line 6: the line is longer than"),
        (VOXELS, "4 3 2", "4 3", "line 1: expected the sides X Y Z"),
        (VOXELS, "4 3 2", "1025 1024 1024", "line 1: the map is larger than the limit"),
        (VOXELS, "0 2 1", "0 3 1", "line 3: the voxel 0 3 1 is outside 4 3 2"),
        (VOXELS, "0 2 1", "0 -2 1", "line 3: expected a voxel's x y z"),
        (VOXELS, "0 2 1", "0 2", "line 3: expected a voxel's x y z"),
        (SCENARIO, "version 1\n", "", "line 1: expected 'version 1'"),
        (SCENARIO, "\t4\t2\t1", "", "line 2: expected 9 columns"),
        (SCENARIO, "\t2\t1\t", "\t2\t4\t", "line 2: a cell is outside the width of 4"),
        (SCENARIO, "1.41421356", "1,41", "line 2: expected a length with a decimal point"),
        (SCENARIO, "1.41421356", "nan", "line 2: expected a length"),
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
