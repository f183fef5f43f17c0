"""The quickest way out of 3D dungeons: shortest paths through voxel grids."""

__version__ = "1.1.0"
__all__ = [
    "BACKEND",
    "TRAPPED",
    "Dungeon",
    "InputError",
    "Terrain",
    "backends",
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
    from ._api.stacks import distances_stack, routes_stack, solve_stack
    from ._api.terrain import Terrain
    from ._api.text.parse import parse_file, parse_text
    from ._api.text.solve import solve_file, solve_text
    from ._base.errors import InputError
    from ._base.shape import TRAPPED
    from ._core.backend import BACKEND, backends, use_backend
    from ._draw.answers import format_answer
else:
    # Names load on first use: the command pays only for what it runs, and can report a
    # backend that fails to load without a traceback.
    _HOMES = {
        "BACKEND": "_core.backend",
        "TRAPPED": "_base.shape",
        "Dungeon": "_api.dungeon",
        "InputError": "_base.errors",
        "Terrain": "_api.terrain",
        "backends": "_core.backend",
        "distances_stack": "_api.stacks",
        "format_answer": "_draw.answers",
        "parse_file": "_api.text.parse",
        "parse_text": "_api.text.parse",
        "routes_stack": "_api.stacks",
        "solve_file": "_api.text.solve",
        "solve_stack": "_api.stacks",
        "solve_text": "_api.text.solve",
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
