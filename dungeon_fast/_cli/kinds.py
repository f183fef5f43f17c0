"""The kinds of input, which the suffix picks, and the flags that apply to each."""

from __future__ import annotations

from .. import InputError
from .options import Options

DUNGEON_TEXT = "dungeon text"
DRAWING = "a drawing"
IMAGE = "an image"
ASCII_GRID = "an ESRI grid"
ARRAY = "a saved array"
TABLE = "a table"
MAP = "a MovingAI map"

_IMAGE_SUFFIXES = ".bmp .gif .jpeg .jpg .pbm .pgm .png .pnm .ppm .tif .tiff .webp"
BY_SUFFIX = dict.fromkeys(_IMAGE_SUFFIXES.split(), IMAGE)
BY_SUFFIX |= {".asc": ASCII_GRID, ".npy": ARRAY, ".csv": TABLE, ".tsv": TABLE}
BY_SUFFIX |= {".map": MAP, ".3dmap": MAP}
_SHADES = "light", "dark"
USE_STDIN = "if it is dungeon text, give it on standard input"


def kind_of(suffix: str, options: Options) -> str:
    if suffix == ".npz":
        raise InputError(f"a .npz may hold many arrays; save the one as .npy; {USE_STDIN}")
    if suffix in BY_SUFFIX:
        return BY_SUFFIX[suffix]
    if options.asks_for_numbers():
        return TABLE
    return DUNGEON_TEXT if options.open is None else DRAWING


def check_flags(kind: str, options: Options) -> None:
    """Refuse a flag that does not apply to this kind of input, or contradicts another."""
    misfits = {
        "--costs": options.costs and kind == MAP,
        "--crop": options.crop and kind == DUNGEON_TEXT,
        "--labels": options.labels and kind not in (TABLE, DRAWING),
        "--strict": options.strict and kind != DUNGEON_TEXT,
    }
    for flag, is_misfit in misfits.items():
        if is_misfit:
            raise InputError(f"{flag} does not apply to {kind}; leave it out")
    if options.open is not None:
        _check_open(kind, options.open, options)
    if options.scenario is None:
        if options.cut_corners and options.connectivity is None:
            raise InputError("--cut-corners is for diagonals; add --connectivity 8, 18 or 26")
        return
    if kind != MAP:
        raise InputError(f"--scenario is for a .map or a .3dmap, not for {kind}")
    for name in ("start", "exit", "connectivity", "cut_corners", "spacing", "crop"):
        if getattr(options, name):
            flag = "--" + name.replace("_", "-")
            raise InputError(f"--scenario has its own ends and moves; leave out {flag}")


def _check_open(kind: str, value: str, options: Options) -> None:
    if value in _SHADES and kind != IMAGE:
        raise InputError(f"--open {value} is for images; for {kind}, name the values or letters")
    ranges = options.ranges()
    takes_letters = kind in (DRAWING, MAP) or (kind == TABLE and not options.costs)
    if takes_letters and not value.isprintable():
        raise InputError(f"--open takes letters and the plain space, not {value!r}")
    if not takes_letters and ranges is None and value not in _SHADES:
        shades = "light or dark, or " if kind == IMAGE else ""
        form = "numbers and ranges such as 0,13..17,206.."
        raise InputError(f"for {kind}, --open is {shades}{form}, not {value!r}")
    for low, high in ranges or ():
        if low > high:
            raise InputError(
                f"in --open, the range {low}..{high} is empty; put the lower end first"
            )
