"""The arguments of a GridGraph, as SciPy's and tcod's graphs."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import tcod.path
from inputs.graphs import Graph, ahead
from scipy import sparse


def edges(graph: Graph) -> Iterator[tuple[Any, Any, Any]]:
    """For each move, and then the portals: the indices that it leaves and enters, and minutes."""
    passable, shape = graph.passable, graph.passable.shape
    index = np.arange(passable.size, dtype=np.int32).reshape(shape)
    axes = np.indices(shape, sparse=True), shape, np.broadcast_to(graph.wrap, len(shape))
    for offset, given in graph.moves.items():
        minutes = np.where(given, 1, np.inf) if np.asarray(given).dtype == bool else given
        minutes = np.broadcast_to(minutes, shape)
        is_possible = passable & ahead(passable, offset) & (minutes < np.inf)
        for step, at, side, wraps in zip(offset, *axes, strict=True):
            is_possible &= wraps | ((at + step >= 0) & (at + step < side))
        yield index[is_possible], ahead(index, offset)[is_possible], minutes[is_possible]
    if graph.portals:
        portals = [(index[begin], index[end], minutes) for begin, end, minutes in graph.portals]
        yield tuple(map(np.array, zip(*portals, strict=True)))


def as_scipy(graph: Graph) -> Any:
    """Of two edges between the same cells, both are kept, and SciPy's search takes the quicker."""
    here, there, minutes = (np.concatenate(part) for part in zip(*edges(graph), strict=True))
    size = graph.passable.size
    order = np.argsort(here, kind="stable")
    firsts = np.append(0, np.bincount(here, minlength=size).cumsum()).astype(np.int32)
    return sparse.csr_array((minutes[order].astype(float), there[order], firsts), (size, size))


def tcod_route(graph: Graph) -> Callable[[Any, Any], Any]:
    """Its A*, for flat grids whose moves take a minute or are barred."""
    custom = tcod.path.CustomGraph(graph.passable.shape)
    for offset, allowed in graph.moves.items():
        condition = np.broadcast_to(allowed, graph.passable.shape).astype(np.uint8)
        custom.add_edge(offset, 1, cost=graph.passable.view(np.uint8), condition=condition)
    custom.set_heuristic(cardinal=1, diagonal=int((1, -1) in graph.moves))
    finder = tcod.path.Pathfinder(custom)

    def route(start: Any, exit: Any) -> Any:
        finder.clear()
        finder.add_root(start)
        return finder.path_to(exit)

    return route
