"""Checks `delays`: for each end, the minute at which it sets out."""

from __future__ import annotations

from typing import Any

from ..._cells import MOST_WHOLE_MINUTES
from .arrays import as_array, holds_huge_integers, is_masked
from .extra import NDArray, np
from .weights import MOST_MINUTES


def checked_delays(delays: object, count: int, name: str, is_whole: bool) -> NDArray[np.float64]:
    """A copy, for `count` ends that are each a `name`."""
    given = as_array(delays, "delays")
    is_huge = holds_huge_integers(given)
    if given.dtype.kind not in "iuf" and not is_huge:
        raise TypeError(f"delays must hold numbers, not {given.dtype}")
    if given.ndim > 1 or given.size != count:
        raise ValueError(
            f"delays has the shape {given.shape}; give one number for each {name}, so {count};"
            " a mask's cells count in the order of np.argwhere, those in rock included"
        )
    given = given.reshape(count)
    if is_masked(given):
        _refuse_any(np.ma.getmaskarray(given), given, f"leave that {name} out")
        given = np.asarray(given)
    if not is_huge:
        given = given.astype(np.result_type(given, np.int64))  # so that the bounds compare exactly

    _refuse_any(~(given >= 0), given, "it must be 0 or more")
    if is_whole:
        _refuse_any(given > MOST_WHOLE_MINUTES, given, "a Dungeon's minutes must fit an int32")
        _refuse_any(
            given % 1 != 0, given, "a Dungeon's minutes are whole; round it, or use a Terrain"
        )
    else:
        _refuse_any(given > MOST_MINUTES, given, f"it must be at most {MOST_MINUTES}")
    return np.abs(given.astype(np.float64))  # which turns -0.0 into 0.0


def _refuse_any(is_bad: NDArray[Any], delays: NDArray[Any], cure: str) -> None:
    if is_bad.any():
        first = int(is_bad.argmax())
        raise ValueError(f"delays[{first}] is {delays[first]}; {cure}")
