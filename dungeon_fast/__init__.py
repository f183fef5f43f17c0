"""Shortest paths through 2D and 3D grids of open cells and rock.

The length of a route is called its minutes. A cell is its index into the grid: (row, column) or
(level, row, column), from 0.

Dungeon
    A grid in which every move takes a minute: routes, distance fields and connected regions.
Terrain
    A grid with a cost for each cell, or with true lengths for diagonals.
GridGraph
    A grid with moves of your own: one-way, uphill, long, hexagonal or through portals.
solve_stack, routes_stack, distances_stack, directions_stack, policy_stack, Policy
regions_stack, farthest_pair_stack
    One query on each of many grids of the same shape.
solve_text, solve_file, parse_text, parse_file, format_answer, InputError
    Text in the format of "Dungeon Master" (UVa 532).
movingai
    Readers for the maps and scenarios of the MovingAI benchmarks.
backends, use_backend, BACKEND
    List the implementations that run here, switch to one, and name the default.
TRAPPED
    -1, which means "no route" in an array of integers. An array of floats has inf, and a single
    answer is None.

Examples
--------
>>> from dungeon_fast import Dungeon, solve_text
>>> dungeon = Dungeon([[1, 0, 1], [1, 1, 1]])  # non-zero is open
>>> dungeon.route((0, 0), (0, 2))
[(0, 0), (1, 0), (1, 1), (1, 2), (0, 2)]
>>> solve_text("1 2 3\\nS#E\\n...\\n")
[4]
"""

from importlib import import_module as _import_module
from typing import TYPE_CHECKING

__version__ = "2.0.0"

# Names load on first use. So text never waits for NumPy, which all of _grids imports, and the
# command can report a backend that fails to load without a traceback.
_HOMES = {
    "_cells": ["TRAPPED"],
    "_core.backend": ["BACKEND", "backends", "use_backend"],
    "_errors": ["InputError"],
    "_grids.dungeon": ["Dungeon", "parse_file", "parse_text"],
    "_grids.graph": ["GridGraph"],
    "_grids.stacks": [
        "Policy",
        "directions_stack",
        "distances_stack",
        "farthest_pair_stack",
        "policy_stack",
        "regions_stack",
        "routes_stack",
        "solve_stack",
    ],
    "_grids.terrain": ["Terrain"],
    "_text.solve": ["format_answer", "solve_file", "solve_text"],
}

if TYPE_CHECKING:
    from ._cells import TRAPPED as TRAPPED
    from ._core.backend import BACKEND as BACKEND
    from ._core.backend import backends as backends
    from ._core.backend import use_backend as use_backend
    from ._errors import InputError as InputError
    from ._grids.dungeon import Dungeon as Dungeon
    from ._grids.dungeon import parse_file as parse_file
    from ._grids.dungeon import parse_text as parse_text
    from ._grids.graph import GridGraph as GridGraph
    from ._grids.stacks import Policy as Policy
    from ._grids.stacks import directions_stack as directions_stack
    from ._grids.stacks import distances_stack as distances_stack
    from ._grids.stacks import farthest_pair_stack as farthest_pair_stack
    from ._grids.stacks import policy_stack as policy_stack
    from ._grids.stacks import regions_stack as regions_stack
    from ._grids.stacks import routes_stack as routes_stack
    from ._grids.stacks import solve_stack as solve_stack
    from ._grids.terrain import Terrain as Terrain
    from ._text.solve import format_answer as format_answer
    from ._text.solve import solve_file as solve_file
    from ._text.solve import solve_text as solve_text
else:
    __all__ = sorted(name for names in _HOMES.values() for name in names)

    def __getattr__(name: str) -> object:
        if name == "movingai":
            return _import_module(f"{__name__}.{name}")
        for home, names in _HOMES.items():
            if name in names:
                return globals().setdefault(
                    name, getattr(_import_module(f"{__name__}.{home}"), name)
                )
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__} - {"TYPE_CHECKING"})
