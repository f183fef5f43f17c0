"""Reads every kind of image but TIFF, with Pillow, and joins the pages of any image as levels."""

from __future__ import annotations

import os
import struct
import zlib
from typing import BinaryIO

import numpy as np
from PIL import ExifTags, Image, UnidentifiedImageError

from .. import InputError
from .rasters import Numbers, Raster, check_size

# Pillow knows many more, and runs other programs for some.
_FORMATS = "BMP", "GIF", "JPEG", "PNG", "PPM", "WEBP"
_WHITE_OF_PACKED_PNG = {"L;2": 3, "L;4": 15}  # by Pillow's raw mode
_PNG_SAMPLES = {0: 1, 2: 3, 3: 1, 4: 2, 6: 4}  # by the colour type
_MOST_PIXELS_A_BYTE = 4096  # a GIF packs up to 2,730 into one, and a JPEG or a BMP fewer
_PIECE_BYTES = 1 << 14  # that are inflated at a time, into at most 17 MB


def read_with_pillow(file: BinaryIO) -> Raster:
    Image.MAX_IMAGE_PIXELS = None  # the limit on cells takes its place
    try:
        image = Image.open(file, formats=_FORMATS)
    except UnidentifiedImageError as error:
        known = ", ".join(sorted([*_FORMATS, "TIFF"]))
        raise InputError(f"this is no image, or a cut one; save it as one of {known}") from error
    with image:
        Image.MAX_IMAGE_PIXELS = image.height * image.width  # a GIF's later frame may widen it
        # An APNG's default image is only for viewers that cannot play it. A camera's JPEG has
        # previews as its later frames.
        first = 1 if image.info.get("default_image") else 0
        frames = range(first, 1 if image.format == "MPO" else getattr(image, "n_frames", 1))
        check_size(len(frames), image.height, image.width)
        _check_whole(image, file)
        pages = []
        for frame in frames:
            image.seek(frame)
            pages.append(upright(_read_page(image, file), _orientation_of(image)))
    return as_levels(pages)


def _check_whole(image: Image.Image, file: BinaryIO) -> None:
    """Raise EOFError for a cut that Pillow passes over, by making up pixels or dropping pages."""
    position = file.tell()
    size = file.seek(0, os.SEEK_END)
    is_whole = image.format == "WEBP" or image.width * image.height <= _MOST_PIXELS_A_BYTE * size
    if not (_has_every_row(file, size) if image.format == "PNG" else is_whole):
        raise EOFError(f"it has too little data for {image.height} x {image.width} pixels")
    file.seek(max(size - 1024, 0))
    tail = file.read().rstrip(b"\0\r\n\x1a")  # without what a transfer may add
    if image.format == "GIF" and not tail.endswith(b"\0;"):
        raise EOFError("the GIF lacks its end mark")
    file.seek(position)


def _has_every_row(png: BinaryIO, size: int) -> bool:
    inflater = zlib.decompressobj()
    bytes_lacking = 0
    png.seek(8)  # over the signature
    while len(header := png.read(8)) == 8:
        length, kind = struct.unpack(">I4s", header)
        data = png.read(min(length, size))
        png.seek(4, os.SEEK_CUR)  # over the checksum
        if kind == b"IHDR":
            width, height, bits, colour_type = struct.unpack_from(">IIBB", data)
            row_bytes = 1 + (width * bits * _PNG_SAMPLES[colour_type] + 7) // 8
            bytes_lacking = height * row_bytes  # an interlaced image has a few more
        elif kind == b"IDAT":
            for first in range(0, len(data), _PIECE_BYTES):
                bytes_lacking -= len(inflater.decompress(data[first : first + _PIECE_BYTES]))
                if bytes_lacking <= 0:
                    return True
    return False


def _orientation_of(image: Image.Image) -> object:
    try:
        return image.getexif().get(ExifTags.Base.Orientation)
    except Exception:  # odd EXIF raises many kinds, and a viewer then shows the pixels as they are
        return None


