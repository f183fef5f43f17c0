"""Makes the Graph that a backend reads (_base/graph.py) from checked moves and portals."""

from __future__ import annotations

from collections.abc import Iterator
from math import inf, prod
from typing import Any

from ..._base.graph import SPARE_BYTES, Graph, GraphMove
from ..._base.moves import Move, long_axes
from ..checks.arrays import without_repeats
from ..checks.extra import NDArray, np
from ..checks.weights import FEWEST_MINUTES
from .bounds import Bounds
from .given_moves import GivenMove
from .portals import PortalColumns, sorted_portals, usable_portals


def build_graph(
    is_open: NDArray[np.bool_],
    wrap: tuple[bool, ...],
    moves: list[GivenMove],
    portals: PortalColumns,
) -> Graph:
    shape = is_open.shape
    bounds = Bounds(shape, wrap)
    records = _Records(shape, moves)
    graph_moves = []
    for first in range(0, len(moves), 8):  # as many as share a byte of the records
        bits = np.zeros(shape, np.uint8)
        for bit, move in enumerate(moves[first : first + 8]):
            offset = _reduced(move.offset, shape, wrap)
            is_possible = _where_possible(move, offset, is_open, wrap)
            bounds.add_move(move, offset, is_possible)
            bits |= is_possible * np.uint8(1 << bit)
            own = move._replace(minutes=records.copy_of(move.minutes))
            graph_moves.append(_graph_move(own, offset, shape, wrap))
        records.set_moves(first // 8, bits)

    begins, ends, minutes = usable_portals(portals, is_open)
    bounds.add_portals(begins, ends, minutes)
    order = begins.argsort(kind="stable")  # as a pickle has them, so that ties go the same way
    begins, ends, minutes = begins[order], ends[order], minutes[order]
    return Graph(
        graph_moves,
        records.memory,
        records.size,
        wraps=_along_core_axes(wrap, shape, filler=False),
        forward=sorted_portals((begins, ends, minutes), shape),
        backward=sorted_portals((ends, begins, minutes), shape),
        quickest=1.0 if bounds.quickest == inf else max(bounds.quickest, FEWEST_MINUTES),
        per_manhattan=_safe_pace(bounds.per_manhattan),
        per_chebyshev=_safe_pace(bounds.per_chebyshev),
    )


def _safe_pace(minutes_per_cell: float) -> float:
    """A denormal quotient may have been rounded far up, and A* must never overestimate."""
    return minutes_per_cell if FEWEST_MINUTES <= minutes_per_cell < inf else 0.0


def _reduced(offset: Move, shape: tuple[int, ...], wrap: tuple[bool, ...]) -> Move | None:
    """The offset modulo the sides that wrap, or None if it is too long for another side."""
    along = zip(offset, shape, wrap, strict=True)
    steps = [step % side if wraps else step for step, side, wraps in along]
    fits = all(abs(step) < side for step, side in zip(steps, shape, strict=True))
    return tuple(steps) if fits else None


def _where_possible(
    move: GivenMove, offset: Move | None, is_open: NDArray[np.bool_], wrap: tuple[bool, ...]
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


def _along_core_axes(values: tuple[Any, ...], shape: tuple[int, ...], filler: object) -> Any:
    """Given a value for each axis of `shape`, give one for each of the core's three."""
    return (filler, filler, filler, *(values[axis] for axis in long_axes(shape)))[-3:]


def _graph_move(
    move: GivenMove, offset: Move | None, shape: tuple[int, ...], wrap: tuple[bool, ...]
) -> GraphMove:
    steps = (0,) * len(shape) if offset is None else offset
    may_wrap = any(step != 0 and wraps for step, wraps in zip(steps, wrap, strict=True))
    core_shape = _along_core_axes(shape, shape, filler=1)
    minutes = np.broadcast_to(move.minutes, shape).reshape(core_shape)
    return GraphMove(move.offset, _along_core_axes(steps, shape, filler=0), may_wrap, minutes)


class _Records:
    """Lays out the records, and copies each array of minutes once."""

    def __init__(self, shape: tuple[int, ...], moves: list[GivenMove]) -> None:
        self._shape = shape
        self._copies: dict[int, NDArray[Any]] = {}  # by the id of the original
        self._places: dict[int, int] = {}  # in a record, for those that lie there
        self.size = -(-len(moves) // 8)
        for move in moves:
            if move.minutes.shape == shape and id(move.minutes) not in self._places:
                self._places[id(move.minutes)] = self.size
                self.size += _stored_type(move.minutes).itemsize
        self.memory = np.zeros(prod(shape) * self.size + SPARE_BYTES, np.uint8)

    def set_moves(self, byte: int, bits: NDArray[np.uint8]) -> None:
        self._field(byte, bits.dtype)[...] = bits

    def copy_of(self, minutes: NDArray[Any]) -> NDArray[Any]:
        if id(minutes) not in self._copies:
            if id(minutes) in self._places:
                copy = self._field(self._places[id(minutes)], _stored_type(minutes))
            else:
                copy = np.empty(minutes.shape, _stored_type(minutes))
            with np.errstate(all="ignore"):  # where a move is not possible, it may be anything
                copy[...] = minutes
            self._copies[id(minutes)] = copy
        return self._copies[id(minutes)]

    def _field(self, place: int, dtype: np.dtype[Any]) -> NDArray[Any]:
        """The same part of every record, in the grid's shape."""
        flat = np.ndarray(prod(self._shape), dtype, self.memory.data, place, (self.size,))
        return flat.reshape(self._shape)


def _stored_type(minutes: NDArray[Any]) -> np.dtype[Any]:
    if minutes.size == 1:  # a float64 is the quickest to read
        return np.dtype(np.float64)
    return np.dtype(f"{minutes.dtype.kind}{min(minutes.itemsize, 8)}")


def moves_of(graph: Graph, shape: tuple[int, ...]) -> Iterator[GivenMove]:
    """Moves that build the same Graph again."""
    stored: dict[object, NDArray[Any]] = {}
    records = graph.records[:-SPARE_BYTES].reshape(*shape, graph.record_size)
    for number, move in enumerate(graph.moves):
        address = move.minutes.ctypes.data
        minutes = stored.setdefault(address, without_repeats(move.minutes.reshape(shape)))
        is_possible = records[..., number // 8] & (1 << number % 8) != 0
        yield GivenMove(move.given_offset, minutes, is_possible)
