"""Chooses the open cells of a raster: those that --open names, or else by a guess.

A guess that is doubtful gets a warning, and one that is hopeless an error.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import NDArray

from .._errors import InputError
from .options import Options
from .ranges import Range, parse_ranges
from .readers.board import Board
from .readers.raster import Numbers, Raster

Mask = NDArray[np.bool_]

_NAME_THEM = "name the open values with --open (numbers, or LOW..HIGH); for costs, give --costs"
# These two tell real maps and scans of three phases from mazes with soft edges.
_NEAR_AN_EXTREME = 0.15  # of the range of lightness
_MANY_CELLS = 0.1  # of all


def board_of(raster: Raster, options: Options, warn: Callable[[str], None]) -> Board:
    ranges = None if options.open is None else parse_ranges(options.open)
    shade = None
    if ranges is not None:
        is_open = _cells_within(ranges, raster)
    elif options.costs and options.open is None:
        is_open = _cells_with_a_value(raster)
    elif raster.lightness is None:
        is_open = _cells_but_zeros(raster.values, warn)
    else:
        shade = options.open or "light"
        is_open = _cells_of_shade(shade, raster, raster.lightness, warn)

    costs = None
    if options.costs:
        is_open &= _cells_with_a_value(raster) & np.isfinite(raster.values)
        costs = raster.values
        _check_costs(costs, is_open)
    advice = partial(_advice, raster, is_open, options.open if ranges else None, shade)
    return Board(is_open.tobytes(), is_open.shape, advice, costs=costs)


def _cells_within(ranges: list[Range], raster: Raster) -> Mask:
    values = raster.values.view(np.uint8) if raster.values.dtype == bool else raster.values
    is_within = np.zeros(values.shape, bool)
    # A bound is rounded to the type of the values, so that 0.1 matches a float32's 0.1.
    with np.errstate(over="ignore"):
        for low, high in ranges:
            is_within |= (low <= values) & (values <= high)
    is_within &= _cells_with_a_value(raster)
    return is_within


def _cells_with_a_value(raster: Raster) -> Mask:
    has_value: Mask = ~np.isnan(raster.values)
    if raster.is_clear is not None:
        has_value &= ~raster.is_clear
    if raster.nodata is not None:
        with np.errstate(over="ignore"):
            has_value &= raster.values != raster.nodata
    return has_value


def _cells_but_zeros(values: Numbers, warn: Callable[[str], None]) -> Mask:
    """As the library reads `passable`, but with advice for the shell."""
    others = values[values != 0]
    if values.dtype.kind == "f" and (others != 1).any():
        raise InputError(f"some values are neither 0 nor 1; {_NAME_THEM}")
    if others.size and (others.min() < 0 or others.min() < others.max()):
        span = f"from {values.min()} to {values.max()}"
        warn(f"the values are {span}, and all but 0 are taken as open; {_NAME_THEM}")
    return np.not_equal(values, 0)


def _cells_of_shade(
    shade: str, raster: Raster, lightness: Numbers, warn: Callable[[str], None]
) -> Mask:
    """Light cells are those above the midpoint of the darkest and the lightest, over all pages."""
    darkest = np.float64(lightness.min())
    lightest = np.float64(lightness.max())
    if not np.isfinite([darkest, lightest]).all():
        raise InputError(f"the image has NaN or infinite values; {_NAME_THEM}")
    if darkest == lightest:
        raise InputError(
            f"the image has one shade only, with transparent counted as white; {_NAME_THEM}"
        )
    midpoint = darkest / 2 + lightest / 2  # halved first, since the sum could overflow
    is_open = lightness > midpoint if shade == "light" else lightness <= midpoint

    margin = _NEAR_AN_EXTREME * lightest - _NEAR_AN_EXTREME * darkest
    is_between = (darkest + margin < lightness) & (lightness < lightest - margin)
    share = np.count_nonzero(is_between) / lightness.size
    guess = "so it is only a guess to cut the values at their midpoint"
    if share >= _MANY_CELLS:
        warn(f"{share:.0%} of the cells are neither light nor dark, {guess}; {_NAME_THEM}")
    elif _does_nodata_mislead(raster, is_open):
        warn(f"the nodata value {raster.nodata:g} counts as a shade, {guess}; {_NAME_THEM}")
    return is_open


def _does_nodata_mislead(raster: Raster, is_open: Mask) -> bool:
    """It does not if it is simply the rock of a mask with two values."""
    if raster.nodata is None:
        return False
    has_value = _cells_with_a_value(raster)
    if has_value.all() or not has_value.any():
        return False
    data = raster.values[has_value]
    return bool(is_open[~has_value].any() or data.min() < data.max())


def _check_costs(costs: Numbers, is_open: Mask) -> None:
    is_bad = is_open & (costs < 0)
    if is_bad.any():
        cell = np.unravel_index(is_bad.argmax(), costs.shape)
        raise InputError(
            f"the cell {','.join(map(str, cell))} has the cost {costs[cell]}; to make rock of"
            " negative values, give --open 0.."
        )


def _advice(
    raster: Raster, is_open: Mask, named: str | None, shade: str | None, indices: list[int]
) -> str:
    """The value of the first end in rock, and an --open that would admit them all.

    `named` is the list of values that chose the open cells, and `shade` the shade, if either did.
    """
    has_value = _cells_with_a_value(raster) & np.isfinite(raster.values)
    if not has_value.flat[indices[0]]:
        return "it has no finite value, or is transparent or marked as nodata"
    texts = [_as_text(raster.values.flat[index]) for index in indices if has_value.flat[index]]
    own_values = ",".join(dict.fromkeys(texts))
    open_values = named or _as_range(raster, is_open)
    if open_values and _leaves_rock(f"{own_values},{open_values}", raster):
        cure = f"if that is floor too, give --open {own_values},{open_values}"
    else:
        cure = f"if that is the floor, give --open {own_values}"
    if shade is not None:
        other = "dark" if shade == "light" else "light"
        cure += f" or, only if the walls are {shade}, --open {other}"
    return f"its value is {texts[0]}; {cure}"


def _leaves_rock(listed: str, raster: Raster) -> bool:
    return not _cells_within(parse_ranges(listed) or [], raster).all()


def _as_range(raster: Raster, is_open: Mask) -> str | None:
    """A range for --open that names just these cells, if there is one."""
    values = raster.values[is_open]
    if values.size == 0:
        return None
    low, high = _as_text(values.min()), _as_text(values.max())
    for text in (f"{low}..", f"..{high}", f"{low}..{high}"):
        if np.array_equal(_cells_within(parse_ranges(text) or [], raster), is_open):
            return text
    return None


def _as_text(value: np.generic) -> str:
    """With the fewest digits that give it back in its own type."""
    return str(np.uint8(value) if isinstance(value, np.bool_) else value).removesuffix(".0")
