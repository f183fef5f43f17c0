"""What the samples of a TIFF's page mean: greys, indices into a palette, or colours."""

from __future__ import annotations

import numpy as np
from PIL import Image
from tifffile import COMPRESSION, EXTRASAMPLE, PHOTOMETRIC, TiffPage

from ..._errors import InputError
from .pages import Page, page_in_colour, with_alpha
from .raster import Numbers

_JPEG = COMPRESSION.JPEG, COMPRESSION.OJPEG  # whose decoder turns YCbCr into RGB
_WITH_BRIGHTNESS_FIRST = PHOTOMETRIC.YCBCR, PHOTOMETRIC.CIELAB, PHOTOMETRIC.ICCLAB
_ALPHAS = EXTRASAMPLE.ASSOCALPHA, EXTRASAMPLE.UNASSALPHA


def page_of_samples(samples: Numbers, tags: TiffPage) -> Page:
    """`samples` has the shape (levels, rows, columns, samples)."""
    if samples.dtype.kind not in "biuf":
        raise InputError(f"the TIFF holds {samples.dtype}; save it with real numbers")
    if samples.dtype == bool:
        samples = samples.view(np.uint8)
    kind = tags.photometric
    if samples.shape[-1] >= 3:
        if kind == PHOTOMETRIC.RGB or (kind == PHOTOMETRIC.YCBCR and tags.compression in _JPEG):
            return _in_colour(samples, tags, _mode_of_rgb(samples, tags))
        if kind == PHOTOMETRIC.SEPARATED and samples.shape[-1] >= 4:
            return _in_colour(samples, tags, "CMYK")
        if kind in _WITH_BRIGHTNESS_FIRST:
            brightness = _as_bytes(samples[..., 0], tags)
            return Page(brightness, brightness)

    values = samples[..., 0]
    page = Page(values, _lightness_of(values, tags))
    if samples.shape[-1] == 1:
        return page
    if samples.shape[-1] == 2 and any(extra in _ALPHAS for extra in tags.extrasamples):
        white = 1 if values.dtype.kind == "f" else np.iinfo(page.lightness.dtype).max
        return with_alpha(page, samples[..., 1], white)
    raise InputError(f"the TIFF has {samples.shape[-1]} bands or channels; save one of them alone")


def _lightness_of(values: Numbers, tags: TiffPage) -> Numbers:
    if tags.photometric == PHOTOMETRIC.PALETTE:
        assert tags.colormap is not None, "the palette is missing"
        colours = (tags.colormap.T >> 8).astype(np.uint8)
        brightness: Numbers = page_in_colour(Image.fromarray(colours[None])).values[0]
        return brightness[values]
    if tags.bitspersample < 8:  # so that such pages can share a stack with those of 8 bits
        values = _as_bytes(values, tags)
    if tags.photometric == PHOTOMETRIC.MINISWHITE:
        return -values if values.dtype.kind == "f" else ~values
    return values


def _mode_of_rgb(samples: Numbers, tags: TiffPage) -> str:
    """Pillow's name for the samples. A fourth that is not explained is taken for alpha."""
    if samples.shape[-1] == 3 or tags.extrasamples[:1] == (EXTRASAMPLE.UNSPECIFIED,):
        return "RGB"
    return "RGBa" if tags.extrasamples[:1] == (EXTRASAMPLE.ASSOCALPHA,) else "RGBA"


def _in_colour(samples: Numbers, tags: TiffPage, mode: str) -> Page:
    """All levels go through Pillow as one tall image."""
    levels, rows, columns, _ = samples.shape
    data = _as_bytes(samples[..., : len(mode)], tags).tobytes()
    image = Image.frombytes(mode, (columns, levels * rows), data)
    values, lightness, is_clear = page_in_colour(image.convert("RGBA") if mode == "RGBa" else image)
    shape = levels, rows, columns
    if is_clear is not None:
        is_clear = is_clear.reshape(shape)
    return Page(values.reshape(shape), lightness.reshape(shape), is_clear)


def _as_bytes(samples: Numbers, tags: TiffPage) -> Numbers:
    """Scale them to the range from 0 to 255."""
    if samples.dtype.kind != "u":
        raise InputError(
            f"the TIFF has colours of {samples.dtype}, whose brightness is not known; save one"
            " channel alone, or if they are levels, save it as grey (photometric='minisblack')"
        )
    bits = tags.bitspersample
    if isinstance(bits, tuple):  # such as (5, 6, 5), which tifffile has scaled already
        return samples
    scaled: Numbers = samples >> (bits - 8) if bits >= 8 else samples * (255 // (2**bits - 1))
    return scaled.astype(np.uint8, copy=False)
