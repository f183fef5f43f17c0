"""One query on each grid of an (N, levels, rows, columns) or (N, rows, columns) stack."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache
from math import prod
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._core import backend
from .._core.contract import LANE_CELLS, Maps, Sharing, Stop
from .._core.threads import share, thread_count
from .._rules import Rules
from .arrays import FOR_ONE_MAP, as_mask, check_values, checked_out, is_masked, shaped_passable
from .batches import Route, parts_of, routes_of
from .ends import checked_ends, checked_indices
from .fields import checked_fill, checked_limit
from .grid import Cells
from .keywords import as_flag, checked_rules
from .weights import checked_costs, with_terrain_keywords, with_weights

# Takes the maps of a part, that part, its ends (N indices or N masks each), and what stops it.
Job = Callable[[Maps, slice, list[NDArray[Any]], Stop], object]

_COPIED_CELLS = 1 << 20  # the most in a part, if any array must be copied
_PART_GRIDS = 1 << 14
_FEW_CELLS = 1 << 14  # take no longer to search than to cut into parts


class Policy(NamedTuple):
    """What `policy_stack` finds for N grids.

    Attributes
    ----------
    distances : ndarray
        In the stack's shape, each cell's minutes to the nearest exit of its grid: int32 with
        TRAPPED (-1) for no route or, if they are floats, float64 with inf.
    moves : ndarray of int8
        In the stack's shape, the row of `offsets` that is each cell's first move on a quickest
        route, as in `directions_stack`. It is -1 at an exit, in rock, and where there is no route.
    offsets : ndarray of int8
        A row for each permitted move, sorted as tuples: what the move adds to a cell.
    minutes : ndarray or None
        What `solve_stack` gives. None without `starts`.
    on_route : ndarray of bool, or None
        In the stack's shape, the cells met by following `moves` from the start that
        `routes_stack` takes, both ends included. None without `starts`. With float minutes, it
        may be another of several equally quick routes.

    Examples
    --------
    >>> from dungeon_fast import policy_stack
    >>> distances, moves, offsets, _, _ = policy_stack([[[1, 1]]], exits=(0, 1))
    >>> offsets[moves[0, 0, 0]].tolist()
    [0, 1]
    """

    distances: NDArray[Any]
    moves: NDArray[np.int8]
    offsets: NDArray[np.int8]
    minutes: NDArray[Any] | None
    on_route: NDArray[np.bool_] | None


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
        there is no route. Of equally quick routes it is that of `Dungeon.route` or, with float
        minutes, any.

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
    `policy_stack` gives those.

    Parameters
    ----------
    passable : array_like
        N grids, of shape (N, rows, columns) or (N, levels, rows, columns). True is open.
        For N fields on one map, pass np.broadcast_to(grid, (N, *grid.shape)), and any costs
        likewise. A large map is then loaded once.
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
        Of shape (*passable.shape, axes): for each grid, what `Dungeon.directions` gives. With float
        minutes, a move is any of the best.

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


def policy_stack(
    passable: ArrayLike,
    exits: Cells,
    starts: Cells | None = None,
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
) -> Policy:
    """Find the minutes to the exit, the best moves and the route on each of N grids, in one search.

    Parameters
    ----------
    passable, exits, starts : array_like
    connectivity, cut_corners, wrap, prefer_straight, ends_in_rock : optional
    costs, spacing, move_lengths, average_costs, threads : optional
        As for `solve_stack`, but the exits come first, and `starts` may be left out.

    Returns
    -------
    Policy
        A named tuple of `distances`, `moves`, `offsets`, `minutes` and `on_route`.

    Examples
    --------
    >>> from dungeon_fast import policy_stack
    >>> policy = policy_stack([[[1, 1, 1]], [[1, 0, 1]]], exits=(0, 2), starts=(0, 0))
    >>> policy.distances.tolist(), policy.minutes.tolist()
    ([[[2, 1, 0]], [[-1, -1, 0]]], [2, -1])
    >>> policy.moves[0].tolist(), policy.offsets[2].tolist()
    ([[2, 2, -1]], [0, 1])
    """
    keywords = connectivity, cut_corners, wrap, prefer_straight, ends_in_rock
    stack = Stack(passable, threads, keywords, (costs, spacing, move_lengths, average_costs))
    shape = stack.count, *stack.shape
    distances = np.empty(shape, stack.dtype)
    moves = np.empty(shape, np.int8)
    minutes = np.empty(stack.count, stack.dtype)
    on_route = np.empty(0 if starts is None else shape, bool)

    def label(maps: Maps, part: slice, ends: list[NDArray[Any]], stop: Stop) -> None:
        arrays = distances[part], moves[part], minutes[part], on_route[part]
        maps.policies(ends[-1], None if starts is None else ends[0], *arrays, stop)

    offsets = _offsets(len(stack.shape), stack.rules.most_axes).copy()
    if starts is None:
        stack.run(label, exits=exits)
        return Policy(distances, moves, offsets, None, None)
    stack.run(label, starts=starts, exits=exits)
    return Policy(distances, moves, offsets, minutes, on_route)


@cache
def _offsets(axes: int, most_axes: int) -> NDArray[np.int8]:
    return np.array(Rules(most_axes).offsets(axes), np.int8)


def regions_stack(
    passable: ArrayLike,
    *,
    connectivity: int | None = None,
    cut_corners: bool = False,
    wrap: bool | Sequence[bool] = False,
    threads: int = 1,
) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """Label the connected components of each of N grids.

    Parameters
    ----------
    passable, connectivity, cut_corners, wrap, threads : array_like, and optional
        As for `solve_stack`.

    Returns
    -------
    labels : ndarray of int32
        In the shape of `passable`: for each grid, the labels of `Dungeon.regions`.
    counts : ndarray of int32
        The number of regions in each grid.

    Examples
    --------
    >>> from dungeon_fast import regions_stack
    >>> labels, counts = regions_stack([[[1, 1, 1]], [[1, 0, 1]]])
    >>> labels.tolist(), counts.tolist()
    ([[[1, 1, 1]], [[1, 0, 2]]], [1, 2])
    """
    stack = Stack(passable, threads, (connectivity, cut_corners, wrap))
    labels = np.empty((stack.count, *stack.shape), np.int32)
    counts = np.empty(stack.count, np.int32)
    stack.run(lambda maps, part, _, stop: maps.regions(labels[part], counts[part], stop))
    return labels, counts


def farthest_pair_stack(
    passable: ArrayLike,
    *,
    connectivity: int | None = None,
    cut_corners: bool = False,
    wrap: bool | Sequence[bool] = False,
    threads: int = 1,
) -> tuple[NDArray[np.int32], NDArray[np.int32], NDArray[np.int32]]:
    """Find the two connected cells that are the most minutes apart, in each of N grids.

    Parameters
    ----------
    passable, connectivity, cut_corners, wrap, threads : array_like, and optional
        As for `solve_stack`.

    Returns
    -------
    starts, exits : ndarray of int32
        Of shape (N, axes): the cells that `Dungeon.farthest_pair` gives, or -1 if all is rock.
    minutes : ndarray of int32
        Between them, or -1 if all is rock.

    Examples
    --------
    >>> from dungeon_fast import farthest_pair_stack
    >>> starts, exits, minutes = farthest_pair_stack([[[1, 1, 1]], [[0, 0, 0]]])
    >>> starts.tolist(), exits.tolist(), minutes.tolist()
    ([[0, 0], [-1, -1]], [[0, 2], [-1, -1]], [2, -1])
    """
    stack = Stack(passable, threads, (connectivity, cut_corners, wrap))
    starts, exits = (np.empty((stack.count, len(stack.shape)), np.int32) for _ in range(2))
    minutes = np.empty(stack.count, np.int32)

    def survey(maps: Maps, part: slice, _: object, stop: Stop) -> None:
        found = np.empty((part.stop - part.start, 3), np.int32)
        maps.farthest_pairs(found, stop)
        minutes[part] = found[:, 2]
        for cells, indices in ((starts, found[:, 0]), (exits, found[:, 1])):
            cells[part] = np.transpose(np.unravel_index(indices.clip(0), stack.shape))
            cells[part][indices < 0] = -1

    stack.run(survey)
    return starts, exits, minutes


class Stack:
    """A stack of grids with its rules, which loads and checks a part at a time.

    So beyond its results, a call's memory does not grow with the number of grids, unless an array
    has masked cells and must be filled in.
    """

    def __init__(
        self,
        passable: object,
        threads: int,
        keywords: tuple[Any, ...],
        terrain: tuple[Any, ...] = (None, None, None, False),
    ) -> None:
        """`keywords` are those of checked_rules(), and `terrain` those of a Terrain alone."""
        costs, spacing, move_lengths, average_costs = terrain
        self._cells = shaped_passable(passable, is_stack=True)
        self._costs = checked_costs(costs, self._cells.shape)
        self._threads = thread_count(threads)
        self.count = len(self._cells)
        self.shape = self._cells.shape[1:]
        self.rules = checked_rules(self.shape, *keywords)
        averages = average_costs is not False and as_flag(average_costs, "average_costs")
        self.is_whole = costs is spacing is move_lengths is None and not averages
        self.dtype = "int32" if self.is_whole else "float64"
        if not self.is_whole:
            self.rules = with_terrain_keywords(self.rules, self.shape, *terrain[1:])
        self.sharing = Sharing.BY_START  # it applies only if the stack is one map

    def run(self, job: Job, **given: object) -> None:
        """Call `job` for each part. `given` has the caller's starts, exits or both.

        This reads every cell. Make the results first, so that too large a call fails at once.
        """
        ends = {name: self._checked_ends(cells, name) for name, cells in given.items()}
        check_values(self._cells, self._costs)
        # A broadcast stack holds one map N times, which is then loaded once.
        # A small one is not, so that its routes are the same as in any other stack.
        is_one_map = _repeats(self._cells) and (self._costs is None or _repeats(self._costs))
        is_one_map = is_one_map and prod(self.shape) > LANE_CELLS
        one_map = self._load(0) if is_one_map else None
        if "exits" in ends and ends["exits"].ndim == 1:
            self.sharing = Sharing.BY_EXIT

        def run_part(part: slice, stop: Stop) -> None:
            maps = one_map or self._load(part)
            job(maps, part, [self._ends_of(maps, part, *each) for each in ends.items()], stop)

        if 0 < self.count * prod(self.shape) <= _FEW_CELLS:
            run_part(slice(0, self.count), None)
            return
        has_masks = any(each.dtype == bool for each in ends.values())
        is_copied = has_masks or not (is_one_map or self._is_read_in_place())
        most = min(_PART_GRIDS, _COPIED_CELLS // prod(self.shape)) if is_copied else _PART_GRIDS
        share(run_part, parts_of(self.count, self.shape, self._threads, most), self._threads)

    def _is_read_in_place(self) -> bool:
        return self._costs is None and self._cells.itemsize == 1 and self._cells.flags.c_contiguous

    def _checked_ends(self, given: Any, name: str) -> Any:
        is_plain = type(given) is np.ndarray and given.dtype.kind == "i"
        if is_plain and given.shape == (self.count, len(self.shape)):  # which a small call feels
            return given
        ends = checked_ends(given, name, self.shape, self._cells.shape)
        if ends.ndim == 2 and len(ends) != self.count:
            hint = f"; {FOR_ONE_MAP}" if self.count == 1 else ""
            raise ValueError(
                f"{name} has {len(ends)} cells; give {self.count}, or one for all, or for several"
                f" in a grid a bool mask{hint}"
            )
        return ends

    def _load(self, items: slice | int) -> Maps:
        rules = self.rules
        mask = as_mask(self._cells[items])
        if not self.is_whole:
            costs = None if self._costs is None else self._costs[items]
            rules, mask = with_weights(rules, self.shape, mask, costs, getattr(items, "start", 0))
        return backend.core.load(mask, self.shape, rules, isinstance(items, slice))

    def _ends_of(self, maps: Maps, part: slice, name: str, ends: NDArray[Any]) -> NDArray[Any]:
        """As on one grid, a named cell must be open, and a mask of starts must have an open one."""
        if ends.ndim > 2:
            masks = np.ascontiguousarray(ends[part])
            if name == "starts" and not self.rules.ignores_rock:
                self._check_that_each_has_a_start(masks, part)
            return masks
        cells = ends[part] if ends.ndim == 2 else ends[None].repeat(part.stop - part.start, axis=0)
        may_be_rock = self.rules.ignores_rock
        return checked_indices(maps, cells, name, self.shape, may_be_rock, first_item=part.start)

    def _check_that_each_has_a_start(self, starts: NDArray[np.bool_], part: slice) -> None:
        open_starts = np.logical_and(starts, self._cells[part])
        if self._costs is not None and is_masked(self._costs):
            open_starts &= ~np.ma.getmaskarray(self._costs[part])
        has_start = open_starts.reshape(len(starts), -1).any(axis=1)
        if not has_start.all():
            item = part.start + int(has_start.argmin())
            raise ValueError(
                f"item {item}: there is no start; give a mask that covers an open cell"
            )


def _repeats(stack: NDArray[Any]) -> bool:
    """A masked array's mask has strides of its own, so it never counts."""
    return stack.strides[0] == 0 and len(stack) > 1 and not is_masked(stack)
