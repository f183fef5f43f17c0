"""Picks the backend: the quickest that is built and that this CPU runs, or the one asked for.

Callers look `core` up here for each use, so it is the one switch, for use_backend and for tests.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from importlib import import_module

from .contract import Backend

_NAMES = "avx512", "avx2", "portable", "bfs", "python"
_GENERAL_ENGINES = "bfs", "dijkstra"
_cores: dict[str, Backend] = {}

# use_backend calls each of these after it has changed `core`, on the way in and on the way out.
listeners: list[Callable[[], object]] = []


def _vector_sets() -> tuple[str, ...]:
    """The compiled modules that this CPU can run, the quickest first."""
    try:
        from .targets.bindings import VECTOR_SETS
    except ImportError:
        return ()
    return VECTOR_SETS


def usable() -> list[str]:
    """The backends that this CPU can run, the quickest first. Loads none, so one may be unbuilt."""
    compiled = _vector_sets()
    if not compiled:
        return ["python"]
    return [*compiled, "bfs", "python"]


def new_core(name: str, engines: Sequence[str] | None = None, **options: bool) -> Backend:
    """Tests and benchmarks pass the other arguments of Core, in targets/bindings.pyx."""
    if name == "python":
        from .python import Core as PythonCore

        return PythonCore()
    from .targets.bindings import Core

    vector_set = name
    if name == "bfs":
        vector_set = next(filter(_runs_here, _vector_sets()), "portable")
        engines = engines or _GENERAL_ENGINES
    calls = import_module(f"{__package__}.targets.{vector_set}").CALLS
    return Core(name, calls, engines, **options)


def core_named(name: str) -> Backend:
    """The one instance of a backend, which must be among usable()."""
    if name not in _cores:
        _cores.setdefault(name, new_core(name))  # if two threads get here, the first one wins
    return _cores[name]


def _runs_here(name: str) -> bool:
    if name not in usable():
        return False
    try:
        core_named(name)
    except ModuleNotFoundError:
        return False
    return True


def backends() -> tuple[str, ...]:
    """List the backends that run here.

    Returns
    -------
    tuple of str
        Those of "avx512", "avx2", "portable", "bfs" and "python" that are built and that this CPU
        runs, the quickest first.

    Examples
    --------
    >>> from dungeon_fast import backends
    >>> backends()[-1]
    'python'
    """
    return tuple(name for name in _NAMES if _runs_here(name))


def use_backend(name: str) -> AbstractContextManager[None]:
    """Use another backend for the length of a `with` block.

    Parameters
    ----------
    name : str
        One of `backends()`.

    Returns
    -------
    context manager
        It switches on entry, and switches back on exit, also after an exception. Blocks may nest.

    Raises
    ------
    ValueError
        At once, if the backend is unknown or does not run here.

    Notes
    -----
    The switch holds for every thread of the process, so enter the block before starting threads,
    not in each of them. A grid keeps the backend that it was loaded with. `BACKEND`
    goes on naming the default.

    Examples
    --------
    >>> from dungeon_fast import solve_text, use_backend
    >>> with use_backend("python"):
    ...     solve_text("1 1 3\\nS.E\\n")
    [2]
    """
    if not isinstance(name, str) or not _runs_here(name):
        choices = ", ".join(backends())
        raise ValueError(f"there is no backend {name!r} here; use one of {choices}")
    return _switched_to(core_named(name))


@contextmanager
def _switched_to(chosen: Backend) -> Iterator[None]:
    replaced = core
    try:
        _switch_to(chosen)
        yield
    finally:
        _switch_to(replaced)


def _switch_to(chosen: Backend) -> None:
    global core
    core = chosen
    for listener in listeners:
        listener()


def _default_core() -> Backend:
    forced = os.environ.get("DUNGEON_FAST_BACKEND", "")
    names = usable()
    for name in names:
        if forced in ("", name) and _runs_here(name):
            return core_named(name)

    if forced not in _NAMES:
        cause = f"is unknown; use one of {', '.join(_NAMES)}"
    elif forced in names or names == ["python"]:
        cause = "is not built; reinstall dungeon_fast with a C compiler, or unset it"
    else:
        cause = f"is beyond this CPU; use one of {', '.join(names)}"
    raise ImportError(f"DUNGEON_FAST_BACKEND={forced!r} {cause}")


core: Backend = _default_core()
BACKEND: str = core.name
