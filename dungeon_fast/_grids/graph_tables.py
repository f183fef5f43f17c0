"""Makes the Graph that a backend reads (_rules.py) from checked moves and portals, and back."""

from __future__ import annotations

from collections.abc import Iterator
from math import inf, prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._cells import Shape, along_core_axes
from .._rules import Graph, GraphMove, Offset, Portals
from .arrays import without_repeats
from .graph_moves import GivenMove, PortalColumns, memory_of
from .weights import FEWEST_MINUTES, MOST_MINUTES

_SPARE_BYTES = 8  # after the last record, so that a word can be read from any
_TOO_SLOW = "a route could overflow a float64; rescale the minutes"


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
    is_possible = np.roll(is_open, np.negative(offset), tuple(range(is_open.ndim)))  # at its end
    for axis, step in enumerate(offset):
        if step != 0 and not wrap[axis]:
            leaving_the_grid = slice(-step, None) if step > 0 else slice(-step)
            is_possible.swapaxes(0, axis)[leaving_the_grid] = False
    is_possible &= is_open
    is_possible &= move.is_allowed
    if move.minutes.dtype.kind == "f":
        is_possible &= move.minutes != inf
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
    """Those that join two open cells and are not barred, in the order that a pickle keeps."""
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
    """Lays out the records, and copies each array of minutes once."""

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
