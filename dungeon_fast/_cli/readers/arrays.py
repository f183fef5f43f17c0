"""Reads the files that NumPy helps with: saved arrays, and MovingAI maps."""

from __future__ import annotations

import warnings
from collections.abc import Callable
from typing import TYPE_CHECKING

from ..._api.checks.extra import np
from ..._api.checks.passable import checked_mask
from ..._base.errors import InputError
from ...movingai import read_map
from .board import Board

if TYPE_CHECKING:
    from ..._text.source import File


def read_array(path: str, warn: Callable[[str], None]) -> Board:
    """A .npy file, under the library's rules for `passable`."""
    with warnings.catch_warnings(record=True) as doubts:
        warnings.simplefilter("ignore")
        try:
            # A mapping never runs a pickle, and takes no memory on the word of a header.
            cells = np.lib.format.open_memmap(path, mode="r")
        except MemoryError:
            raise
        except Exception as error:  # bad headers raise many kinds, and on Windows a cut is OSError
            raise InputError(
                f"this is not a whole .npy file of numbers ({error}); write it with numpy.save,"
                " since pickled objects are never loaded"
            ) from error

        warnings.simplefilter("always", UserWarning)
        try:
            mask = checked_mask(cells)
        except (TypeError, ValueError) as error:
            raise InputError(_about_a_file(error)) from error
    for doubt in doubts:
        warn(_about_a_file(doubt.message))
    return Board(mask.tobytes(), mask.shape, legend="the array has 0 there, and all else is open")


def _about_a_file(message: object) -> str:
    """The library's message, which calls the array `passable`."""
    return f"save a mask of the open cells instead, since in Python's words, {message}"


def read_movingai_map(file: File, open_letters: str | None) -> Board:
    passable = read_map(file, open=open_letters)
    if passable.ndim == 3:
        legend = "an index is z,y,x"
    else:
        legend = "an index is y,x, and --open names the letters that are open"
    return Board(passable.tobytes(), passable.shape, legend)