def _read_page(image: Image.Image, file: BinaryIO) -> Raster:
    """Pillow scales or inverts some greys. That gives their lightness, and is undone for values."""
    tiles = getattr(image, "tile", None)
    stored_as = tiles[0][3] if tiles else None  # the arguments of Pillow's decoder
    if stored_as == "LA;16B" and not getattr(image, "is_animated", False):
        from imagecodecs import png_decode  # of such a PNG's 16 bits, Pillow keeps only 8

        file.seek(0)
        grey, alpha = np.moveaxis(png_decode(file.read()), -1, 0)
        return on_white(grey, grey, alpha, white=65535)
    if image.mode not in ("1", "L", "F") and not image.mode.startswith("I"):
        return in_colour(image)

    values = lightness = np.asarray(image.convert("L") if image.mode == "1" else image)
    white = 255 if lightness.itemsize == 1 else 65535
    clear_value = image.info.get("transparency")
    stored_white = _WHITE_OF_PACKED_PNG.get(str(stored_as))
    if image.format == "PPM" and image.mode != "F" and isinstance(stored_as, tuple):
        stored_white = stored_as[1] if len(stored_as) == 2 else None  # a raw mode and the maxval
    if image.mode == "1":
        is_set = lightness == 0 if image.format == "PPM" else lightness != 0  # in a PBM, 1 is black
        values = is_set.view(np.uint8)
        clear_value = clear_value and 1  # Pillow may give a set bit as 255
    elif stored_white:
        values = (lightness * np.float32(stored_white / white)).round().astype(lightness.dtype)
    if clear_value is None:
        return Raster(values, lightness)
    return on_white(values, lightness, white * (values != clear_value), white)


def in_colour(image: Image.Image) -> Raster:
    if not image.has_transparency_data:
        brightness = np.asarray(image.convert("L"))
        return Raster(brightness, brightness)
    brightness, alpha = np.moveaxis(np.asarray(image.convert("RGBA").convert("LA")), -1, 0)
    return on_white(brightness, brightness, alpha, white=255)


def on_white(values: Numbers, lightness: Numbers, alpha: Numbers, white: float) -> Raster:
    """A page as a viewer shows it. `alpha` is from 0 to `white`."""
    opacity = alpha / np.float32(white)
    shown = lightness * opacity + white * (1 - opacity)
    if lightness.dtype.kind != "f":
        shown = shown.round().astype(lightness.dtype)
    return Raster(values, shown, alpha == 0)


def upright(page: Raster, orientation: object) -> Raster:
    """Turn a page as a viewer would, by the orientation in its EXIF or TIFF tags."""

    def turned(cells: Numbers) -> Numbers:
        if orientation in (3, 4, 6, 7):
            cells = cells[..., ::-1, :]
        if orientation in (2, 3, 7, 8):
            cells = cells[..., ::-1]
        return cells.swapaxes(-1, -2) if orientation in (5, 6, 7, 8) else cells

    lightness, is_clear = (None if each is None else turned(each) for each in page[1:3])
    return Raster(turned(page.values), lightness, is_clear)


def as_levels(pages: list[Raster]) -> Raster:
    """A page's arrays may have a first axis of levels already. One level makes a 2D raster."""
    lightness = [np.asarray(page.lightness) for page in pages]
    for number, each in enumerate(lightness, 1):
        if each.shape[-2:] != lightness[0].shape[-2:] or each.itemsize != lightness[0].itemsize:
            raise uneven_page(number)

    def joined(arrays: list[Numbers]) -> Numbers:
        parts = [array.reshape(-1, *array.shape[-2:]) for array in arrays]
        levels = parts[0] if len(parts) == 1 else np.concatenate(parts)
        return levels[0] if len(levels) == 1 else levels

    raster = Raster(joined([page.values for page in pages]), joined(lightness))
    if all(page.is_clear is None for page in pages):
        return raster
    clear = [np.full(page.values.shape, page.is_clear, bool) for page in pages]  # None is False
    return raster._replace(is_clear=joined(clear))


def uneven_page(number: int) -> InputError:
    cure = "pages are levels, so save them all alike"
    return InputError(f"page {number} has another size or bit depth than page 1; {cure}")
