"""What --show and to_svg() draw."""

import base64
import struct
import zlib
from xml.etree import ElementTree

import numpy as np
import pytest
from grids import as_text, maze, scattered, snake
from running import SAMPLE, run

from dungeon_fast import Dungeon, Terrain, parse_text

SVG = "{http://www.w3.org/2000/svg}"
XLINK = "{http://www.w3.org/1999/xlink}"
PNG_SIGNATURE = b"\x89PNG\r\n\x1a\n"
SHOWN = """\
level 0     level 1     level 2
S > > > v   # # # # #   # # # # #
. # # # v   # # # # #   # # # # #
. # # v <   # # . # #   # . # # #
# # # D #   # # . o D   # # # # E

^v<> route   D down   o arrives
Escaped in 11 minute(s).

level 0
S # #
# E #
# # #

Trapped!
"""


@pytest.mark.usefixtures("backend")
def test_show_in_an_ascii_locale(monkeypatch):
    for name, value in {"LC_ALL": "C", "PYTHONIOENCODING": "ascii", "COLUMNS": "80"}.items():
        monkeypatch.setenv(name, value)
    assert run("--show", stdin=SAMPLE).stdout.decode("ascii") == SHOWN


@pytest.mark.usefixtures("backend")
def test_show_marks_what_a_trapped_start_reaches():
    lines = run("--show", stdin=b"2 1 5\nS.#.E\n\n#.#..\n").stdout.decode().splitlines()
    assert lines[1:] == ["S * # . E   # * # . .", "", "* reachable", "Trapped!"]


