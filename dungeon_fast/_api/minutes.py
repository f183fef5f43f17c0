"""The two types of minutes: whole where every move takes one, and real everywhere else."""

from __future__ import annotations

from collections.abc import Callable
from math import inf
from typing import NamedTuple

from .._cells import TRAPPED
from .checks.options import real_fill, real_limit, whole_fill, whole_limit


class MinutesType(NamedTuple):
    dtype: str  # of an array of them, as NumPy names it
    code: str  # the same, as the module `array` does
    unreached: float  # what such an array holds where there is no route
    checked_limit: Callable[[object], float]
    checked_fill: Callable[[object], float]


WHOLE = MinutesType("int32", "i", TRAPPED, whole_limit, whole_fill)
REAL = MinutesType("float64", "d", inf, real_limit, real_fill)
