"""Reads a TIFF with tifffile: which of its pages are levels, and whether they are all there.

A TIFF is a chain of pages, each a list of tags that points to its data. From metadata such as
ImageJ's, tifffile groups pages into *series*: arrays with named axes. It calls a series *truncated*
if one page of tags stands for all its levels, which is no damage, and a page *shaped* if it has
tifffile's own metadata.
"""

from __future__ import annotations

import logging
from contextlib import suppress
from math import prod
from typing import BinaryIO

import imagecodecs
import numpy as np
from tifffile import PHOTOMETRIC, TiffFile, TiffPage, TiffPageSeries

from ..._errors import InputError
from .board import checked_shape
from .pages import Page, raster_of, uneven_page, upright
from .pictures import read_picture
from .raster import Numbers, Raster
from .tiff_samples import page_of_samples

logging.getLogger("tifffile").disabled = True  # a bad image gets one line, which is ours

_FAX = 2, 3, 4  # the codes of CCITT's compressions, whose names differ between versions of tifffile


def read_tiff(file: BinaryIO) -> Raster:
    with TiffFile(file, _multifile=False) as tiff:  # OME's XML may name other files
        all_pages = [page.aspage() for page in tiff.pages]
        _check_chain_of_pages(tiff)
        levels = _level_pages(all_pages)
        first = levels[0]
        if first.compression in _FAX and not hasattr(imagecodecs, "ccittfax4_decode"):
            return _read_fax_with_pillow(file, first)
        all_series = _described_series(tiff, levels)
        for series in all_series:
            _check_one_volume(series, is_one_of_many=tiff.is_ome and len(all_series) > 1)
        if any(series.is_truncated for series in all_series):
            pages = _read_unlisted_levels(all_series, first)
        else:
            _check_count_of_imagej(tiff, levels)
            pages = _read_pages(levels, masks=[page for page in all_pages if page.is_mask])
        orientation = first.tags.valueof("Orientation")
        nodata = _nodata_of(first)
    return raster_of([upright(page, orientation) for page in pages])._replace(nodata=nodata)


def _read_fax_with_pillow(file: BinaryIO, first: TiffPage) -> Raster:
    """No imagecodecs that runs on Python 3.10 or NumPy 1 has this codec."""
    raster = read_picture(file, formats=("TIFF",))
    if first.photometric == PHOTOMETRIC.MINISWHITE:  # Pillow gives 1 for white in any case
        return raster._replace(values=1 - raster.values)
    return raster


def _check_chain_of_pages(tiff: TiffFile) -> None:
    """At a link to a page that is cut off, tifffile just stops. The last link must be 0."""
    link_size = tiff.tiff.offsetsize
    tiff.filehandle.seek(tiff.pages.next_page_offset or 0)
    if len(tiff.pages) == 0 or tiff.filehandle.read(link_size) != bytes(link_size):
        raise EOFError(f"page {len(tiff.pages) + 1} is missing")


def _level_pages(pages: list[TiffPage]) -> list[TiffPage]:
    """All but masks of transparency, and smaller copies such as a GeoTIFF's overviews."""
    images = [page for page in pages if not page.is_mask] or pages
    full_size = _size_of(next((page for page in images if not page.is_reduced), images[0]))
    levels = [page for page in images if not page.is_reduced or _size_of(page) == full_size]
    for number, page in enumerate(levels, 1):
        if _size_of(page) != full_size:
            raise uneven_page(number)
    checked_shape(sum(page.imagedepth for page in levels), *full_size)
    return levels


def _size_of(page: TiffPage) -> tuple[int, int]:
    return page.imagelength, page.imagewidth


def _described_series(tiff: TiffFile, levels: list[TiffPage]) -> list[TiffPageSeries]:
    """The arrays that the file's metadata makes of its pages."""
    # A file that tifffile wrote page by page describes each page as an array. That says nothing,
    # and listing them takes quadratic time.
    if all(page.is_shaped and "truncated" not in page.description for page in levels):
        return []
    # The metadata may also describe a larger stack, from which this file was split off.
    samples = sum(page.size for page in levels)
    return [
        series
        for series in tiff.series
        if not series.keyframe.is_mask and (series.is_truncated or series.size <= samples)
    ]


def _check_one_volume(series: TiffPageSeries, is_one_of_many: bool) -> None:
    """Refuse pages that differ by more than their level, such as by their channel."""
    sides = dict(zip(series.dims, series.shape, strict=True))
    if sides.get("channel", 1) > 1:
        raise InputError(
            f"the TIFF has {sides['channel']} channels, which are no levels; save one channel alone"
            " (in ImageJ, Split Channels), or if they are levels, save it with the axes ZYX"
        )
    page_sides = [
        side
        for axis, side in zip(series.axes, series.shape, strict=True)
        if axis not in "YXS" and side > 1
    ]
    if len(page_sides) > 1 or (page_sides and is_one_of_many):
        raise InputError(
            f"the TIFF holds several volumes, with the axes {series.axes} and the shape"
            f" {series.shape}; save one of them alone"
        )


def _check_count_of_imagej(tiff: TiffFile, levels: list[TiffPage]) -> None:
    """If a stack with one page of tags is cut, tifffile reads it as that page alone."""
    count = (tiff.imagej_metadata or {}).get("images", 1)
    first = levels[0]
    # libtiff puts the tags last, and copies the description to a page that it takes from a stack.
    has_imagej_layout = first.offset < first.dataoffsets[0]
    if len(levels) == 1 and count > 1 and has_imagej_layout:
        raise EOFError(f"it lacks some of its {count} levels")


def _read_unlisted_levels(all_series: list[TiffPageSeries], first: TiffPage) -> list[Page]:
    """Read a stack that has one page of tags for all levels, as ImageJ writes a large one."""
    _, _, rows, columns, _ = first.shaped
    level_count = sum(series.size for series in all_series) // first.size
    checked_shape(level_count, rows, columns)
    return [
        page_of_samples(_samples_last(series.asarray(), series.keyframe), series.keyframe)
        for series in all_series
    ]


def _read_pages(levels: list[TiffPage], masks: list[TiffPage]) -> list[Page]:
    pages = [page_of_samples(_read_samples(level), level) for level in levels]
    own_masks = [mask for mask in masks if _size_of(mask) == _size_of(levels[0])]
    if len(own_masks) != len(pages):
        return pages
    return [
        page._replace(is_clear=_read_samples(mask)[..., 0] == 0)
        for page, mask in zip(pages, own_masks, strict=True)
    ]


def _read_samples(page: TiffPage) -> Numbers:
    size = page.parent.filehandle.size
    strips = zip(page.dataoffsets, page.databytecounts, strict=False)
    is_cut = page.compression > 1 and any(begin + length > size for begin, length in strips)
    if is_cut or len(page.dataoffsets) < prod(page.chunked):  # tifffile would fill in the rest
        raise EOFError("a page lacks some of its data")
    return _samples_last(page.asarray(maxworkers=1), page)


def _samples_last(data: Numbers, page: TiffPage) -> Numbers:
    """The data of one or more such pages, in the shape (levels, rows, columns, samples)."""
    if data.size == 0:
        raise ValueError("a page has samples of no known type")
    planes, depth, rows, columns, samples = page.shaped
    by_plane = data.reshape(-1, planes, depth, rows, columns, samples)
    return np.moveaxis(by_plane, 1, -1).reshape(-1, rows, columns, planes * samples)


def _nodata_of(page: TiffPage) -> float | None:
    with suppress(ValueError):
        return float(page.tags.valueof("GDAL_NODATA", "").replace(",", "."))
    return None
