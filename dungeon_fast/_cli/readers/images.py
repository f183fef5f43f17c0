"""Reads an image with Pillow. A pixel is a cell, and a page is a level."""

from __future__ import annotations

import os
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, BinaryIO

from ..._base.errors import InputError
from ..streams import STDERR
from .board import Board, checked_shape

try:
    import numpy as np
    from numpy.typing import NDArray
    from PIL import Image, ImageOps, UnidentifiedImageError
except ModuleNotFoundError as error:
    raise ImportError("images need Pillow and NumPy: install dungeon_fast[images]") from error

# Pillow knows many more, and runs other programs for some.
_FORMATS = "BMP", "GIF", "JPEG", "PNG", "PPM", "TIFF", "WEBP"
# Where a TIFF is cut between two pages, Pillow gives only such a warning, and drops the rest.
_WARNINGS_OF_A_CUT = "(Possibly c|C)orrupt EXIF data|Truncated File Read"
_END_OF_GIF = b"\0;"
_PADDING = b"\0\r\n\x1a"  # that a transfer may add to a file
_TAIL_BYTES = 1024

Image.MAX_IMAGE_PIXELS = None  # the limit on cells takes its place


def read_image(file: BinaryIO, is_dark_open: bool) -> Board:
    """Light cells are those above the midpoint of the darkest and the lightest, over all pages."""
    try:
        with _without_standard_error(), warnings.catch_warnings():
            warnings.simplefilter("ignore")
            warnings.filterwarnings("error", _WARNINGS_OF_A_CUT)
            with Image.open(file, formats=_FORMATS) as image:
                lightness = _read_pages(image)
                if image.format == "GIF":
                    _check_end_of_gif(file)
    except (InputError, MemoryError):
        raise
    except UnidentifiedImageError as error:
        known = ", ".join(_FORMATS)
        raise InputError(f"this is no image, or a cut one; save it as one of {known}") from error
    except Exception as error:  # Pillow's decoders raise many kinds
        raise InputError(f"the image is cut off or damaged ({error}); save it again") from error

    darkest = float(lightness.min())
    lightest = float(lightness.max())
    if not np.isfinite([darkest, lightest]).all():
        raise InputError("the image has NaN or infinite values; replace them with numbers")
    if darkest == lightest:
        raise InputError(
            "the image has one shade only, with transparent counted as white; draw rock in another"
        )
    is_open = lightness > np.float64(darkest / 2 + lightest / 2)
    if is_dark_open:
        np.logical_not(is_open, out=is_open)
    shade, other = ("dark", "light") if is_dark_open else ("light", "dark")
    legend = f"{shade} cells are open; only if the walls are {shade}, give --open {other}"
    return Board(is_open.tobytes(), is_open.shape, legend)


def _read_pages(image: Image.Image) -> NDArray[Any]:
    """The lightness of every pixel, in 2D for one page and else in 3D."""
    # A camera's JPEG may hold previews, which are no pages.
    count = 1 if image.format == "MPO" else getattr(image, "n_frames", 1)
    size = image.size
    checked_shape(count, image.height, image.width)
    first = _lightness(image)
    if count == 1:
        return first

    levels = np.empty((count, *first.shape), first.dtype)
    levels[0] = first
    for level in range(1, count):
        image.seek(level)
        page = _lightness(image) if sorted(image.size) == sorted(size) else None
        if page is None or page.shape != first.shape or page.itemsize != first.itemsize:
            raise InputError(
                f"page {level + 1} has another size or bit depth than page 1;"
                " pages are levels, so save them all alike"
            )
        levels[level] = page
    return levels


def _check_end_of_gif(file: BinaryIO) -> None:
    """Where a GIF is cut between two pages, Pillow drops the rest without a word."""
    size = file.seek(0, os.SEEK_END)
    file.seek(max(size - _TAIL_BYTES, 0))
    if not file.read().rstrip(_PADDING).endswith(_END_OF_GIF):
        raise EOFError("the GIF lacks its end mark")


def _lightness(page: Image.Image) -> NDArray[Any]:
    """As a viewer shows it: turned upright, and on white where it is transparent."""
    page = ImageOps.exif_transpose(page)
    if page.mode.startswith(("I", "F")):  # grey of 16 or 32 bits, which a conversion would clip
        values = np.array(page)
        if "transparency" in page.info:
            values[values == page.info["transparency"]] = 2**16 - 1
        return values
    if page.has_transparency_data:
        page = Image.alpha_composite(Image.new("RGBA", page.size, "white"), page.convert("RGBA"))
    return np.asarray(page.convert("L"))


@contextmanager
def _without_standard_error() -> Iterator[None]:
    """A bad image gets one line, which is ours. libtiff writes its own to the descriptor."""
    if sys.stderr is None:  # it was closed at the start, so its number may be the image's now
        yield
        return
    saved = os.dup(STDERR)
    try:
        with open(os.devnull, "wb") as nowhere:
            os.dup2(nowhere.fileno(), STDERR)
        yield
    finally:
        os.dup2(saved, STDERR)
        os.close(saved)
