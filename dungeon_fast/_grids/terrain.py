"""A grid in which moves take different times."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .arrays import checked_mask
from .grid import Cells, Grid
from .keywords import checked_rules
from .weights import checked_costs, with_terrain_keywords, with_weights


class Terrain(Grid[float, np.float64, np.int8]):
    """A 2D or 3D grid in which a move takes its length times the cost of the cell that it enters.

    Minutes are floats, right to a relative 1e-9. Like a Dungeon, it copies its arrays and never
    changes, serves any number of threads, and can be pickled. Each parameter can be read back as
    an attribute.

    Parameters
    ----------
    passable, start, exit : array_like, and optional cells
        The open cells and the grid's own ends, as for a `Dungeon`. Beside `costs`, a `passable`
        with several integers is accepted if it has some 0, or is those costs.
    costs : array_like, optional
        Of the shape of `passable`; by default all 1. A cost must be finite and 0 or more in an
        open cell, and is ignored in rock. A masked cost makes its cell rock.
    spacing : float or sequence of float, optional
        The size of a cell along each axis, or one number for all; by default 1. A move's length
        is that of the straight line, so by default a diagonal is sqrt(2) or sqrt(3).
    move_lengths : sequence of float, optional
        In place of `spacing`: the length of a move along one axis, two and three, as many as
        `connectivity` allows. For (a, b, c), it needs 0 < a <= b <= a + a and b <= c <= b + a.
    average_costs : bool, default False
        Whether a move pays the mean cost of its two cells instead, as in GIS tools.
    connectivity, cut_corners, wrap, ends_in_rock : optional
        As for a `Dungeon`.

    Raises
    ------
    ValueError, IndexError, TypeError
        As for a `Dungeon`, here and in every method. Also if a cost or a length is out of range.

    Examples
    --------
    >>> from dungeon_fast import Terrain
    >>> passable = [[1, 1, 1], [1, 1, 1]]
    >>> Terrain(passable, costs=[[1, 9, 1], [1, 1, 1]]).route((0, 0), (0, 2))
    [(0, 0), (1, 0), (1, 1), (1, 2), (0, 2)]
    >>> Terrain(passable, connectivity=8, spacing=(3, 4)).escape_time((0, 0), (1, 1))
    5.0
    >>> Terrain(passable, connectivity=8, move_lengths=(2, 3)).escape_time((0, 0), (1, 2))
    5.0
    """

    __module__ = "dungeon_fast"  # pickles must name the public home
    __slots__ = ()
    _NAME = "Terrain"

    def __init__(
        self,
        passable: ArrayLike,
        start: Cells | None = None,
        exit: Cells | None = None,
        *,
        costs: ArrayLike | None = None,
        spacing: ArrayLike | None = None,
        connectivity: int | None = None,
        cut_corners: bool = False,
        move_lengths: ArrayLike | None = None,
        average_costs: bool = False,
        wrap: bool | Sequence[bool] = False,
        ends_in_rock: str = "raise",
    ) -> None:
        mask = checked_mask(passable, costs)
        shape = mask.shape
        rules = checked_rules(shape, connectivity, cut_corners, wrap, ends_in_rock=ends_in_rock)
        rules = with_terrain_keywords(rules, shape, spacing, move_lengths, average_costs)
        rules, mask = with_weights(rules, shape, mask, checked_costs(costs, shape))
        self._load(mask, shape, rules)
        self._check_and_keep_ends(start, exit)

    def __setstate__(self, state: object) -> None:
        self._restore(state, Terrain.__init__)

    @property
    def connectivity(self) -> int:
        """The neighbours of a cell: 4 or 8 in 2D, and 6, 18 or 26 in 3D."""
        return self._rules.connectivity(self._shape)

    @property
    def cut_corners(self) -> bool:
        """Whether a diagonal needs only its two ends to be open."""
        return self._rules.cut_corners

    @property
    def costs(self) -> NDArray[Any] | None:
        """A read-only copy as uint8, float32 or float64, or None. In rock it may differ."""
        return None if self._rules.given_costs is None else self._rules.given_costs.view()

    @property
    def spacing(self) -> tuple[float, ...]:
        """The size of a cell along each axis. With `move_lengths`, it is all 1 and unused."""
        return self._rules.spacing

    @property
    def move_lengths(self) -> tuple[float, ...] | None:
        """The length of a move along one, two and three axes, or None if `spacing` decides."""
        return self._rules.move_lengths

    @property
    def average_costs(self) -> bool:
        """Whether a move pays the mean of its two cells, and not the cell that it enters."""
        return self._rules.average_costs
