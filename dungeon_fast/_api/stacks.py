"""One query on each grid of an (N, levels, rows, columns) or (N, rows, columns) stack."""

from __future__ import annotations

from collections.abc import Sequence
from math import inf
from typing import TYPE_CHECKING, Any

from .._base.shape import TRAPPED
from .checks.options import GroundKeywords, real, real_limit, whole_fill, whole_limit

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

    from .checks.cells import Cells


def solve_stack(
    passable: ArrayLike,
    starts: Cells,
    exits: Cells,
    *,
    connectivity: int | None = None,
    cut_corners: bool = False,
    wrap: bool | Sequence[bool] = False,
    prefer_straight: bool = False,
    ends_in_rock: str = "raise",
    costs: ArrayLike | None = None,
    spacing: ArrayLike | None = None,
    move_lengths: ArrayLike | None = None,
    average_costs: bool = False,
    threads: int = 1,
) -> NDArray[Any]:
    """The minutes for each grid of a stack. Ends are N cells, or one for all."""
    from .checked_stack import Stack

    ground = GroundKeywords(costs, spacing, move_lengths, average_costs)
    stack = Stack(passable, connectivity, cut_corners, wrap, prefer_straight, ground)
    batch = stack.batch({"starts": starts, "exits": exits}, ends_in_rock, threads)
    return batch.escape_times(stack.minutes_type)


def routes_stack(
    passable: ArrayLike,
    starts: Cells,
    exits: Cells,
    *,
    connectivity: int | None = None,
    cut_corners: bool = False,
    wrap: bool | Sequence[bool] = False,
    prefer_straight: bool = False,
    ends_in_rock: str = "raise",
    costs: ArrayLike | None = None,
    spacing: ArrayLike | None = None,
    move_lengths: ArrayLike | None = None,
    average_costs: bool = False,
    threads: int = 1,
) -> list[NDArray[np.int32] | None]:
    """What `route` gives for each grid of a stack, as arrays of shape (cells, axes)."""
    from .checked_stack import Stack

    ground = GroundKeywords(costs, spacing, move_lengths, average_costs)
    stack = Stack(passable, connectivity, cut_corners, wrap, prefer_straight, ground)
    return stack.batch({"starts": starts, "exits": exits}, ends_in_rock, threads).routes()


def distances_stack(
    passable: ArrayLike,
    starts: Cells,
    *,
    limit: float | None = None,
    out: NDArray[Any] | None = None,
    fill: float | None = None,
    connectivity: int | None = None,
    cut_corners: bool = False,
    wrap: bool | Sequence[bool] = False,
    prefer_straight: bool = False,
    ends_in_rock: str = "raise",
    costs: ArrayLike | None = None,
    spacing: ArrayLike | None = None,
    move_lengths: ArrayLike | None = None,
    average_costs: bool = False,
    threads: int = 1,
) -> NDArray[Any]:
    """What `distances` gives for each grid of a stack, in an array of the stack's shape."""
    from .checked_stack import Stack
    from .checks.arrays import checked_out

    ground = GroundKeywords(costs, spacing, move_lengths, average_costs)
    stack = Stack(passable, connectivity, cut_corners, wrap, prefer_straight, ground)
    if stack.minutes_type == "int32":
        limit = whole_limit(limit)
        fill = TRAPPED if fill is None else whole_fill(fill)
    else:
        limit = real_limit(limit)
        fill = inf if fill is None else real(fill, "fill must be a number")
    batch = stack.batch({"starts": starts}, ends_in_rock, threads)
    minutes = checked_out(out, (batch.count, *batch.shape), stack.minutes_type)
    batch.fields(limit, fill, minutes)
    return minutes
