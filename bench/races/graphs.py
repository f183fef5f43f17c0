"""Races of GridGraph."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from harness import Row, array_row, best_times, each_pair, require
from inputs import graphs
from rivals.on_graphs import as_scipy, tcod_route
from scipy.sparse import csgraph

FIELD_TARGETS = {
    graphs.aisles: 5,
    graphs.ledges: 5,
    graphs.hexagons: 5,
    graphs.headings: 5,
    graphs.slopes: 3.5,
    graphs.currents: 1,
    graphs.free_moves: 1,
    graphs.many_decades: 1,
    graphs.many_portals: 1,
}


def connected_cells(rng: np.random.Generator, graph: graphs.Graph, count: int) -> Any:
    """Cells that can all reach one another."""
    labels = csgraph.connected_components(as_scipy(graph), connection="strong")[1]
    chosen = rng.choice(np.flatnonzero(labels == np.bincount(labels).argmax()), count)
    return np.transpose(np.unravel_index(chosen, graph.passable.shape))


def field_by_scipy(edges: Any, start: Any, shape: tuple[int, ...]) -> Any:
    return csgraph.dijkstra(edges, indices=np.ravel_multi_index(start, shape)).reshape(shape)


def graph_fields(seed: int) -> Iterator[Row]:
    """distances on a loaded GridGraph, against SciPy's search on a graph that is already built"""
    for kind, target in FIELD_TARGETS.items():
        rng = np.random.default_rng(seed)
        graph = kind(rng)
        start = connected_cells(rng, graph, 1)[0]
        rival = partial(field_by_scipy, as_scipy(graph), start, graph.passable.shape)
        yield array_row(kind.__name__, partial(graph.load().distances, start), rival, target)


def graph_loading(seed: int) -> Iterator[Row]:
    """Creating a GridGraph, against building the same graph for SciPy"""
    for kind, field_target in FIELD_TARGETS.items():
        graph = kind(np.random.default_rng(seed))
        times = best_times(graph.load, partial(as_scipy, graph), rounds=3)
        yield Row(kind.__name__, *times, min(field_target, 1.5))


def graph_routes(seed: int) -> Iterator[Row]:
    """route for 20 pairs on a loaded GridGraph, against tcod's A* on its CustomGraph"""
    for kind in (graphs.aisles, graphs.ledges, graphs.hexagons):
        rng = np.random.default_rng(seed)
        graph = kind(rng)._replace(portals=None)  # tcod has none
        ends = connected_cells(rng, graph, 40).reshape(2, 20, 2)
        ours, rival = (each_pair(call, *ends) for call in (graph.load().route, tcod_route(graph)))
        require(list(map(len, ours())) == list(map(len, rival())), kind.__name__)
        yield Row(kind.__name__, *best_times(ours, rival, rounds=3), 4)


RACES = graph_fields, graph_loading, graph_routes
