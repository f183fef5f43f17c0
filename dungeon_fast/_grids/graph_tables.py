"""Checks a GridGraph's moves and portals, and makes the Graph that a backend reads (_rules.py)."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from math import inf, prod
from operator import index
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._cells import Shape, along_core_axes
from .._rules import Graph, GraphMove, Offset, Portals
from .arrays import LISTS, as_array, holds_only, is_masked, without_repeats
from .ends import IndexArray, cell_form, checked_ends, indices_of
from .keywords import as_real
from .weights import FEWEST_MINUTES, MOST_MINUTES

MOST_MOVES = 64  # so that the set of a cell's moves is one word
# The indices at which portals begin and end, and their minutes.
PortalColumns = tuple[IndexArray, IndexArray, NDArray[np.float64]]

_SPARE_BYTES = 8  # after the last of Graph.records, so that a word can be read from any
_TOO_SLOW = "a route could overflow a float64; rescale the minutes"


class GivenMove(NamedTuple):
    """Both arrays have the grid's axes, and the length 1 along any that they only repeat on.

    They may be the caller's own. Moves whose minutes lie in the same memory have the same object.
    """

    offset: Offset
    minutes: NDArray[Any]  # numbers
    is_allowed: NDArray[np.bool_]  # False where the move is barred, as infinite minutes also do


def checked_moves(moves: object, shape: Shape, free_moves: bool) -> list[GivenMove]:
    if not isinstance(moves, Mapping):
        raise TypeError(
            f"moves must be a dict from offsets to their minutes, not {type(moves).__name__};"
            " for a minute each, pass dict.fromkeys(offsets, 1)"
        )
    if len(moves) > MOST_MOVES:
        raise ValueError(f"moves has {len(moves)} offsets; the limit is {MOST_MOVES}")
    checked = []
    by_value: dict[int, tuple[NDArray[Any], NDArray[np.bool_]]] = {}  # to check each value once
    by_memory: dict[object, NDArray[Any]] = {}  # so that two views of an array share one copy
    items = list(moves.items())  # which keeps the values alive, and so their ids apart
    for key, value in items:
        offset = _checked_offset(key, shape)
        if id(value) not in by_value:
            by_value[id(value)] = _checked_minutes(value, shape, f"moves[{offset}]", free_moves)
        minutes, is_allowed = by_value[id(value)]
        checked.append(
            GivenMove(offset, by_memory.setdefault(memory_of(minutes), minutes), is_allowed)
        )
    return checked


def memory_of(array: NDArray[Any]) -> object:
    """A key that is equal for two views of the same values."""
    return array.ctypes.data, array.shape, array.strides, array.dtype


def _checked_offset(key: Any, shape: Shape) -> Offset:
    form = f"what it adds to {cell_form(shape)}"
    try:
        offset = tuple(map(index, key))
    except TypeError:
        raise TypeError(
            f"the offset {key!r} in moves must be a tuple of integers: {form}"
        ) from None
    if len(offset) != len(shape):
        raise ValueError(f"the offset {offset} in moves must have {len(shape)} numbers: {form}")
    if not any(offset):
        raise ValueError(f"the offset {offset} in moves leads nowhere; leave it out")
    return offset


def _checked_minutes(
    value: object, shape: Shape, name: str, free_moves: bool
) -> tuple[NDArray[Any], NDArray[np.bool_]]:
    """The `minutes` and `is_allowed` of a GivenMove."""
    given = as_array(
        as_real(value, f"{name} must be a number") if type(value) is int else value, name
    )
    if given.dtype.kind not in "biuf":
        cure = "to bar a move, give inf"
        raise TypeError(f"{name} must be a number, a bool or an array, not {given.dtype}; {cure}")
    if isinstance(value, LISTS) and given.dtype != bool:
        # Among numbers in a list, NumPy turns False into 0, which would be a free move.
        items = np.array(value, object).flat
        is_false = [type(item) not in (float, int) and _is_false(item) for item in items]
        if any(is_false):
            given = np.ma.array(given, mask=np.reshape(is_false, given.shape))
    try:
        values = without_repeats(np.broadcast_to(np.asarray(given), shape))
    except ValueError:
        cause = f"{name} has the shape {given.shape}, which does not broadcast to the grid's"
        raise ValueError(f"{cause}, {shape}") from None

    is_allowed = np.ones((1,) * len(shape), bool)
    if is_masked(given):
        is_allowed = ~without_repeats(np.broadcast_to(np.ma.getmask(given), shape))
    if values.dtype == bool:
        return np.ones((1,) * len(shape)), (values & is_allowed) if is_masked(given) else values
    if not free_moves and _may_be_a_mask(np.ma.compressed(given) if is_masked(given) else values):
        raise ValueError(
            f"{name} holds just 0 and one other number, and a move of 0 minutes is free; to bar the"
            " move there, give inf or a bool array; if it is free, pass free_moves=True"
        )
    return values, is_allowed


def _is_false(item: Any) -> bool:
    """Whether it is False, as Python's bool, as NumPy's or as a 0-d array, and not the number 0."""
    is_numpy_bool = getattr(item, "dtype", None) == np.bool_ and item.shape == ()
    return not item if is_numpy_bool else item is False


def _may_be_a_mask(values: NDArray[Any]) -> bool:
    """Whether they are just 0 and one finite number, as from `mask * 2.5`."""
    if values.dtype.kind == "f" and np.isnan(values).any():  # NaN may mean no data, in rock
        values = values[~np.isnan(values)]
    if values.size == 0 or values.min() != 0:
        return False
    most = values.max()
    return bool(0 < most < inf) and holds_only(most, values)


def checked_portals(portals: Any, shape: Shape) -> PortalColumns:
    form = "(cell, cell, minutes)"
    if portals is None:
        portals = ()
    if isinstance(portals, (Mapping, str)) or not isinstance(portals, Iterable):
        raise TypeError(f"portals must be a sequence of {form}, not {type(portals).__name__}")
    begins, ends, minutes = [], [], []
    for number, portal in enumerate(portals):
        try:
            begin, end, duration = portal
        except (TypeError, ValueError):
            cure = "put even one portal in a list"
            raise ValueError(f"portals[{number}] must be {form}, not {portal!r}; {cure}") from None
        begins.append(begin)
        ends.append(end)
        minutes.append(duration if type(duration) is float else _as_minutes(duration, number))
    return _indices(begins, shape), _indices(ends, shape), np.array(minutes, np.float64)


def _as_minutes(given: object, number: int) -> float:
    """As for a move, False and a masked value bar a portal."""
    is_hidden = isinstance(given, np.ndarray) and np.ma.is_masked(given)
    if is_hidden or _is_false(given):
        return inf
    return as_real(given, f"the minutes of portals[{number}] must be a number")


def _indices(cells: list[Any], shape: Shape) -> IndexArray:
    """All at once if they are sound, and else one by one, to name the first that is not."""
    try:
        rows = checked_ends(cells, "portals", shape).reshape(len(cells), len(shape))
        return indices_of(rows, "portals", shape)
    except (TypeError, ValueError, IndexError):
        for number, cell in enumerate(cells):
            name = f"in portals[{number}], the cell"
            row = as_array(cell, name, overflow=IndexError)
            if row.shape != (len(shape),):
                # Integers in the wrong shape are a bad value. None or a set is a bad type.
                error = ValueError if row.dtype.kind in "iu" else TypeError
                raise error(f"{name} must be one tuple {cell_form(shape)}, not {cell!r}") from None
            indices_of(checked_ends(cell, name, shape), name, shape)
        raise


def build_graph(
    is_open: NDArray[np.bool_],
    wrap: tuple[bool, ...],
    moves: list[GivenMove],
    portals: PortalColumns,
) -> Graph:
    shape = is_open.shape
    records = _Records(shape, moves)
    begins, ends, minutes = _usable_portals(portals, is_open)
    # The offset and the least minutes of each portal and each possible move.
    cells = [np.transpose(np.unravel_index(each, shape)) for each in (begins, ends)]
    offsets = [cells[1] - cells[0]]
    least_minutes = [minutes]
    quickest = minutes.min(where=minutes > 0, initial=inf)
    graph_moves = []
    for first in range(0, len(moves), 8):  # as many as share a byte of the records
        bits = np.zeros(shape, np.uint8)
        for bit, move in enumerate(moves[first : first + 8]):
            offset = _reduced(move.offset, shape, wrap)
            is_possible = _where_possible(move, offset, is_open, wrap)
            bits |= is_possible * np.uint8(1 << bit)
            graph_moves.append(
                _graph_move(move, offset, records.copy_of(move.minutes), shape, wrap)
            )
            if offset is not None and is_possible.any():
                least, least_paid = _checked_least(move, is_possible)
                offsets.append(np.array([offset]))
                least_minutes.append(np.array([least]))
                quickest = min(quickest, least_paid)
        records.field(first // 8, bits.dtype)[...] = bits

    gaps = abs(np.concatenate(offsets))
    gaps = np.where(wrap, np.minimum(gaps, shape - gaps), gaps)
    return Graph(
        graph_moves,
        records.memory,
        records.size,
        wraps=along_core_axes(wrap, shape, filler=False),
        forward=_sorted_portals((begins, ends, minutes), shape),
        backward=_sorted_portals((ends, begins, minutes), shape),
        quickest=1.0 if quickest == inf else max(float(quickest), FEWEST_MINUTES),
        per_manhattan=_least_pace(np.concatenate(least_minutes), gaps.sum(axis=1)),
        per_chebyshev=_least_pace(np.concatenate(least_minutes), gaps.max(axis=1)),
    )


def _least_pace(minutes: NDArray[np.float64], cells: NDArray[Any]) -> float:
    """A denormal quotient may have been rounded far up, and A* must never overestimate."""
    pace = float((minutes[cells > 0] / cells[cells > 0]).min(initial=inf))
    return pace if FEWEST_MINUTES <= pace < inf else 0.0


def _reduced(offset: Offset, shape: Shape, wrap: tuple[bool, ...]) -> Offset | None:
    """The offset modulo the sides that wrap, or None if it is too long for another side."""
    along = zip(offset, shape, wrap, strict=True)
    steps = [step % side if wraps else step for step, side, wraps in along]
    fits = all(abs(step) < side for step, side in zip(steps, shape, strict=True))
    return tuple(steps) if fits else None


def _where_possible(
    move: GivenMove, offset: Offset | None, is_open: NDArray[np.bool_], wrap: tuple[bool, ...]
) -> NDArray[np.bool_]:
    """The cells from which a move is not barred, and joins two open cells."""
    if offset is None:
        return np.zeros(is_open.shape, bool)
    # Whether the cell that the move leads to is open, as if every axis wrapped.
    is_possible = np.roll(is_open, np.negative(offset), tuple(range(is_open.ndim)))
    for axis, step in enumerate(offset):
        if step != 0 and not wrap[axis]:
            leaving_the_grid = slice(-step, None) if step > 0 else slice(0, -step)
            is_possible.swapaxes(0, axis)[leaving_the_grid] = False
    is_possible &= is_open
    # Each is filled out first, since `&` is 30 times as slow on bools that it must broadcast.
    is_possible &= np.full_like(is_possible, move.is_allowed)
    if move.minutes.dtype.kind == "f":
        is_possible &= np.full_like(is_possible, move.minutes != inf)
    return is_possible


def _checked_least(move: GivenMove, is_possible: NDArray[np.bool_]) -> tuple[float, float]:
    """A move's least minutes where it is possible, and the least of those above 0."""
    minutes = np.broadcast_to(move.minutes, is_possible.shape)
    used = minutes[is_possible] if move.minutes.size > 1 else move.minutes
    least = float(used.min())
    if not least >= 0:
        cell = tuple(np.argwhere(is_possible & ~(minutes >= 0))[0].tolist())
        raise ValueError(
            f"moves[{move.offset}] takes {minutes[cell]:g} minutes from the cell {cell};"
            " give 0 or more, or inf to bar the move"
        )
    if float(used.max()) > MOST_MINUTES / is_possible.size:
        raise ValueError(f"with moves[{move.offset}], {_TOO_SLOW}")
    return least, least or float(used[used > 0].astype(float).min(initial=inf))