@pytest.mark.parametrize(
    ("shape", "notice"),
    [
        ((1, 1, 200), "(1 x 1 x 200 is too large to draw in 80 columns)"),
        ((41, 41, 41), "(41 x 41 x 41 is too large to draw)"),
    ],
)
def test_a_dungeon_too_large_to_show_is_still_answered(shape, notice, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    text = as_text(np.ones(shape, bool), (0, 0, 0), (0, 0, -1))
    lines = run("--show", stdin=text).stdout.decode().splitlines()
    assert lines == [notice, f"Escaped in {shape[2] - 1} minute(s)."]


def test_the_picture_holds_the_route():
    escaped, trapped = parse_text(SAMPLE)
    picture = ElementTree.fromstring(escaped.to_svg())
    assert picture.findtext(f"{SVG}title") == "3 x 4 x 5: Escaped in 11 minute(s)."
    stretches = [line.get("points") for line in picture.iter(f"{SVG}polyline")]
    assert stretches[:2] == ["0,0 1,0 2,0 3,0 4,0 4,1 4,2 3,2 3,3", "3,3 4,3"]
    assert "polyline" not in trapped.to_svg()
    assert escaped._repr_svg_() == escaped.to_svg()


RNG = np.random.default_rng(6)


def always_changing_level():
    passable = np.zeros((2, 127, 255), bool)
    passable[0, ::2] = np.arange(255) % 4 != 3
    passable[1, ::2] = np.arange(255) % 4 != 1
    passable[0, 1::4, -1] = passable[0, 3::4, 0] = True
    return Dungeon(passable, (0, 0, 0), (0, 126, 0))


PICTURES = {
    "a route in thousands of parts": always_changing_level,
    "two cells": lambda: Dungeon(np.ones((1, 1, 2), bool), (0, 0, 0), (0, 0, 1)),
    "no start": lambda: Dungeon(np.ones((4, 4), bool)),
    "start on the exit": lambda: Dungeon(np.ones((4, 4), bool), (1, 1), (1, 1)),
    "many starts": lambda: Dungeon(np.ones((9, 9), bool), ~np.eye(9, dtype=bool), (0, 0)),
    "maze": lambda: Dungeon(*maze(RNG, (30, 30, 30))),
    "most levels": lambda: Dungeon(*scattered(RNG, (64, 32, 32), 0.5)),
    "widest": lambda: Dungeon(*snake((1, 256, 256))),
    "up and down": lambda: Dungeon(snake((32, 32, 64))[0].T, (0, 0, 0), (0, 0, 30)),
    "large snake": lambda: Dungeon(*snake((70, 70, 70))),
    "line": lambda: Dungeon(*snake((1, 1, 100_000))),
    "large noise": lambda: Dungeon(RNG.random((1536, 1536)) > 0.5),
    "solid volume": lambda: Dungeon(np.zeros((70, 70, 70), bool)),
    "small terrain": lambda: Terrain(RNG.random((4, 99, 99)) > 0.5, costs=RNG.random((4, 99, 99))),
    "large terrain": lambda: Terrain(
        RNG.random((3, 768, 768)) > 0.5, costs=np.exp(RNG.random((3, 768, 768)))
    ),
    "trapped terrain": lambda: Terrain([[1, 1, 0, 1]], (0, 0), (0, 3), costs=[[1, 2, 3, 4]]),
}


@pytest.mark.parametrize("name", PICTURES)
def test_pictures_are_well_formed_and_bounded(name):
    text = PICTURES[name]().to_svg()
    picture = ElementTree.fromstring(text)
    assert picture.find(f"{SVG}g") is not None  # a blank picture would meet every bound
    assert len(text) < 1_000_000
    assert int(picture.get("width")) <= 1700
    assert int(picture.get("height")) <= 6000


@pytest.mark.parametrize(
    ("shape", "costs", "images"),
    [((1, 3, 4), None, 0), ((1, 300, 400), None, 1), ((2, 1, 2), [[[1, 2]], [[3, 4]]], 2)],
)
def test_images_are_linked_once_and_as_svg_1_1_needs(shape, costs, images):
    passable = np.ones(shape, bool)
    grid = Dungeon(passable) if costs is None else Terrain(passable, costs=costs)
    text = grid.to_svg()
    found = ElementTree.fromstring(text).iter(f"{SVG}image")
    assert [f"{XLINK}href" in image.attrib for image in found] == [True] * images
    assert text.count("data:image/png") == images
    assert ("xmlns:xlink" in text) == (images > 0)


def brightness(grid):
    """The sum of red, green and blue for each pixel of the picture's one PNG."""
    (image,) = ElementTree.fromstring(grid.to_svg()).iter(f"{SVG}image")
    png = base64.b64decode(image.get(f"{XLINK}href").removeprefix("data:image/png;base64,"))
    assert png.startswith(PNG_SIGNATURE)
    rest = png.removeprefix(PNG_SIGNATURE)
    chunks = {}
    while rest:
        size, kind = struct.unpack_from(">I4s", rest)
        data, checksum = struct.unpack_from(f">{size}sI", rest, offset=8)
        assert checksum == zlib.crc32(kind + data)
        chunks[kind] = data
        rest = rest[12 + size :]
    width, height = struct.unpack_from(">II", chunks[b"IHDR"])
    rows = np.frombuffer(zlib.decompress(chunks[b"IDAT"]), np.uint8).reshape(height, width + 1)
    pixels = rows[:, 1:]  # each row begins with the number of its filter
    palette = np.frombuffer(chunks[b"PLTE"], np.uint8).reshape(-1, 3)
    return palette.sum(axis=1)[pixels]


def test_a_large_map_shows_its_rock():
    mask = RNG.random((300, 400)) > 0.5
    assert np.array_equal(brightness(Dungeon(mask)) > 500, mask)


def test_a_large_volume_is_darker_where_more_is_rock():
    level, _, column = np.indices((20, 300, 21))
    steps = np.diff(brightness(Dungeon(level < column)).astype(int), axis=1)
    assert steps.min() >= 0
    assert (steps[0] > 0).sum() >= 10


def test_dearer_ground_is_darker():
    terrain = Terrain(np.ones((1, 4), bool), (0, 0), (0, 3), costs=[[1, 2, 4, 8.5]])
    first, second, third, fourth = brightness(terrain)[0]
    assert first > second > third > fourth
    assert "Escaped in 14.5 minute(s)." in terrain.to_svg()


def test_a_diagonal_is_drawn_as_one():
    picture = Dungeon(np.ones((3, 3), bool), (0, 0), (2, 2), connectivity=8).to_svg()
    assert 'points="0,0 1,1 2,2"' in picture


def test_prefer_straight_draws_the_straight_route():
    arguments = np.ones((3, 3), bool), (1, 0), (1, 2)
    assert 'points="0,1 1,0 2,1"' in Dungeon(*arguments, connectivity=8).to_svg()
    straight = Dungeon(*arguments, connectivity=8, prefer_straight=True)
    assert 'points="0,1 1,1 2,1"' in straight.to_svg()


def test_free_ground_is_the_lightest():
    terrain = Terrain(np.ones((1, 4), bool), (0, 0), (0, 3), costs=[[1, 0, 0, 8]])
    cheap, free, also_free, dear = brightness(terrain)[0]
    assert free == also_free > cheap > dear
    picture = terrain.to_svg()
    assert "Escaped in 8 minute(s)." in picture
    assert ">cost 0<" in picture
    assert 'points="0,0 1,0 2,0 3,0"' in picture


@pytest.mark.parametrize("side", [3, 300])
def test_ground_that_is_all_free_is_drawn_as_floor(side):
    passable = np.ones((side, side), bool)
    free = Terrain(passable, (0, 0), (2, 2), costs=np.zeros(passable.shape))
    assert "Escaped in 0 minute(s)." in free.to_svg()
    assert brightness(free).min() > 700


def test_the_styles_suit_cairosvg():
    """It draws nothing with `height:auto`, and blurs an image unless the last hint is SVG 1.1's."""
    root = ElementTree.fromstring(Dungeon(np.ones((300, 300), bool)).to_svg())
    (image,) = root.iter("{http://www.w3.org/2000/svg}image")
    assert "height" not in root.get("style")
    assert image.get("style").endswith("image-rendering:optimizeSpeed")
