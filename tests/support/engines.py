"""Forces engines of the compiled core. Several are named with spaces between them."""

from contextlib import contextmanager

import pytest

from dungeon_fast._core import backend
from dungeon_fast._core.contract import ENGINES

# Those that can answer any such query by themselves.
PAIR_ENGINES = "wave", "shared", "walk shared", "lattice shared", "halls", "aim", "flood", "ring"
FIELD_ENGINES = "shared", "walk shared", "flood", "ring"
COMPILED_CORES = [backend.module_of(name).Core() for name in backend.usable() if name != "python"]


@contextmanager
def forced(names):
    usual = backend.core
    backend.core = type(usual)(sum(1 << ENGINES.index(name) for name in names.split()), True)
    try:
        yield backend.core
    finally:
        backend.core = usual


def with_each(*engines):
    """Runs a test with each on every compiled backend."""
    each = pytest.mark.parametrize("forced_engines", engines, indirect=True)
    return lambda test: each(pytest.mark.usefixtures("forced_engines")(test))
