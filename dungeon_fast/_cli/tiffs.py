"""Reads a TIFF with tifffile: which of its pages are levels, and what their samples mean.

A TIFF is a chain of pages, each a list of tags that points to its data. From metadata such as
ImageJ's, tifffile groups pages into *series*: arrays with named axes. It calls a series *truncated*
if one page of tags stands for all its levels, which is no damage, and a page *shaped* if it has
tifffile's own metadata.
"""

from __future__ import annotations

from math import prod
from pathlib import Path
from typing import BinaryIO

import numpy as np
from PIL import Image
from tifffile import EXTRASAMPLE, PHOTOMETRIC, TIFF, TiffFile, TiffPage, TiffPageSeries

from .. import InputError
from .images import as_levels, in_colour, on_white, uneven_page, upright
from .rasters import Numbers, Raster, check_size

# GeoTIFF's pixel scale, tie points, transformation and keys; and GDAL's metadata and nodata.
_GIS_TAGS = 33550, 33922, 34264, 34735, 42112, 42113
_JPEG = 6, 7  # compressions whose decoder turns YCbCr into RGB
_WITH_BRIGHTNESS_FIRST = PHOTOMETRIC.YCBCR, PHOTOMETRIC.CIELAB, PHOTOMETRIC.ICCLAB
_ALPHAS = EXTRASAMPLE.ASSOCALPHA, EXTRASAMPLE.UNASSALPHA


def read_tiff(file: BinaryIO, path: str) -> Raster | None:
    """None if it is for rasterio to read: it has a GIS's tags, or a mask in it or beside it."""
    with TiffFile(file, _multifile=False) as tiff:  # OME's XML may name other files
        pages = _all_pages(tiff)
        has_mask = any(page.is_mask for page in pages) or _has_mask_beside(path)
        if has_mask or any(tag in pages[0].tags for tag in _GIS_TAGS):
            return None
        levels = _level_pages(pages)
        for page in levels:
            _check_data(page)
        all_series = _described_series(tiff, levels)
        if all_series:
            check_size(
                sum(each.size for each in all_series) // levels[0].size, *_size_of(levels[0])
            )
            parts = [(series.asarray(maxworkers=1), series.keyframe) for series in all_series]
        else:
            parts = [(page.asarray(maxworkers=1), page) for page in levels]
        orientation = levels[0].tags.valueof("Orientation")
        raster = as_levels([upright(_raster_of(*part), orientation) for part in parts])
        # tifffile reads a cut stack with one page of tags as that page alone. But libtiff,
        # which puts the tags last, copies the count to a page that it takes from a stack.
        count = (tiff.imagej_metadata or {}).get("images", 1)
        if raster.values.ndim == 2 and count > 1 and levels[0].offset < levels[0].dataoffsets[0]:
            raise EOFError(f"it lacks some of its {count} levels")
        return raster


def _has_mask_beside(path: str) -> bool:
    notes = Path(f"{path}.aux.xml")
    return Path(f"{path}.msk").exists() or (notes.is_file() and b"NoData" in notes.read_bytes())


def _all_pages(tiff: TiffFile) -> list[TiffPage]:
    """tifffile follows a link back to an earlier page for ever, and stops at one that is cut."""
    pages: dict[int, TiffPage] = {}
    for page in tiff.pages:
        if page.offset in pages:
            raise ValueError(f"page {len(pages)} links back to an earlier one")
        pages[page.offset] = page.aspage()
    link_size = tiff.tiff.offsetsize
    tiff.filehandle.seek(tiff.pages.next_page_offset or 0)
    if not pages or tiff.filehandle.read(link_size) != bytes(link_size):  # the last link is 0
        raise EOFError(f"page {len(pages) + 1} is missing")
    return list(pages.values())


def _level_pages(pages: list[TiffPage]) -> list[TiffPage]:
    """All but smaller copies, such as thumbnails."""
    full_size = _size_of(next((page for page in pages if not page.is_reduced), pages[0]))
    levels = [page for page in pages if not page.is_reduced or _size_of(page) == full_size]
    for number, page in enumerate(levels, 1):
        if _size_of(page) != full_size:
            raise uneven_page(number)
    check_size(sum(page.imagedepth for page in levels), *full_size)
    return levels


def _size_of(page: TiffPage) -> tuple[int, int]:
    return page.imagelength, page.imagewidth


def _check_data(page: TiffPage) -> None:
    """tifffile would fill in what a page lacks with zeros."""
    if page.compression != 1 and page.compression not in TIFF.DECOMPRESSORS:
        cure = "install the newest dungeon_fast[images], or save it as PNG or with LZW"
        raise InputError(f"there is no decoder for the compression {int(page.compression)}; {cure}")
    parts = zip(page.dataoffsets, page.databytecounts, strict=False)
    is_cut = any(begin + length > page.parent.filehandle.size for begin, length in parts)
    if is_cut or len(page.dataoffsets) < prod(page.chunked):
        raise EOFError("a page lacks some of its data")


