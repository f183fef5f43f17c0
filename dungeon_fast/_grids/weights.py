"""Checks the keywords that only a Terrain has, and adds its lengths and costs to the Rules."""

from __future__ import annotations

from itertools import combinations, pairwise
from math import hypot, inf, ldexp, log2, prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._cells import Shape, along_core_axes
from .._core import backend
from .._rules import Rules
from .arrays import as_array, as_mask, filled, is_masked
from .keywords import as_flag

Lengths = tuple[float, ...]

# No move or route may take minutes outside these, where floats lose digits or overflow.
FEWEST_MINUTES = 1e-290
MOST_MINUTES = 1e300
_ROUNDING = 1 + 1e-12  # by which 2.1 may pass 0.7 + 1.4
# Times the minutes of a route, the least difference that the core is sure not to take for a tie.
_LEAST_GAP = 1e-13


def with_terrain_keywords(
    rules: Rules, shape: Shape, spacing: object, move_lengths: object, average_costs: object
) -> Rules:
    """The rules with these keywords, checked. with_weights() must follow."""
    if rules.prefer_straight:
        raise ValueError(
            "prefer_straight is for moves of a minute each, as in a Dungeon; it cannot be"
            " combined with costs, spacing, move_lengths or average_costs"
        )
    if spacing is not None and move_lengths is not None:
        raise ValueError("spacing and move_lengths both set the length of a move; give only one")
    sides: Lengths = (1.0,) * len(shape)
    lengths = None
    if spacing is not None:
        sides = _checked_lengths(
            spacing, "spacing", [(), (len(shape),)], f"one number, or {len(shape)}"
        )
        sides *= len(shape) // len(sides)
    if move_lengths is not None:
        cure = f"a sequence of {rules.most_axes} for this connectivity, or another connectivity"
        lengths = _checked_lengths(move_lengths, "move_lengths", [(rules.most_axes,)], cure)
        for before, length in pairwise(lengths):
            if not before <= length <= (before + lengths[0]) * _ROUNDING:
                raise ValueError(
                    f"in move_lengths {lengths}, {length} must lie between the length before it,"
                    f" {before}, and that plus a straight move, {before + lengths[0]}"
                )
    averages = as_flag(average_costs, "average_costs")
    return rules._replace(spacing=sides, move_lengths=lengths, average_costs=averages)


def _checked_lengths(value: object, name: str, shapes: list[Shape], cure: str) -> Lengths:
    given = as_array(value, name)
    if given.dtype.kind not in "iuf":
        raise TypeError(f"{name} must hold numbers, not {given.dtype}")
    if given.shape not in shapes:
        raise ValueError(f"{name} has the shape {given.shape}; give {cure}")
    lengths = tuple(filled(given.astype(float), np.nan).reshape(-1).tolist())
    if not all(0 < length < inf for length in lengths):
        raise ValueError(f"{name} must be positive and finite, not {lengths}")
    return lengths


def checked_costs(costs: object, shape: Shape) -> NDArray[Any] | None:
    """Check all but the values. `shape` is that of `passable`."""
    if costs is None:
        return None
    given = as_array(costs, "costs")
    if given.dtype.kind not in "biuf":
        raise TypeError(f"costs must hold real numbers, not {given.dtype}")
    if given.shape != shape:
        raise ValueError(f"costs has the shape {given.shape}; give it passable's, {shape}")
    return given


def with_weights(
    rules: Rules, shape: Shape, mask: NDArray[Any], costs: NDArray[Any] | None, first_item: int = 0
) -> tuple[Rules, NDArray[Any]]:
    """The rules with their lengths and a copy of the costs; and the mask with masked costs as rock.

    The arrays are one grid of that shape, or a part of a stack that begins with `first_item`.
    """
    least, most, has_free_cells = 1.0, 1.0, False
    if costs is not None:
        if is_masked(costs):
            mask = as_mask(np.logical_and(mask, ~np.ma.getmaskarray(costs)))
        costs = _copy_of(filled(costs), mask, may_narrow=mask.shape == shape)
        least, most, has_free_cells = backend.core.cost_range(costs, mask)
        if not 0 < most < inf:
            raise _bad_cost(costs, mask, len(shape), first_item)
    basis = rules.move_lengths or rules.spacing  # from which each move's length follows
    if least * min(basis) < FEWEST_MINUTES or most * sum(basis) * prod(shape) > MOST_MINUTES:
        name = "spacing" if rules.move_lengths is None else "move_lengths"
        raise ValueError(f"costs times {name} is too small or too large for float64; rescale them")

    scaled_costs = costs
    if costs is not None and (shift := _balancing_shift(least, most, basis, prod(shape))):
        with np.errstate(all="ignore"):  # a cost in rock may be anything
            scaled_costs = np.ldexp(costs, shift, dtype=np.float64)
        least = ldexp(least, shift)
        basis = tuple(ldexp(length, -shift) for length in basis)
    lengths, is_concave = _table_of_lengths(basis, rules, shape)
    weighted = rules._replace(
        lengths=lengths,
        is_concave=is_concave,
        is_strictly_concave=_is_strictly_concave(lengths, shape, rules.most_axes),
        costs=scaled_costs,
        given_costs=costs,
        cheapest=least,
        has_free_cells=has_free_cells,
    )
    return weighted, mask


