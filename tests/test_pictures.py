"""What --show and to_svg() draw."""

from xml.etree import ElementTree

import numpy as np
import pytest
from support import SAMPLE, as_text, maze, run, scattered, snake

from dungeon_fast import Dungeon, parse_text

SVG = "{http://www.w3.org/2000/svg}"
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


@pytest.mark.parametrize("shape", [(1, 1, 200), (41, 41, 41)])
def test_a_dungeon_too_large_to_show_is_still_answered(shape, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    text = as_text(np.ones(shape, bool), (0, 0, 0), (0, 0, -1))
    note, answer = run("--show", stdin=text).stdout.decode().splitlines()
    assert "too large to draw" in note
    assert answer == f"Escaped in {shape[2] - 1} minute(s)."


def test_the_picture_holds_the_route():
    escaped, trapped = parse_text(SAMPLE)
    picture = ElementTree.fromstring(escaped.to_svg())
    assert picture.findtext(f"{SVG}title") == "3 x 4 x 5: Escaped in 11 minute(s)."
    stretches = [line.get("points") for line in picture.iter(f"{SVG}polyline")]
    assert stretches[:2] == ["0,0 1,0 2,0 3,0 4,0 4,1 4,2 3,2 3,3", "3,3 4,3"]
    assert "polyline" not in trapped.to_svg()
    assert escaped._repr_svg_() == escaped.to_svg()


@pytest.mark.parametrize(
    "make",
    [
        lambda rng: (np.ones((1, 1, 2), bool), (0, 0, 0), (0, 0, 1)),
        lambda rng: (np.ones((4, 4), bool),),
        lambda rng: (np.ones((4, 4), bool), (1, 1), (1, 1)),
        lambda rng: (np.ones((9, 9), bool), ~np.eye(9, dtype=bool), (0, 0)),
        lambda rng: maze(rng, (30, 30, 30)),
        lambda rng: scattered(rng, (64, 32, 32), 0.5),
        lambda rng: snake((1, 256, 256)),
        lambda rng: snake((70, 70, 70)),
        lambda rng: snake((1, 1, 100_000)),
    ],
)
def test_pictures_are_well_formed_and_bounded(make):
    text = Dungeon(*make(np.random.default_rng(6))).to_svg()
    picture = ElementTree.fromstring(text)
    assert len(text) < 1_000_000
    assert int(picture.get("width")) <= 1700
    assert int(picture.get("height")) <= 6000
