"""The kinds of input, which one a file is, and which flags apply to it."""

from __future__ import annotations

import os

from .._base.errors import InputError
from .options import Options

DUNGEON_TEXT = "dungeon text"
DRAWING = "a drawing"
IMAGE = "an image"
ARRAY = "a saved array"
MAP = "a MovingAI map"

_IMAGE_SUFFIXES = ".bmp .gif .jpeg .jpg .pbm .pgm .png .pnm .ppm .tif .tiff .webp"
_KINDS = {".npy": ARRAY, ".map": MAP, ".3dmap": MAP} | dict.fromkeys(_IMAGE_SUFFIXES.split(), IMAGE)
_SHADES = "light", "dark"


def kind_by_suffix(name: str, options: Options) -> str:
    """The kind that a file's name suggests. A MAP is one only if it also has a map's header."""
    _, suffix = os.path.splitext(name)
    return _KINDS.get(suffix.lower(), kind_of_text(options))


def kind_of_text(options: Options) -> str:
    """The kind of a file that is no image, array or map."""
    return DUNGEON_TEXT if options.open is None else DRAWING


def check_flags(kind: str, options: Options) -> None:
    """Refuse a flag that does not apply to this kind of input, or contradicts its rules."""
    if options.open is not None:
        _check_open(kind, options.open)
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
    }
    for flag, is_given in own_choices.items():
        if is_given:
            raise InputError(f"--scenario has its own ends and moves; leave out {flag}")


def _check_open(kind: str, value: str) -> None:
    if kind == ARRAY:
        raise InputError("--open does not apply to an array, where all but 0 is open; leave it out")
    if kind == IMAGE and value not in _SHADES:
        raise InputError(f"for an image, --open is light or dark, not {value!r}")
    if not value.isprintable():
        raise InputError(f"--open takes letters and the plain space, not {value!r}")
    if kind != IMAGE and value in _SHADES:
        raise InputError(
            f"--open {value} is for images, and this is read as {kind};"
            " name the letters that are open, as in --open ' .'"
        )
