"""Picks the core: the quickest that is built and that this CPU runs, or the one forced."""

import os

__all__ = ["BACKEND", "core"]

_MODULES = {
    "avx512": "_core.avx512",
    "avx2": "_core.avx2",
    "portable": "_core.portable",
    "python": "_fallback",
}


def _import(name: str) -> object:
    return __import__(f"{__package__}.{_MODULES[name]}", fromlist=["NAME"])


def _select() -> object:
    forced = os.environ.get("DUNGEON_FAST_BACKEND", "")
    try:
        from ._core.cpu import VECTOR_SETS
    except ImportError:
        usable = ["python"]
    else:
        usable = [*VECTOR_SETS, "python"]

    for name in usable:
        if forced in ("", name):
            try:
                return _import(name)
            except ModuleNotFoundError:
                continue

    if forced not in _MODULES:
        cause = f"is unknown; use one of {', '.join(_MODULES)}"
    elif forced in usable or usable == ["python"]:
        cause = "is not built; reinstall dungeon_fast with a C compiler, or unset it"
    else:
        cause = f"is beyond this CPU; use one of {', '.join(usable)}"
    raise ImportError(f"DUNGEON_FAST_BACKEND={forced!r} {cause}")


TYPE_CHECKING = False
if TYPE_CHECKING:
    from ._core import portable as core
else:
    core = _select()

BACKEND: str = core.NAME
