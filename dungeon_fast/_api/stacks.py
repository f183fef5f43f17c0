"""One query on each grid of an (N, levels, rows, columns) or (N, rows, columns) stack.

Starts and exits are N cells each, or one cell for all N. The moves are as in a Dungeon.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from .._base.shape import TRAPPED
from .checks.options import checked_moves, whole_fill, whole_limit

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

    from .batches import Batch
    from .checks.cells import Cells


def _batch(
    passable: ArrayLike, connectivity: int | None, cut_corners: bool, threads: int, **ends: object
) -> Batch:
    from .batches import Batch
    from .checks.passable import checked_passable

    stack = checked_passable(passable, is_stack=True)
    moves = checked_moves(stack.shape[1:], connectivity, cut_corners, wrap=False)
    return Batch.on_stack(stack, moves, ends, threads)


def solve_stack(
    passable: ArrayLike,
    starts: Cells,
    exits: Cells,
    *,
    connectivity: int | None = None,
    cut_corners: bool = False,
    threads: int = 1,
) -> NDArray[np.int32]:
    """The minutes for each grid of a stack, or TRAPPED. Ends are N cells, or one for all."""
    batch = _batch(passable, connectivity, cut_corners, threads, starts=starts, exits=exits)
    return batch.escape_times("int32")


def routes_stack(
    passable: ArrayLike,
    starts: Cells,
    exits: Cells,
    *,
    connectivity: int | None = None,
    cut_corners: bool = False,
    threads: int = 1,
) -> list[NDArray[np.int32] | None]:
    """What Dungeon.route gives for each grid of a stack, as arrays of shape (cells, axes)."""
    batch = _batch(passable, connectivity, cut_corners, threads, starts=starts, exits=exits)
    return batch.routes()


def distances_stack(
    passable: ArrayLike,
    starts: Cells,
    *,
    limit: int | None = None,
    out: NDArray[np.int32] | None = None,
    fill: int = TRAPPED,
    connectivity: int | None = None,
    cut_corners: bool = False,
    threads: int = 1,
) -> NDArray[np.int32]:
    """What Dungeon.distances gives for each grid of a stack, in an array of the stack's shape."""
    from .checks.arrays import checked_out

    limit = whole_limit(limit)
    fill = whole_fill(fill)
    batch = _batch(passable, connectivity, cut_corners, threads, starts=starts)
    minutes = checked_out(out, (batch.count, *batch.shape), "int32")
    batch.fields(limit, fill, minutes)
    return minutes
