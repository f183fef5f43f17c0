"""Where a picture breaks the line of a GridGraph's route: at each portal, and across each seam."""

from __future__ import annotations

from ..._base.graph import Graph
from ..checks.extra import np
from .tables import moves_of


def jumps_in(route: list[int], graph: Graph, shape: tuple[int, ...]) -> list[int]:
    """The positions in a route of indices from which it goes on by a portal or across a seam."""
    if len(route) < 2:
        return []
    cells = np.transpose(np.unravel_index(route, shape))
    leaving = tuple(cells[:-1].T)
    steps = np.diff(cells, axis=0)
    by_move = np.full(len(steps), np.inf)
    for offset, minutes, is_possible in moves_of(graph, shape):
        is_taken = is_possible[leaving] & (steps == offset).all(axis=1)
        by_move[is_taken] = np.broadcast_to(minutes, shape)[leaving][is_taken]

    is_jump = by_move == np.inf
    positions = {index: position for position, index in enumerate(route[:-1])}
    begins, ends, all_minutes, _ = graph.forward
    for begin, end, duration in zip(begins.tolist(), ends.tolist(), all_minutes, strict=True):
        position = positions.get(begin)
        if position is not None and route[position + 1] == end and duration < by_move[position]:
            is_jump[position] = True
    return list(np.flatnonzero(is_jump).tolist())
