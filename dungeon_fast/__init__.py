"""The quickest way out of 3D dungeons: shortest paths through voxel grids."""

__version__ = "1.0.0"
__all__ = [
    "BACKEND",
    "TRAPPED",
    "Dungeon",
    "InputError",
    "format_answer",
    "parse_file",
    "parse_text",
    "solve_file",
    "solve_stack",
    "solve_text",
]

TRAPPED = -1

TYPE_CHECKING = False  # importing it from typing would slow the start
if TYPE_CHECKING:
    from ._backend import BACKEND
    from ._dungeon import Dungeon
    from ._errors import InputError
    from ._output import format_answer
    from ._parse import parse_file, parse_text
    from ._solve import solve_file, solve_text
    from ._stack import solve_stack
else:
    # Names load on first use: the command pays only for what it runs, and can report a
    # backend that fails to load without a traceback.
    _HOMES = {
        "BACKEND": "_backend",
        "Dungeon": "_dungeon",
        "InputError": "_errors",
        "format_answer": "_output",
        "parse_file": "_parse",
        "parse_text": "_parse",
        "solve_file": "_solve",
        "solve_text": "_solve",
        "solve_stack": "_stack",
    }

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        home = __import__(f"{__name__}.{_HOMES[name]}", fromlist=[name])
        return globals().setdefault(name, getattr(home, name))

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})


del TYPE_CHECKING
