"""A grid in which moves take different times."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from .neighbour_grid import NeighbourGrid
from .rules import Keywords, weighted_rules

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

    from .checks.cells import Cells
    from .checks.weights import Ground
    from .pickles import GridState


class Terrain(NeighbourGrid[float, "np.float64"]):
    """A 2D or 3D grid in which a move takes its length times the cost of the cell that it enters.

    Minutes are floats, right to a relative 1e-9. Like a Dungeon, it copies its arrays and never
    changes, serves any number of threads, and can be pickled. Each parameter can be read back as
    an attribute.

    Parameters
    ----------
    passable : array_like
        Of shape (rows, columns) or (levels, rows, columns), with 1 to 2**30 cells. Bools or
        integers, non-zero for open and 0 for rock, or floats that are all 0 or 1. The masked cells
        of a masked array are rock.
    start, exit : cell, sequence of cells or bool mask, optional
        The grid's own ends, which a method uses if it is given none. A cell is an index into
        `passable`, such as (0, 2), and a mask has the shape of `passable`.
    costs : array_like, optional
        Of the shape of `passable`; by default all 1. A cost must be finite and 0 or more in an
        open cell, and is ignored in rock. A masked cost makes its cell rock.
    spacing : float or sequence of float, optional
        The size of a cell along each axis, or one number for all; by default 1. A move's length
        is that of the straight line, so by default a diagonal is sqrt(2) or sqrt(3).
    connectivity : int, optional
        The number of a cell's neighbours: 4 or 8 in 2D, and 6, 18 or 26 in 3D. The default has no
        diagonals.
    cut_corners : bool, default False
        If true, a diagonal needs only its two ends to be open. If false, it needs every cell of
        the square or cube that it crosses.
    move_lengths : sequence of float, optional
        In place of `spacing`: the length of a move along one axis, two and three, as many as
        `connectivity` allows. For (a, b, c), it needs 0 < a <= b <= a + a and b <= c <= b + a.
    average_costs : bool, default False
        Whether a move pays the mean cost of its two cells instead, as in GIS tools.
    wrap : bool or sequence of bool, default False
        Whether the first cell of an axis lies past its last: one bool, or one for each axis.
    ends_in_rock : {"raise", "trapped"}, default "raise"
        Whether a start or an exit in rock is a ValueError or is ignored, here and in the methods.
        If no start or no exit is left, there is no route. A mask's cells in rock are always
        ignored, but with "raise" a query needs one open start.

    Raises
    ------
    ValueError
        If an argument has the wrong shape or an unknown value, an end is in rock, a cost or a
        length is out of range, or both `spacing` and `move_lengths` are given.
    IndexError
        If a cell is out of range. Negative indices are out of range.
    TypeError
        If an argument has the wrong type, such as other floats for `passable`.

    Warns
    -----
    UserWarning
        If `passable` looks like costs or a grey image, or ends can be read in two ways: see
        `Dungeon`.

    See Also
    --------
    Dungeon : A quicker grid, in which every move takes a minute.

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
        from .checks.passable import checked_mask

        keywords = Keywords(
            connectivity,
            cut_corners,
            wrap,
            ends_in_rock=ends_in_rock,
            costs=costs,
            spacing=spacing,
            move_lengths=move_lengths,
            average_costs=average_costs,
        )
        self._check_and_load(checked_mask(passable, costs), keywords)
        self._check_and_keep_ends(start, exit)

    def _restore(self, saved: GridState, keywords: Keywords) -> None:
        self._check_and_load(saved.mask_array(), keywords)

    def _check_and_load(self, mask: NDArray[np.generic], keywords: Keywords) -> None:
        rules, mask = weighted_rules(keywords, mask, mask.shape)
        self._load(mask, mask.shape, rules)

    @property
    def _ground(self) -> Ground:
        assert self._rules.ground is not None
        return self._rules.ground

    @property
    def costs(self) -> NDArray[Any] | None:
        """A read-only copy as uint8, float32 or float64, or None. In rock it may differ."""
        return None if self._ground.costs is None else self._ground.costs.view()

    @property
    def spacing(self) -> tuple[float, ...]:
        """The size of a cell along each axis. With `move_lengths`, it is all 1 and unused."""
        return self._ground.spacing

    @property
    def move_lengths(self) -> tuple[float, ...] | None:
        """The length of a move along one, two and three axes, or None if `spacing` decides."""
        return self._ground.move_lengths

    @property
    def average_costs(self) -> bool:
        """Whether a move pays the mean of its two cells, and not the cell that it enters."""
        return self._ground.average_costs

    def _pickled_part(self, name: str) -> object:
        if name == "costs" and self.costs is not None:
            return self.costs.dtype.str, self.costs.tobytes()
        return super()._pickled_part(name)