def _graph_move(
    move: GivenMove,
    offset: Offset | None,
    minutes: NDArray[Any],
    shape: Shape,
    wrap: tuple[bool, ...],
) -> GraphMove:
    steps = offset or (0,) * len(shape)
    may_wrap = any(step != 0 and wraps for step, wraps in zip(steps, wrap, strict=True))
    minutes = np.broadcast_to(minutes, shape).reshape(along_core_axes(shape, shape, filler=1))
    return GraphMove(move.offset, along_core_axes(steps, shape, filler=0), may_wrap, minutes)


def _usable_portals(columns: PortalColumns, is_open: NDArray[np.bool_]) -> PortalColumns:
    """Those that join two open cells and are not barred.

    They are sorted by where they begin, as in a pickle, so that unpickling changes no route.
    """
    begins, ends, minutes = columns
    is_usable = is_open.take(begins) & is_open.take(ends) & (minutes != inf)
    is_bad = is_usable & ~((minutes >= 0) & (minutes <= MOST_MINUTES / is_open.size))
    if is_bad.any():
        number = int(is_bad.argmax())
        if minutes[number] > 0:
            raise ValueError(f"with portals[{number}], {_TOO_SLOW}")
        raise ValueError(f"portals[{number}] takes {minutes[number]} minutes; give 0 or more")
    kept = np.flatnonzero(is_usable)
    kept = kept[begins[kept].argsort(kind="stable")]
    return begins[kept], ends[kept], minutes[kept]


