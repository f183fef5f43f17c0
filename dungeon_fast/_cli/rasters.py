"""The numbers in a file, before any cell is chosen as open. Libraries decode the files."""

from __future__ import annotations

import errno
import io
import logging
import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from math import prod
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .. import InputError

Numbers = NDArray[Any]
_MAX_CELLS = 1 << 30
_DEGREE = 111_195  # metres
_BRIGHTNESS = 0.299, 0.587, 0.114  # of red, green and blue


class Raster(NamedTuple):
    """All its arrays have one shape."""

    values: Numbers  # as docs/cli.md defines them. What is masked, or NaN, is always rock
    lightness: Numbers | None = None  # of an image, as a viewer shows it on white
    is_clear: NDArray[np.bool_] | None = None  # wholly transparent, so light but with no value
    spacing: tuple[float, float] | None = None  # a cell's height and width, if it is a GIS's map


def check_size(*sides: int) -> None:
    """Call this before the cells take any memory."""
    if prod(sides) == 0:
        raise InputError(f"it has no cells, but the shape {sides}")
    if prod(sides) > _MAX_CELLS:
        size = " x ".join(str(side) for side in sides if side > 1)
        raise InputError(f"{size} cells are more than the limit of 2^30; crop it, or scale it down")


@contextmanager
def decoding(fault: str, extra: str = "") -> Iterator[None]:
    """Make one InputError of whatever a library raises, and silence what it says of metadata."""
    logging.getLogger("tifffile").disabled = True
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            yield
    except (InputError, MemoryError):
        raise
    except ModuleNotFoundError as error:
        raise InputError(f"this needs the module {error.name}: install {extra}") from error
    except Exception as error:  # the decoders raise many kinds
        # Windows gives this number for a file that is shorter than its mapping.
        if isinstance(error, OSError) and error.errno == errno.ENOMEM and os.name != "nt":
            raise MemoryError from error
        raise InputError(fault.format(error.__cause__ or error)) from error


def read_array(file: io.FileIO) -> Raster:
    cure = "write it with numpy.save, since pickled objects are never loaded"
    with decoding(f"this is not a whole .npy file of numbers ({{}}); {cure}"):
        # A mapping never runs a pickle, and takes no memory on the word of a header.
        values = np.asarray(np.lib.format.open_memmap(str(file.name), mode="r"))
    if values.dtype.kind not in "biuf":
        raise InputError(f"the array holds {values.dtype}; save numbers or bools instead")
    if values.ndim not in (2, 3):
        forms = "(rows, columns) or (levels, rows, columns)"
        raise InputError(f"the array has the shape {values.shape}; save cells as {forms}")
    check_size(*values.shape)
    return Raster(values)


def read_ascii_grid(file: io.FileIO) -> Raster:
    raster = read_with_rasterio(str(file.name), driver="AAIGrid", DATATYPE="Float64")
    return raster._replace(lightness=None)


def read_with_rasterio(path: str, **options: str) -> Raster:
    """The driver is named, and the path is absolute, so that GDAL follows no link or URL."""
    with decoding("the raster is cut off or damaged ({}); save it again", "dungeon_fast[gis]"):
        import rasterio

        with rasterio.open(Path(path).absolute(), **options) as dataset:
            check_size(*dataset.shape)
            bands = [band.name for band in dataset.colorinterp if band.name != "alpha"]
            if dataset.subdatasets:
                raise InputError("the GeoTIFF has several pages; save one of them alone")
            if bands == ["red", "green", "blue"] and dataset.dtypes[0] in ("uint8", "uint16"):
                colours = dataset.read((1, 2, 3)) >> (8 * (dataset.dtypes[0] == "uint16"))
                values = np.tensordot(_BRIGHTNESS, colours, 1).round().astype(np.uint8)
            elif len(bands) != 1 or "complex" in dataset.dtypes[0]:
                what = f"{len(bands)} bands of {dataset.dtypes[0]}"
                raise InputError(f"the raster has {what}; save one band of real numbers alone")
            else:
                values = dataset.read(1)
            lightness = values
            if bands == ["palette"]:
                palette = np.array(list(dataset.colormap(1).values()))
                lightness = (palette[:, :3] @ _BRIGHTNESS)[values]
            elif (dataset.scales[0], dataset.offsets[0]) != (1, 0):
                lightness = values = values * np.float64(dataset.scales[0]) + dataset.offsets[0]
            width, height = dataset.res
            if dataset.crs and dataset.crs.is_geographic and width != height:
                latitude = np.radians((dataset.bounds.top + dataset.bounds.bottom) / 2)
                width, height = width * np.cos(latitude) * _DEGREE, height * _DEGREE
            values = np.ma.array(values, mask=dataset.dataset_mask() == 0)
            return Raster(values, lightness, spacing=(abs(height), abs(width)))
