"""What the readers of images share: colours, transparency, orientation, and pages as levels."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from ..._errors import InputError
from .raster import Numbers, Raster


class Page(NamedTuple):
    """The fields of a Raster, for one page. Its arrays may have a first axis of levels."""

    values: Numbers
    lightness: Numbers
    is_clear: NDArray[np.bool_] | None = None


def page_in_colour(image: Image.Image) -> Page:
    if not image.has_transparency_data:
        brightness = np.asarray(image.convert("L"))
        return Page(brightness, brightness)
    image = image.convert("RGBA")
    on_white = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image)
    is_clear = np.asarray(image.getchannel("A")) == 0
    return Page(np.asarray(image.convert("L")), np.asarray(on_white.convert("L")), is_clear)


def with_alpha(page: Page, alpha: Numbers, white: float) -> Page:
    """Lay a grey page on white. `alpha` is from 0 to `white`."""
    opacity = alpha / np.float32(white)
    lightness = page.lightness * opacity + white * (1 - opacity)
    if page.lightness.dtype.kind != "f":
        lightness = lightness.round().astype(page.lightness.dtype)
    return Page(page.values, lightness, alpha == 0)


def upright(page: Page, orientation: object) -> Page:
    """Turn a page as a viewer would, by the orientation in its EXIF or TIFF tags."""

    def turned(cells: Numbers) -> Numbers:
        if orientation in (3, 4, 6, 7):
            cells = cells[..., ::-1, :]
        if orientation in (2, 3, 7, 8):
            cells = cells[..., ::-1]
        return cells.swapaxes(-1, -2) if orientation in (5, 6, 7, 8) else cells

    values = turned(page.values)
    lightness = values if page.lightness is page.values else turned(page.lightness)
    return Page(values, lightness, None if page.is_clear is None else turned(page.is_clear))


def raster_of(pages: list[Page]) -> Raster:
    """Pages are levels, and one level makes a 2D raster."""
    first = pages[0].lightness
    for number, (_, lightness, _) in enumerate(pages, 1):
        if lightness.shape[-2:] != first.shape[-2:] or lightness.itemsize != first.itemsize:
            raise uneven_page(number)

    raster = Raster(_as_levels([page.values for page in pages]))
    if all(page.lightness is page.values for page in pages):
        raster = raster._replace(lightness=raster.values)
    else:
        raster = raster._replace(lightness=_as_levels([page.lightness for page in pages]))
    if all(page.is_clear is None for page in pages):
        return raster
    clear_cells = [
        np.zeros(values.shape, bool) if is_clear is None else is_clear
        for values, _, is_clear in pages
    ]
    return raster._replace(is_clear=_as_levels(clear_cells))


def _as_levels(arrays: list[Numbers]) -> Numbers:
    parts = [array.reshape(-1, *array.shape[-2:]) for array in arrays]
    levels = parts[0] if len(parts) == 1 else np.concatenate(parts)
    return levels[0] if len(levels) == 1 else levels


def uneven_page(number: int) -> InputError:
    return InputError(
        f"page {number} has another size or bit depth than page 1;"
        " pages are levels, so save them all alike"
    )
