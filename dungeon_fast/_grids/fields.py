"""The arguments of a field: `limit`, `fill`, and the `delays` of the ends that it spreads from."""

from __future__ import annotations

from math import inf
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from .._cells import MOST_WHOLE_MINUTES, TRAPPED
from .._rules import Rules
from .arrays import as_array, filled
from .keywords import as_integer, as_real
from .weights import MOST_MINUTES

if TYPE_CHECKING:
    from .._core.contract import Indices, Maps

_TOLERANCE = 1e-9  # relative; float minutes are exact to within this


def checked_limit(limit: Any, is_whole: bool) -> float:
    """Infinite if there is none. A real one is widened, as two searches may round differently."""
    if limit is None:
        return inf
    if is_whole:
        minutes = min(as_integer(limit, "limit must be an integer or None"), 2.0**31)
    else:
        minutes = as_real(limit, "limit must be a number or None") * (1 + _TOLERANCE)
    if not minutes >= 0:  # unlike `minutes < 0`, this also refuses NaN
        raise ValueError(f"limit must be 0 or more, or None for no limit, not {limit}")
    return minutes


def checked_fill(fill: Any, is_whole: bool) -> float:
    if fill is None:
        return TRAPPED if is_whole else inf
    if not is_whole:
        return as_real(fill, "fill must be a number")
    number = as_integer(fill, "fill must be an integer, such as 2**31 - 1")
    if not -(2**31) <= number < 2**31:
        raise ValueError(f"fill must fit an int32, so from -2**31 to 2**31 - 1, not {number}")
    return number


def _checked_delays(delays: object, count: int, name: str, is_whole: bool) -> NDArray[np.float64]:
    given = as_array(delays, "delays")
    if given.dtype.kind not in "iuf":
        raise TypeError(f"delays must hold numbers, not {given.dtype}")
    if given.ndim > 1 or given.size != count:
        raise ValueError(
            f"delays has the shape {given.shape}; give one number for each {name}, so {count};"
            " a mask's cells count in the order of np.argwhere, those in rock included"
        )
    minutes = filled(given.reshape(count).astype(np.float64), np.nan)
    is_sound = (minutes >= 0) & (minutes <= (MOST_WHOLE_MINUTES if is_whole else MOST_MINUTES))
    cure = f"it must be 0 or more, and at most {MOST_MINUTES}"
    if is_whole:
        is_sound &= minutes == minutes.round()
        cure = "it must be 0 or more, whole, and fit an int32; or else use a Terrain"
    if not is_sound.all():
        first = int(is_sound.argmin())
        raise ValueError(f"delays[{first}] is {given.flat[first]}; {cure}")
    return np.asarray(np.abs(minutes))  # which turns -0.0 into 0.0


class Sources:
    """The open ones among some ends, each with its number among them all, and its delay.

    `name` is "start" or "exit", for messages.
    """

    def __init__(self, maps: Maps, rules: Rules, ends: Indices, delays: object, name: str) -> None:
        self._maps = maps
        self._is_whole = rules.is_whole
        self._numbers = np.flatnonzero(np.frombuffer(maps.mask(ends), bool))
        self._cells = np.asarray(ends, np.int64)[self._numbers]
        self._delays = np.zeros(len(self._cells))
        if delays is not None:
            self._delays = _checked_delays(delays, len(ends), name, rules.is_whole)[self._numbers]

    def by_delay(self, limit: float, cell_count: int) -> tuple[Indices, NDArray[np.float64] | None]:
        """The cells and their delays as a backend takes them, for a search as far as `limit`."""
        if not self._delays.any():  # without delays, quicker engines apply
            return self._cells, None
        order = self._delays.argsort(kind="stable")
        cells, delays = self._cells[order], self._delays[order]
        if self._is_whole and min(limit, delays[-1] + cell_count) > MOST_WHOLE_MINUTES:
            self._check_that_minutes_fit(cells, delays, cell_count)
        return cells, delays

    def _check_that_minutes_fit(self, cells: Indices, delays: NDArray[Any], count: int) -> None:
        """They do if, within an int32, the sources reach all that they reach with no delays."""
        undelayed, delayed = np.empty((2, count), np.int32)
        self._maps.fields(cells, undelayed, inf, TRAPPED)
        self._maps.fields(cells, delayed, MOST_WHOLE_MINUTES, TRAPPED, delays=delays)
        if not np.array_equal(undelayed == TRAPPED, delayed == TRAPPED):
            raise ValueError(
                "with these delays, some minutes pass an int32 (2**31 - 1);"
                " make them smaller, or use a Terrain"
            )

    def labels(self, field: NDArray[Any]) -> NDArray[np.int32]:
        """For each cell, the lowest number of a source that gives its minutes, or -1."""
        labels = np.empty(field.shape, np.int32)
        is_unbeaten = field.take(self._cells) == self._delays  # no other got there first
        numbers = self._numbers[is_unbeaten].astype(np.int64)
        self._maps.nearest(self._cells[is_unbeaten], numbers, field, labels)
        return labels