def _copy_of(costs: NDArray[Any], mask: NDArray[Any], may_narrow: bool) -> NDArray[Any]:
    """A read-only copy as uint8, float32 or float64.

    Bytes are summed exactly and floats round, which can tip a tie. So neither the costs in rock nor
    those of the other grids in a stack may decide whether integers are narrowed to bytes.
    """
    dtype: type[np.generic] = np.float32 if np.can_cast(costs.dtype, np.float32) else np.float64
    if costs.dtype.char in "?B":
        dtype = np.uint8
    elif costs.dtype.kind in "iu" and may_narrow:
        used = costs if _fit_bytes(costs) else costs * (mask != 0)
        if used is costs or _fit_bytes(used):
            costs, dtype = used, np.uint8
    with np.errstate(all="ignore"):
        copy = costs.astype(dtype, order="C")
    copy.flags.writeable = False
    return copy


def _fit_bytes(integers: NDArray[Any]) -> bool:
    return bool(0 <= integers.min() <= integers.max() < 256)


def _bad_cost(costs: NDArray[Any], mask: NDArray[Any], axes: int, first_item: int) -> ValueError:
    is_bad = ~((costs >= 0) & (costs < inf)) & (mask != 0)
    place = tuple(map(int, np.unravel_index(is_bad.argmax(), costs.shape)))
    item = f"item {first_item + place[0]}: " if costs.ndim > axes else ""
    return ValueError(
        f"{item}costs has {costs[place]} in the open cell {place[-axes:]}; make it finite and 0 or"
        " more, or make such cells rock with passable & np.isfinite(costs) & (costs >= 0)"
    )


def _balancing_shift(least: float, most: float, lengths: Lengths, cells: int) -> int:
    """The power of two to move from the lengths to the costs, which is exact; 0 unless extreme.

    The core may add up lengths alone, or costs alone, before it multiplies. So each must stay
    between FEWEST_MINUTES and MOST_MINUTES by itself. Their products are known to, so if the costs
    are too large the lengths are small, and the reverse. The bounds leave room for the rounding.
    """
    bottom = log2(FEWEST_MINUTES)
    top = log2(MOST_MINUTES / cells)
    lowest = max(bottom - log2(least), log2(sum(lengths)) - top)
    highest = min(top - log2(most), log2(min(lengths)) - bottom)
    return round(min(max(0, lowest), highest))


def _table_of_lengths(basis: Lengths, rules: Rules, shape: Shape) -> tuple[Lengths, bool]:
    """`lengths` and `is_concave`, from the spacing or the move_lengths."""
    if rules.move_lengths is None:
        sides = along_core_axes(basis, shape, filler=inf)[::-1]
        shortest = min(sides) if min(sides) < inf else 1.0  # for axes that no move goes along
        sides = tuple(side if side < inf else shortest for side in sides)
        crossed = [[side for bit, side in enumerate(sides) if axes >> bit & 1] for axes in range(8)]
        return tuple(hypot(*each) if rules.most_axes > 1 else sum(each) for each in crossed), True
    by_count = [0.0, *basis[: max(sum(side > 1 for side in shape), 1)]]
    added = [longer - shorter for shorter, longer in pairwise(by_count)]  # by each further axis
    while len(by_count) <= 3:  # for moves that do not exist, the most that stays concave
        by_count.append(by_count[-1] + added[-1])
    is_concave = all(first >= second for first, second in pairwise(added))
    return tuple(by_count[axes.bit_count()] for axes in range(8)), is_concave


def _is_strictly_concave(lengths: Lengths, shape: Shape, most_axes: int) -> bool:
    """Whether each further axis lengthens a move, and by less the more axes the move has.

    Searches that skip moves rely on both. Exact lengths from a spacing always have them, but in
    floats 1e20 + 1 ties with 1e20. So each gap must outlast the rounding of the longest route.
    """
    axes = [1 << bit for bit in range(sum(side > 1 for side in shape))]
    possible = [move for move in range(1, sum(axes) + 1) if move.bit_count() <= most_axes]
    gaps = []
    for move in possible:
        own_axes = [axis for axis in axes if move & axis]
        for axis in own_axes:
            gaps.append(lengths[move] - lengths[move - axis])
        for axis, other in combinations(own_axes, 2):
            added_with_other = lengths[move] - lengths[move - axis]
            added_without = lengths[move - other] - lengths[move - other - axis]
            gaps.append(added_without - added_with_other)
    longest_route = prod(shape) * max((lengths[move] for move in possible), default=0.0)
    return all(gap > _LEAST_GAP * longest_route for gap in gaps)
