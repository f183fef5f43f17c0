"""Parses the command's arguments.

argparse is used only if there are flags. It would take a run on the sample from 22 ms to 31. Bare
Python takes 10, and the target in bench/races/text.py is at most three times that.
"""

from __future__ import annotations

import sys

from .streams import printable

TYPE_CHECKING = False  # to import typing for this would slow the start
if TYPE_CHECKING:
    from argparse import ArgumentParser
    from collections.abc import Sequence
    from typing import NoReturn

    from .._cells import Cell

# Written by hand, since argparse's own layout would not fit a screen of 24 lines.
HELP = """\
usage: dungeon-fast [FILE ...] [options]
Find the quickest way through a maze. By its suffix, a FILE is an image, .npy,
.csv, .tsv, .map, .3dmap or else dungeon text. No FILE, or -, is standard input
  --start CELL, --exit CELL  [LEVEL,]ROW,COLUMN from 0; each may be repeated
  --open WHAT       open values, such as 0,13..17,206..; light or dark; letters
  --costs           take each open cell's value as its cost
  --crop            keep the route out of the margin round a maze
  --connectivity N  neighbours of a cell: 4 or 8; in 3D 6, 18 or 26
  --cut-corners     let a diagonal pass the corner of rock
  --true-lengths    count a diagonal by its length, not as 1
  --scenario FILE   answer the pairs of a MovingAI scenario
  --route           also print the moves, or with --json the cells
  --json            print one JSON object for each maze
  --show            draw each maze above its answer
  --svg DIR         write a picture of each maze into DIR
  --strict          accept only the exact form of UVa 532's dungeon text
  --threads N       use N threads (default 0: every CPU)
  --version, -h, --help  print the version and the backend, or this help
example:
  printf '1 2 2\\nS.\\n#E\\n\\n0 0 0\\n' | dungeon-fast --route
  Escaped in 2 minute(s).
  east 1, south 1
exit status: 0 done, 1 bad input or a failed read or write, 2 bad usage
"""


class Options:
    """The parsed arguments, with their defaults. docs/cli.md describes each flag."""

    files: list[str]  # never empty; "-" is standard input
    threads = 0
    strict = False
    json = False
    route = False
    show = False
    svg: str | None = None
    open: str | None = None
    costs = False
    crop = False
    start: Sequence[Cell] = ()
    exit: Sequence[Cell] = ()
    connectivity: int | None = None
    cut_corners = False
    true_lengths = False
    scenario: str | None = None
    version = False
    help = False

    def wants_pictures(self) -> bool:
        return self.show or self.svg is not None


def parse_options(arguments: list[str]) -> Options:
    """Exits with status 2 on bad usage."""
    if any(argument.startswith("-") and argument != "-" for argument in arguments):
        options = _parse_with_flags(arguments)
    else:
        options = Options()
        options.files = arguments
    if sys.platform == "win32":  # its shells leave wildcards to the program
        from .windows import expanded

        options.files = [file for name in options.files for file in expanded(name)]
    if not options.files:
        options.files = ["-"]
    return options


def _make_parser() -> ArgumentParser:
    import argparse

    def thread_count(text: str) -> int:
        if not (text.isascii() and text.isdigit()):
            raise argparse.ArgumentTypeError(f"expected a number, 0 or more, not {text!r}")
        return int(text)

    def cell(text: str) -> Cell:
        try:
            return tuple(map(int, text.strip("()[]").split(",")))
        except ValueError:
            form = "ROW,COLUMN or LEVEL,ROW,COLUMN"
            raise argparse.ArgumentTypeError(f"expected {form}, not {text!r}") from None

    class Parser(argparse.ArgumentParser):
        def error(self, message: str) -> NoReturn:
            super().error(printable(message))  # it may quote an argument with control characters

    parser = Parser(
        prog="dungeon-fast",
        usage="%(prog)s [FILE ...] [options]",
        add_help=False,  # argparse would ignore a failed write
        allow_abbrev=False,  # an abbreviation would break when a flag is added
    )
    add = parser.add_argument
    add("files", nargs="*")
    add("--start", type=cell, action="append")
    add("--exit", type=cell, action="append")
    add("--open")
    add("--costs", action="store_true")
    add("--crop", action="store_true")
    add("--connectivity", type=int, choices=(4, 8, 6, 18, 26))
    add("--cut-corners", action="store_true")
    add("--true-lengths", action="store_true")
    add("--scenario")
    add("--route", action="store_true")
    add("--json", action="store_true")
    add("--show", action="store_true")
    add("--svg")
    add("--strict", action="store_true")
    add("--threads", type=thread_count)
    add("--version", action="store_true")
    add("-h", "--help", action="store_true")
    return parser


def _parse_with_flags(arguments: list[str]) -> Options:
    parser = _make_parser()
    # All that follows "--" is a file name. parse_intermixed_args() gets this wrong in some
    # versions of Python, so it is given only what comes before.
    end = arguments.index("--") if "--" in arguments else len(arguments)
    options = Options()
    options.start = []  # argparse appends to these
    options.exit = []
    parser.parse_intermixed_args(_with_negatives_joined(arguments[:end]), namespace=options)
    options.files += arguments[end + 1 :]
    _restore_double_dashes(options, parser)
    if options.json and options.show:
        parser.error("--show and --json cannot be combined: both need standard output")
    if options.svg == "":
        parser.error("--svg needs a directory")
    if options.open == "":
        parser.error("--open needs values, letters, light or dark")
    if options.scenario == "":
        parser.error("--scenario needs a file")
    return options


def _with_negatives_joined(arguments: list[str]) -> list[str]:
    """argparse would take the values in `--open -1,2..` for a flag."""
    joined: list[str] = []
    for argument in arguments:
        is_negative = argument.startswith("-") and argument[1:].lstrip(".")[:1].isdigit()
        if is_negative and joined[-1:] == ["--open"]:
            joined[-1] += f"={argument}"
        else:
            joined.append(argument)
    return joined


def _restore_double_dashes(options: Options, parser: ArgumentParser) -> None:
    """Before Python 3.13, argparse turns the value of `--flag=--` into an empty list."""
    values = vars(options)
    for name in ("open", "svg", "scenario"):
        if values.get(name) == []:
            values[name] = "--"
    numbers: list[object] = [options.threads, options.connectivity, *options.start, *options.exit]
    if [] in numbers:
        parser.error("--start, --exit, --connectivity and --threads take numbers, not '--'")
