"""The command's flags, the kinds of input, and which flags apply to each. See docs/cli.md."""

from __future__ import annotations

import argparse
import re
import sys
from glob import glob
from math import inf
from typing import NoReturn

from .. import InputError
from .streams import printable

Cell = tuple[int, ...]
Range = tuple[float, float]  # its lowest and its highest value

# Written by hand, since argparse's own layout would not fit a screen of 24 lines.
HELP = """\
usage: dungeon-fast [FILE ...] [options]     No FILE, or -, is standard input
Find the quickest way through a maze. By its suffix, a FILE is an image, .asc,
.npy, .csv, .tsv, .map, .3dmap or else dungeon text.
  --start CELL, --exit CELL  [LEVEL,]ROW,COLUMN from 0; each may be repeated
  --open WHAT       open values, such as 0,13..17,206..; light or dark; letters
  --costs           take each open cell's value as its cost
  --crop, --no-crop  keep the route out of the margin round a maze, or not
  --labels WHICH    a table's labels: none, row, column or both
  --connectivity N  neighbours of a cell: 4 or 8; in 3D 6, 18 or 26
  --cut-corners     let a diagonal pass the corner of rock
  --true-lengths, --spacing A,B[,C]  count a move by its length; a cell's sides
  --scenario FILE   answer the pairs of a MovingAI scenario
  --route           also print the moves, or with --json the cells
  --json            print one JSON object for each maze
  --show, --svg DIR  draw each maze above its answer, or as a picture in DIR
  --strict          accept only the exact form of UVa 532's dungeon text
  --threads N       use N threads (default 0: every CPU)
  --version, -h, --help  print the version and the backend, or this help
example:
  printf '1 2 2\\nS.\\n#E\\n\\n0 0 0\\n' | dungeon-fast --route
  Escaped in 2 minute(s).
  east 1, south 1
exit status: 0 done, 1 bad input or a failed read or write, 2 bad usage
"""
_NUMBER = r"[-+]?(?:\d+(?:\.\d+)?|\.\d+)(?:[eE][-+]?\d+)?"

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


class Options(argparse.Namespace):
    files: list[str]  # never empty; "-" is standard input
    start: list[Cell]
    exit: list[Cell]
    open: str | None
    costs: bool
    crop: bool | None
    labels: str | None
    connectivity: int | None
    cut_corners: bool
    true_lengths: bool  # also set by --spacing
    spacing: tuple[float, ...] | None
    scenario: str | None
    route: bool
    json: bool
    show: bool
    svg: str | None
    strict: bool
    threads: int

    def ranges(self) -> list[Range] | None:
        """The values that --open lists, if it is such a list."""
        return None if self.open is None else parse_ranges(self.open)

    def asks_for_numbers(self) -> bool:
        """Whether the flags make sense only for numbers. A lone digit may be a letter too."""
        return self.costs or (self.ranges() is not None and ".." in str(self.open))

    def wants_pictures(self) -> bool:
        return self.show or self.svg is not None


def parse_ranges(text: str) -> list[Range] | None:
    """The items of a list such as `-1,13..17,206..`, or None if the text is no such list."""
    ranges: list[Range] = []
    for item in map(str.strip, text.split(",")):
        if re.fullmatch(_NUMBER, item):
            ranges.append((_as_number(item), _as_number(item)))
        elif item != ".." and (match := re.fullmatch(rf"({_NUMBER})?\.\.({_NUMBER})?", item)):
            low, high = match.groups()
            ranges.append((_as_number(low) if low else -inf, _as_number(high) if high else inf))
        else:
            return None
    return ranges


def _as_number(text: str) -> float:
    """An int if it can be one, since a float would round a large label."""
    return int(text) if re.fullmatch(r"[-+]?\d{1,20}", text) else float(text)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        super().error(printable(message))  # it may quote an argument with control characters


def _thread_count(text: str) -> int:
    if not (text.isascii() and text.isdigit()):
        raise argparse.ArgumentTypeError(f"expected a number, 0 or more, not {text!r}")
    return int(text)


def _cell(text: str) -> Cell:
    try:
        return tuple(map(int, text.strip("()[]").split(",")))
    except ValueError:
        form = "ROW,COLUMN or LEVEL,ROW,COLUMN"
        raise argparse.ArgumentTypeError(f"expected {form}, not {text!r}") from None


def _spacing(text: str) -> tuple[float, ...]:
    sides = text.split(",")
    if not all(re.fullmatch(_NUMBER, side.strip()) and 0 < float(side) < inf for side in sides):
        raise argparse.ArgumentTypeError(f"expected A,B or A,B,C, all above 0, not {text!r}")
    return tuple(map(float, sides))


def make_parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="dungeon-fast",
        usage="%(prog)s [FILE ...] [options]",
        add_help=False,  # argparse would ignore a failed write
        allow_abbrev=False,  # an abbreviation would break when a flag is added
    )
    add = parser.add_argument
    add("files", nargs="*")
    add("--start", type=_cell, action="append", default=[])
    add("--exit", type=_cell, action="append", default=[])
    add("--crop", action=argparse.BooleanOptionalAction)
    add("--labels", choices=("none", "row", "column", "both"))
    add("--connectivity", type=int, choices=(4, 8, 6, 18, 26))
    add("--spacing", type=_spacing)
    add("--threads", type=_thread_count, default=0)
    for flag in ("--open", "--scenario", "--svg"):
        add(flag)
    for flag in ("--costs", "--cut-corners", "--true-lengths", "--route", "--json", "--show"):
        add(flag, action="store_true")
    add("--strict", action="store_true")
    add("--version", action="store_true")
    add("-h", "--help", action="store_true")
    return parser


def parse_options(arguments: list[str]) -> Options:
    """Exits with status 2 on bad usage."""
    parser = make_parser()
    # All that follows "--" is a file name. parse_intermixed_args() gets this wrong in some
    # versions of Python, so it is given only what comes before.
    end = arguments.index("--") if "--" in arguments else len(arguments)
    options = parser.parse_intermixed_args(_with_negatives_joined(arguments[:end]), Options())
    for name, value in vars(options).items():
        flag = f"--{name}"
        if f"{flag}=--" in arguments[:end]:  # which argparse turns into [] before Python 3.13
            if name not in ("open", "scenario", "svg"):
                parser.error(f"{flag} cannot be '--'")
            setattr(options, name, "--")
        if value == "":
            parser.error(f"{flag} needs {'a directory' if name == 'svg' else 'a value'}")
    if options.json and options.show:
        parser.error("--show and --json cannot be combined: both need standard output")
    options.true_lengths |= options.spacing is not None
    names = [*options.files, *arguments[end + 1 :]] or ["-"]
    options.files = [file for name in names for file in _expanded(name)]
    return options


def _with_negatives_joined(arguments: list[str]) -> list[str]:
    """argparse would take the values in `--open -1,2..` for a flag."""
    joined: list[str] = []
    for argument in arguments:
        if joined[-1:] == ["--open"] and re.match(r"-\.*\d", argument):
            joined[-1] += f"={argument}"
        else:
            joined.append(argument)
    return joined


def _expanded(name: str) -> list[str]:
    """Windows's shells leave wildcards to the program. A name there can hold `[`, but no `*`."""
    matches = glob(name.replace("[", "[[]")) if sys.platform == "win32" else []
    return sorted(matches) or [name]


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
            is_table = (flag, kind) == ("--labels", DUNGEON_TEXT)
            cure = "for a table, add --costs or --open 1.." if is_table else "leave it out"
            raise InputError(f"{flag} does not apply to {kind}; {cure}")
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