def _sorted_portals(columns: PortalColumns, shape: Shape) -> Portals:
    """Sort them for a search that meets them at the first column."""
    order = columns[0].argsort(kind="stable")
    near, far, minutes = columns[0][order], columns[1][order], columns[2][order]
    is_near = np.zeros(prod(shape) // 8 + 1 if len(near) else 0, np.uint8)
    np.bitwise_or.at(is_near, near >> 3, (1 << (near & 7)).astype(np.uint8))
    return Portals(near.astype(np.uint32), far.astype(np.uint32), minutes, is_near)


class _Records:
    """Lays out Graph.records, as _rules.py describes, and copies each array of minutes once."""

    def __init__(self, shape: Shape, moves: list[GivenMove]) -> None:
        self._shape = shape
        self._copies: dict[int, NDArray[Any]] = {}  # by the id of the original
        self._places: dict[int, int] = {}  # in a record, for those that lie there
        self.size = -(-len(moves) // 8)
        for move in moves:
            if move.minutes.shape == shape and id(move.minutes) not in self._places:
                self._places[id(move.minutes)] = self.size
                self.size += _stored_type(move.minutes).itemsize
        self.memory = np.zeros(prod(shape) * self.size + _SPARE_BYTES, np.uint8)

    def copy_of(self, minutes: NDArray[Any]) -> NDArray[Any]:
        if id(minutes) not in self._copies:
            if id(minutes) in self._places:
                copy = self.field(self._places[id(minutes)], _stored_type(minutes))
            else:
                copy = np.empty(minutes.shape, _stored_type(minutes))
            with np.errstate(all="ignore"):  # where a move is not possible, it may be anything
                copy[...] = minutes
            self._copies[id(minutes)] = copy
        return self._copies[id(minutes)]

    def field(self, place: int, dtype: np.dtype[Any]) -> NDArray[Any]:
        """The same part of every record, in the grid's shape."""
        flat = np.ndarray(prod(self._shape), dtype, self.memory.data, place, (self.size,))
        return flat.reshape(self._shape)


def _stored_type(minutes: NDArray[Any]) -> np.dtype[Any]:
    if minutes.size == 1:  # a float64 is the quickest to read
        return np.dtype(np.float64)
    return np.dtype(f"{minutes.dtype.kind}{min(minutes.itemsize, 8)}")


def moves_of(graph: Graph, shape: Shape) -> Iterator[GivenMove]:
    """Moves that build the same Graph again."""
    stored: dict[object, NDArray[Any]] = {}
    records = graph.records[:-_SPARE_BYTES].reshape(*shape, graph.record_size)
    for number, move in enumerate(graph.moves):
        minutes = without_repeats(move.minutes.reshape(shape))
        is_possible = records[..., number // 8] & (1 << number % 8) != 0
        yield GivenMove(
            move.given_offset, stored.setdefault(memory_of(minutes), minutes), is_possible
        )
