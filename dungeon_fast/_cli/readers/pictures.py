"""Reads every kind of image but TIFF, with Pillow."""

from __future__ import annotations

from typing import BinaryIO

import numpy as np
from PIL import ExifTags, Image, UnidentifiedImageError

from ..._errors import InputError
from .board import checked_shape
from .pages import Page, page_in_colour, raster_of, upright, with_alpha
from .raster import Raster
from .wholeness import check_whole

# Pillow knows many more, and runs other programs for some.
_FORMATS = "BMP", "GIF", "JPEG", "PNG", "PPM", "WEBP"
_WHITE_OF_PACKED_PNG = {"L;2": 3, "L;4": 15}  # by Pillow's raw mode

Image.MAX_IMAGE_PIXELS = None  # the limit on cells takes its place


def read_picture(file: BinaryIO, formats: tuple[str, ...] = _FORMATS) -> Raster:
    try:
        image = Image.open(file, formats=formats)
    except UnidentifiedImageError as error:
        known = ", ".join(sorted([*_FORMATS, "TIFF"]))
        raise InputError(f"this is no image, or a cut one; save it as one of {known}") from error
    with image:
        frames = _frames_of(image)
        checked_shape(len(frames), image.height, image.width)
        check_whole(image, file)
        pages = []
        for frame in frames:
            image.seek(frame)
            checked_shape(len(frames), image.height, image.width)  # a GIF's frame may widen it
            pages.append(upright(_read_page(image, file), _orientation_of(image)))
    return raster_of(pages)


def _frames_of(image: Image.Image) -> range:
    if image.format == "MPO":  # a camera's JPEG, whose other frames are previews
        return range(1)
    # An APNG's default image is only for viewers that cannot play it.
    first = 1 if image.info.get("default_image") else 0
    return range(first, getattr(image, "n_frames", 1))


def _orientation_of(image: Image.Image) -> object:
    try:
        return image.getexif().get(ExifTags.Base.Orientation)
    except Exception:  # odd EXIF raises many kinds, and a viewer then shows the pixels as they are
        return None


def _read_page(image: Image.Image, file: BinaryIO) -> Page:
    """Pillow scales or inverts some greys. That gives their lightness, and is undone for values."""
    stored_as = _storage_of(image)
    if stored_as == "LA;16B" and not getattr(image, "is_animated", False):
        return _read_deep_grey_and_alpha(file)
    if image.mode not in ("1", "L", "F") and not image.mode.startswith("I"):
        return page_in_colour(image)

    lightness = np.asarray(image.convert("L") if image.mode == "1" else image)
    white = 255 if lightness.itemsize == 1 else 65535
    clear_value = image.info.get("transparency")
    if image.mode == "1":
        is_set = lightness == 0 if image.format == "PPM" else lightness != 0  # in a PBM, 1 is black
        values = is_set.view(np.uint8)
        if clear_value == 255:  # as Pillow may give a set bit
            clear_value = 1
    elif stored_white := _stored_white(image, stored_as):
        values = (lightness * np.float32(stored_white / white)).round().astype(lightness.dtype)
    else:
        values = lightness
    if clear_value is None:
        return Page(values, lightness)
    is_clear = values == clear_value
    return Page(values, np.where(is_clear, lightness.dtype.type(white), lightness), is_clear)


def _storage_of(image: Image.Image) -> object:
    """The arguments for Pillow's decoder, which say how the file stores a pixel."""
    tiles = getattr(image, "tile", None)
    return tiles[0][3] if tiles else None


def _stored_white(image: Image.Image, stored_as: object) -> int | None:
    """The file's number for white, if Pillow scales that to 255 or 65535."""
    if image.format == "PNG":
        return _WHITE_OF_PACKED_PNG.get(str(stored_as))
    if image.format == "PPM" and image.mode != "F" and isinstance(stored_as, tuple):
        return int(stored_as[1]) if len(stored_as) == 2 else None  # a raw mode and the maxval
    return None


def _read_deep_grey_and_alpha(file: BinaryIO) -> Page:
    """Of such a PNG's 16 bits, Pillow keeps only 8."""
    from imagecodecs import png_decode

    file.seek(0)
    grey, alpha = np.moveaxis(png_decode(file.read()), -1, 0)
    return with_alpha(Page(grey, grey), alpha, white=65535)
