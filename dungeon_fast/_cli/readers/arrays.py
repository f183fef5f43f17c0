"""Reads the files that NumPy helps with: saved arrays, and MovingAI maps."""

from __future__ import annotations

import errno
import warnings
from typing import TYPE_CHECKING

import numpy as np

from ..._errors import InputError
from ...movingai import read_map
from .board import Board, checked_shape
from .raster import Raster

if TYPE_CHECKING:
    from ..._text.decoding import File


def read_array(path: str) -> Raster:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # such as of a header that Python 2 wrote
            # A mapping never runs a pickle, and takes no memory on the word of a header.
            values = np.asarray(np.lib.format.open_memmap(path, mode="r"))
    except MemoryError:
        raise
    except Exception as error:  # bad headers raise many kinds, and on Windows a cut is OSError
        if isinstance(error, OSError) and error.errno == errno.ENOMEM:
            raise MemoryError from error
        raise InputError(
            f"this is not a whole .npy file of numbers ({error}); write it with numpy.save,"
            " since pickled objects are never loaded"
        ) from error

    if values.dtype.kind not in "biuf":
        raise InputError(f"the array holds {values.dtype}; save numbers or bools instead")
    if values.ndim not in (2, 3):
        raise InputError(
            f"the array has the shape {values.shape}; save cells as (rows, columns) or"
            " (levels, rows, columns)"
        )
    checked_shape(*(1, *values.shape)[-3:])
    return Raster(values)


def read_movingai_map(file: File, open_letters: str | None) -> Board:
    passable = read_map(file, open=open_letters)
    if passable.ndim == 3:
        advice = "an index is z,y,x"
    else:
        advice = "an index is y,x, and --open names the letters that are open"
    return Board(passable.tobytes(), passable.shape, lambda _: advice)