def _described_series(tiff: TiffFile, levels: list[TiffPage]) -> list[TiffPageSeries]:
    """The series that make up one volume. None if its pages are simply its levels, in order."""
    # A file that tifffile wrote page by page describes each page as an array. That says nothing,
    # and listing them takes quadratic time.
    if all(page.is_shaped and "truncated" not in page.description for page in levels):
        return []
    # The metadata may also describe a larger stack, from which this file was split off.
    samples = sum(page.size for page in levels)
    full_size = [each for each in tiff.series if _size_of(each.keyframe) == _size_of(levels[0])]
    all_series = [each for each in full_size if each.is_truncated or each.size <= samples]
    for series in all_series:
        sides = dict(zip(series.axes, series.shape, strict=True))
        if sides.get("C", 1) > 1:
            raise InputError(
                f"the TIFF has {sides['C']} channels, which are no levels; save one channel alone"
                " (in ImageJ, Split Channels), or if they are levels, save it with the axes ZYX"
            )
        along = zip(series.axes, series.shape, strict=True)
        page_axes = [axis for axis, side in along if axis not in "YXS" and side > 1]
        if len(page_axes) > 1 or (page_axes and tiff.is_ome and len(all_series) > 1):
            raise InputError(
                f"the TIFF holds several volumes, with the axes {series.axes} and the shape"
                f" {series.shape}; save one of them alone"
            )
    # Without metadata, tifffile groups the pages by how they are stored, which may mix them up.
    is_described = all(series.kind != "generic" for series in all_series)
    return all_series if is_described and sum(each.size for each in all_series) >= samples else []


def _raster_of(data: Numbers, page: TiffPage) -> Raster:
    """The data of one or more pages like this one, with a first axis of levels."""
    if data.size == 0 or data.dtype.kind not in "biuf":
        raise InputError(f"the TIFF holds samples of the type {page.dtype}; save real numbers")
    planes, depth, rows, columns, together = page.shaped
    by_plane = data.reshape(-1, planes, depth, rows, columns, together)
    samples = np.moveaxis(by_plane, 1, -1).reshape(-1, rows, columns, planes * together)
    if samples.dtype == bool:
        samples = samples.view(np.uint8)
    kind = page.photometric
    count = samples.shape[-1]
    is_rgb = kind == PHOTOMETRIC.RGB or (kind == PHOTOMETRIC.YCBCR and page.compression in _JPEG)
    if count >= 3 and is_rgb:  # a fourth sample that is not explained is taken for alpha
        extra = page.extrasamples[:1]
        if count == 3 or extra == (EXTRASAMPLE.UNSPECIFIED,):
            return _in_colour(samples, page, "RGB")
        return _in_colour(samples, page, "RGBa" if extra == (EXTRASAMPLE.ASSOCALPHA,) else "RGBA")
    if count >= 4 and kind == PHOTOMETRIC.SEPARATED:
        return _in_colour(samples, page, "CMYK")
    if count >= 3 and kind in _WITH_BRIGHTNESS_FIRST:
        brightness = _as_bytes(samples[..., 0], page)
        return Raster(brightness, brightness)

    values = samples[..., 0]
    lightness = _lightness_of(values, page)
    if count == 1:
        return Raster(values, lightness)
    if count == 2 and any(extra in _ALPHAS for extra in page.extrasamples):
        white = 1 if values.dtype.kind == "f" else np.iinfo(lightness.dtype).max
        return on_white(values, lightness, samples[..., 1], white)
    raise InputError(f"the TIFF has {count} bands or channels; save one of them alone")


def _lightness_of(values: Numbers, page: TiffPage) -> Numbers:
    if page.photometric == PHOTOMETRIC.PALETTE:
        assert page.colormap is not None, "the palette is missing"
        colours = (page.colormap.T >> 8).astype(np.uint8)
        brightness: Numbers = in_colour(Image.fromarray(colours[None])).values[0]
        return brightness[values]
    if page.bitspersample < 8:  # so that such pages can share a stack with those of 8 bits
        values = _as_bytes(values, page)
    if page.photometric == PHOTOMETRIC.MINISWHITE:
        return -values if values.dtype.kind == "f" else ~values
    return values


def _in_colour(samples: Numbers, page: TiffPage, mode: str) -> Raster:
    """All levels go through Pillow as one tall image."""
    levels, rows, columns, _ = samples.shape
    data = _as_bytes(samples[..., : len(mode)], page).tobytes()
    image = Image.frombytes(mode, (columns, levels * rows), data)
    tall = in_colour(image.convert("RGBA") if mode == "RGBa" else image)
    shape = levels, rows, columns
    lightness, is_clear = (None if each is None else each.reshape(shape) for each in tall[1:3])
    return Raster(tall.values.reshape(shape), lightness, is_clear)


def _as_bytes(samples: Numbers, page: TiffPage) -> Numbers:
    """Scale them to the range from 0 to 255."""
    if samples.dtype.kind != "u":
        raise InputError(
            f"the TIFF has colours of {samples.dtype}, whose brightness is not known; save one"
            " channel alone, or if they are levels, save it as grey (photometric='minisblack')"
        )
    bits = page.bitspersample
    if isinstance(bits, tuple):  # such as (5, 6, 5), which tifffile has scaled already
        return samples
    scaled: Numbers = samples >> (bits - 8) if bits >= 8 else samples * (255 // (2**bits - 1))
    return scaled.astype(np.uint8, copy=False)
