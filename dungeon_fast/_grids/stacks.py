"""One query on each grid of an (N, levels, rows, columns) or (N, rows, columns) stack."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._core.contract import Maps, Sharing, Stop
from .arrays import checked_out
from .batches import Route, routes_of
from .fields import checked_fill, checked_limit
from .grid import Cells
from .stack import Stack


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
    """Find the minutes from start to exit on each of N grids.

    Parameters
    ----------
    passable : array_like
        N grids, of shape (N, rows, columns) or (N, levels, rows, columns). True is open.
    starts, exits : array_like of int or bool
        A cell for each grid, of shape (N, axes), or one cell for all. Or any number for each grid,
        as a bool mask of the stack's shape; the nearest pair then counts.
    connectivity, cut_corners, wrap, prefer_straight : optional
        The moves in every grid, as for a `Dungeon`.
    ends_in_rock : {"raise", "trapped"}, default "raise"
        Whether an end in rock fails the whole call, or only leaves its own grid with no route.
        A mask's cells in rock are always ignored, but with "raise" each grid needs an open start.
    costs, spacing, move_lengths, average_costs : optional
        As for a `Terrain`, but `costs` has the shape of the whole stack. If any of these differs
        from its default, minutes are floats and `prefer_straight` is refused.
    threads : int, default 1
        How many threads share the grids. 0 uses every CPU.

    Returns
    -------
    ndarray
        N minutes: int32 with TRAPPED (-1) for no route or, if they are floats, float64 with inf.

    Raises
    ------
    ValueError, IndexError, TypeError
        As for a `Dungeon` or a `Terrain`, here and in every function for stacks.

    Examples
    --------
    >>> from dungeon_fast import solve_stack
    >>> stack = [[[1, 1, 1]], [[1, 0, 1]]]
    >>> solve_stack(stack, (0, 0), (0, 2)).tolist()
    [2, -1]
    >>> solve_stack(stack, (0, 0), (0, 2), costs=[[[1, 2, 3]], [[1, 1, 1]]]).tolist()
    [5.0, inf]
    """
    keywords = connectivity, cut_corners, wrap, prefer_straight, ends_in_rock
    stack = Stack(passable, threads, keywords, (costs, spacing, move_lengths, average_costs))
    minutes = np.empty(stack.count, stack.dtype)

    def solve(maps: Maps, part: slice, ends: list[NDArray[Any]], stop: Stop) -> None:
        maps.minutes(ends[0], ends[1], minutes[part], stack.sharing, stop)

    stack.run(solve, starts=starts, exits=exits)
    return minutes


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
) -> list[Route]:
    """Find a quickest route on each of N grids.

    Parameters
    ----------
    passable, starts, exits : array_like
    connectivity, cut_corners, wrap, prefer_straight, ends_in_rock : optional
    costs, spacing, move_lengths, average_costs, threads : optional
        As for `solve_stack`.

    Returns
    -------
    list of ndarray or None
        For each grid, an int32 array of shape (cells, axes) with both ends included, or None if
        there is no route. `Dungeon.route` says which of equally quick routes it is.

    Examples
    --------
    >>> from dungeon_fast import routes_stack
    >>> stack = [[[1, 1, 1], [1, 1, 1]], [[1, 0, 1], [1, 0, 1]]]
    >>> found, blocked = routes_stack(stack, (1, 0), (1, 2), connectivity=8, prefer_straight=True)
    >>> found.tolist(), blocked
    ([[1, 0], [1, 1], [1, 2]], None)
    """
    keywords = connectivity, cut_corners, wrap, prefer_straight, ends_in_rock
    stack = Stack(passable, threads, keywords, (costs, spacing, move_lengths, average_costs))
    routes: list[Route] = [None] * stack.count

    def find(maps: Maps, part: slice, ends: list[NDArray[Any]], stop: Stop) -> None:
        # With costs, a shared search may pick another route, which would depend on the other items.
        sharing = stack.sharing if stack.is_whole else Sharing.UNSORTED
        routes[part] = routes_of(maps, ends[0], ends[1], len(stack.shape), sharing, stop)

    stack.run(find, starts=starts, exits=exits)
    return routes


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
    """Find the minutes from a start to every cell, on each of N grids.

    With `costs`, these are not the minutes back to the start, unless `average_costs` is given.

    Parameters
    ----------
    passable : array_like
        N grids, of shape (N, rows, columns) or (N, levels, rows, columns). True is open.
        For N fields on one map, pass np.broadcast_to(grid, (N, *grid.shape)), and any costs
        likewise. The map is then loaded once.
    starts : array_like of int or bool
        A cell for each grid, of shape (N, axes), or one cell for all. Or any number for each grid,
        as a bool mask of the stack's shape.
    limit : int or float, optional
        Search no farther than this many minutes. It must be an int unless minutes are floats.
    out : ndarray, optional
        An array to reuse: writable, C-contiguous, and with the result's shape and dtype.
    fill : int or float, optional
        The value for rock, for cells that cannot be reached, and for those beyond `limit`. By
        default TRAPPED (-1), or inf if minutes are floats.
    connectivity, cut_corners, wrap, prefer_straight, ends_in_rock : optional
    costs, spacing, move_lengths, average_costs, threads : optional
        As for `solve_stack`.

    Returns
    -------
    ndarray
        The minutes, in the shape of `passable`: int32, or float64 with a keyword that only a
        `Terrain` has. It is `out`, if that was given.

    Examples
    --------
    >>> from dungeon_fast import distances_stack
    >>> distances_stack([[[1, 1, 1]], [[1, 0, 1]]], [(0, 0), (0, 2)]).tolist()
    [[[0, 1, 2]], [[-1, -1, 0]]]
    """
    keywords = connectivity, cut_corners, wrap, prefer_straight, ends_in_rock
    stack = Stack(passable, threads, keywords, (costs, spacing, move_lengths, average_costs))
    bound = checked_limit(limit, stack.is_whole)
    unreached = checked_fill(fill, stack.is_whole)
    minutes = checked_out(out, (stack.count, *stack.shape), stack.dtype)

    def spread(maps: Maps, part: slice, ends: list[NDArray[Any]], stop: Stop) -> None:
        maps.fields(ends[0], minutes[part], bound, unreached, stop)

    stack.run(spread, starts=starts)
    return minutes


def directions_stack(
    passable: ArrayLike,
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
) -> NDArray[np.int8]:
    """Find every cell's first move towards an exit, on each of N grids: an optimal policy.

    Parameters
    ----------
    passable, exits : array_like
    connectivity, cut_corners, wrap, prefer_straight, ends_in_rock : optional
    costs, spacing, move_lengths, average_costs, threads : optional
        As for `solve_stack`.

    Returns
    -------
    ndarray of int8
        Of shape (*passable.shape, axes): for each grid, what `Dungeon.directions` gives.

    Examples
    --------
    >>> from dungeon_fast import directions_stack
    >>> directions_stack([[[1, 1, 1]], [[1, 0, 1]]], (0, 2)).tolist()
    [[[[0, 1], [0, 1], [0, 0]]], [[[0, 0], [0, 0], [0, 0]]]]
    """
    keywords = connectivity, cut_corners, wrap, prefer_straight, ends_in_rock
    stack = Stack(passable, threads, keywords, (costs, spacing, move_lengths, average_costs))
    steps = np.empty((stack.count, *stack.shape, len(stack.shape)), np.int8)
    stack.run(
        lambda maps, part, ends, stop: maps.directions(ends[0], steps[part], stop), exits=exits
    )
    return steps
