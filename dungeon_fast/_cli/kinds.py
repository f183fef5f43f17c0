"""The kinds of input, which one a file is, and which flags apply to it."""

from __future__ import annotations

import os
import re
from io import BytesIO
from typing import BinaryIO

from .._errors import InputError
from .._text.decoding import whole_text
from .options import Options

DUNGEON_TEXT = "dungeon text"
DRAWING = "a drawing"
IMAGE = "an image"
ARRAY = "a saved array"
TABLE = "a table"
MAP = "a MovingAI map"
ARCHIVE = "an archive of arrays"

OF_NUMBERS = IMAGE, ARRAY, TABLE
UNCERTAIN = TABLE, MAP, ARCHIVE  # other text may have their suffixes

_IMAGE_SUFFIXES = ".bmp .gif .jpeg .jpg .pbm .pgm .png .pnm .ppm .tif .tiff .webp"
_KINDS = {".npy": ARRAY, ".npz": ARCHIVE, ".csv": TABLE, ".tsv": TABLE, ".map": MAP, ".3dmap": MAP}
_KINDS |= dict.fromkeys(_IMAGE_SUFFIXES.split(), IMAGE)
_SHADES = "light", "dark"
_ZIP_SIGNATURE = b"PK\3\4"
_HEAD_BYTES = 1 << 20  # that are read to tell a table from other text


def kind_by_suffix(name: str, options: Options) -> str:
    _, suffix = os.path.splitext(name)
    return _KINDS.get(suffix.lower(), _kind_of_text(options))


def kind_by_content(kind: str, source: BinaryIO, options: Options) -> str:
    """Confirm an UNCERTAIN kind, or else take the file for text."""
    head = source.read(_HEAD_BYTES)
    if kind == ARCHIVE and head.startswith(_ZIP_SIGNATURE):
        raise InputError("a .npz may hold many arrays; save the one as .npy, with numpy.save")
    text = whole_text(BytesIO(head))
    if kind == MAP and re.match(r"\s*(type|height|width|(rev_)?voxel)(\s|$)", text, re.I):
        return MAP
    return TABLE if kind == TABLE and _is_table(text, options) else _kind_of_text(options)


def _kind_of_text(options: Options) -> str:
    return DUNGEON_TEXT if options.open is None else DRAWING


def _is_table(text: str, options: Options) -> bool:
    from .ranges import parse_ranges
    from .readers.table_form import count_first_rows, separator_of

    lines = text.split("\n")
    if options.costs or parse_ranges(options.open or "") is not None:
        return separator_of(lines) != ""
    rows = count_first_rows(lines)
    return rows > 1 or (rows == 1 and bool(options.start))  # `0,0,0` alone is dungeon text too


def check_flags(kind: str, options: Options) -> None:
    """Refuse a flag that does not apply to this kind of input, or contradicts its rules."""
    if options.costs and kind not in OF_NUMBERS:
        raise InputError(f"--costs is for an image, a .npy or a table, and this is read as {kind}")
    if options.open is not None and kind in OF_NUMBERS:
        _check_open_values(kind, options.open)
    elif options.open is not None:
        _check_open_letters(kind, options.open)
    if options.crop and kind == DUNGEON_TEXT:
        raise InputError("--crop does not apply to dungeon text; leave it out")
    if options.strict and kind != DUNGEON_TEXT:
        raise InputError(f"--strict is for dungeon text, and this is read as {kind}; leave it out")
    if options.scenario is not None:
        _check_scenario(kind, options)
    elif options.cut_corners and options.connectivity is None:
        raise InputError("--cut-corners is for diagonals; add --connectivity 8, or in 3D 18 or 26")


def _check_scenario(kind: str, options: Options) -> None:
    if kind != MAP:
        raise InputError(
            f"--scenario is for a .map or a .3dmap with a MovingAI header, but this is read as"
            f" {kind}; give MAP --scenario FILE"
        )
    own_choices = {
        "--start": bool(options.start),
        "--exit": bool(options.exit),
        "--connectivity": options.connectivity is not None,
        "--cut-corners": options.cut_corners,
        "--crop": options.crop,
    }
    for flag, is_given in own_choices.items():
        if is_given:
            raise InputError(f"--scenario has its own ends and moves; leave out {flag}")


def _check_open_values(kind: str, value: str) -> None:
    from .ranges import parse_ranges

    if kind == IMAGE and value in _SHADES:
        return
    ranges = parse_ranges(value)
    if ranges is None:
        shades = "light or dark, or " if kind == IMAGE else ""
        raise InputError(
            f"for {kind}, --open is {shades}numbers and ranges such as 0,13..17,206..,"
            f" not {value!r}"
        )
    for low, high in ranges:
        if low > high:
            raise InputError(
                f"in --open, the range {low}..{high} is empty; put the lower end first"
            )


def _check_open_letters(kind: str, value: str) -> None:
    if not value.isprintable():
        raise InputError(f"--open takes letters and the plain space, not {value!r}")
    if value in _SHADES:
        raise InputError(
            f"--open {value} is for images, and this is read as {kind};"
            " name the letters that are open, as in --open ' .'"
        )
