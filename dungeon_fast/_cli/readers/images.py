"""Reads an image. A pixel is a cell, and a page is a level."""

from __future__ import annotations

import io
import warnings
from typing import TYPE_CHECKING, BinaryIO

from ..._errors import InputError

if TYPE_CHECKING:
    from .raster import Raster

_TIFF_SIGNATURES = b"II", b"MM"  # its byte order


def read_image(file: BinaryIO) -> Raster:
    """The content chooses the reader, since files often have another format's suffix."""
    if not file.seekable():
        file = io.BytesIO(file.read())
    is_tiff = file.read(2) in _TIFF_SIGNATURES
    file.seek(0)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # they are about metadata
            return _read_with_extra(file, is_tiff)
    except ModuleNotFoundError as error:
        cure = "install dungeon_fast[images]"
        raise ImportError(f"images need the module {error.name}: {cure}") from error
    except (InputError, ImportError, MemoryError):
        raise
    except Exception as error:  # the decoders raise many kinds
        raise InputError(f"the image is cut off or damaged ({error}); save it again") from error


def _read_with_extra(file: BinaryIO, is_tiff: bool) -> Raster:
    if is_tiff:
        from .tiffs import read_tiff

        return read_tiff(file)
    from .pictures import read_picture

    return read_picture(file)
