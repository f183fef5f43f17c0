"""Shortest paths through 2D and 3D grids of open cells and rock.

The length of a route is called its minutes. A cell is its index into the grid: (row, column) or
(level, row, column), from 0. Whatever takes or returns an array needs NumPy; text does not.

Dungeon
    A grid in which every move takes a minute: routes, distance fields and connected regions.
Terrain
    A grid with a cost for each cell, or with true lengths for diagonals.
GridGraph
    A grid with moves of your own: one-way, uphill, long, hexagonal or through portals.
solve_stack, routes_stack, distances_stack, directions_stack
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

__version__ = "1.3.0"
__all__ = [
    "BACKEND",
    "TRAPPED",
    "Dungeon",
    "GridGraph",
    "InputError",
    "Terrain",
    "backends",
    "directions_stack",
    "distances_stack",
    "format_answer",
    "parse_file",
    "parse_text",
    "routes_stack",
    "solve_file",
    "solve_stack",
    "solve_text",
    "use_backend",
]

TYPE_CHECKING = False  # importing it from typing would slow the start
if TYPE_CHECKING:
    from ._api.dungeon import Dungeon
    from ._api.graphs.grid_graph import GridGraph
    from ._api.stacks import directions_stack, distances_stack, routes_stack, solve_stack
    from ._api.terrain import Terrain
    from ._cells import TRAPPED
    from ._core.backend import BACKEND, backends, use_backend
    from ._errors import InputError
    from ._text.parse import parse_file, parse_text
    from ._text.solve import format_answer, solve_file, solve_text
else:
    # Names load on first use: the command pays only for what it runs, and can report a
    # backend that fails to load without a traceback.
    _HOMES = {
        "BACKEND": "_core.backend",
        "TRAPPED": "_cells",
        "Dungeon": "_api.dungeon",
        "GridGraph": "_api.graphs.grid_graph",
        "InputError": "_errors",
        "Terrain": "_api.terrain",
        "backends": "_core.backend",
        "directions_stack": "_api.stacks",
        "distances_stack": "_api.stacks",
        "format_answer": "_text.solve",
        "parse_file": "_text.parse",
        "parse_text": "_text.parse",
        "routes_stack": "_api.stacks",
        "solve_file": "_text.solve",
        "solve_stack": "_api.stacks",
        "solve_text": "_text.solve",
        "use_backend": "_core.backend",
    }

    def __getattr__(name: str) -> object:
        from importlib import import_module

        if name == "movingai":
            return import_module(f"{__name__}.{name}")
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        home = import_module(f"{__name__}.{_HOMES[name]}")
        return globals().setdefault(name, getattr(home, name))

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})


del TYPE_CHECKING
