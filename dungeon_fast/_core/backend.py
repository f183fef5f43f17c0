"""Picks the core: the quickest that is built and that this CPU runs, or the one forced.

Callers look `core` up here for each use, so this is the one place where tests switch it.
"""

from __future__ import annotations

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .contract import Core

_NAMES = "avx512", "avx2", "portable", "python"


def module_of(name: str) -> Any:
    # importlib.import_module would slow the start.
    path = "python.core" if name == "python" else f"targets.{name}"
    return __import__(f"{__package__}.{path}", fromlist=["Core"])


def usable() -> list[str]:
    """The quickest first."""
    try:
        from .targets.cpu import VECTOR_SETS
    except ImportError:
        return ["python"]
    return [*VECTOR_SETS, "python"]


def _select() -> Any:
    forced, names = os.environ.get("DUNGEON_FAST_BACKEND", ""), usable()
    for name in names:
        if forced in ("", name):
            try:
                return module_of(name).Core()
            except ModuleNotFoundError:
                continue

    if forced not in _NAMES:
        cause = f"is unknown; use one of {', '.join(_NAMES)}"
    elif forced in names or names == ["python"]:
        cause = "is not built; reinstall dungeon_fast with a C compiler, or unset it"
    else:
        cause = f"is beyond this CPU; use one of {', '.join(names)}"
    raise ImportError(f"DUNGEON_FAST_BACKEND={forced!r} {cause}")


core: Core = _select()
BACKEND: str = core.name
