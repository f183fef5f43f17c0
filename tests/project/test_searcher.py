"""The searcher of capi.pxd, called through ctypes as numba calls it."""

import ctypes
import gc
import weakref
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from ctypes import CFUNCTYPE, PYFUNCTYPE, c_char_p, c_double, c_ssize_t, c_void_p, py_object

import numpy as np
import pytest
from graph_cases import small_graphs
from grids import U
from rule_cases import small_cases
from rule_checks import assert_route, is_close, least_minutes

from dungeon_fast import Dungeon, Terrain, capi, use_backend

TRAPPED, BAD_INPUT = -1, -3
pytestmark = pytest.mark.usefixtures("compiled_backend")


def from_capi(name, signature):
    capsule = capi.__pyx_capi__[name]
    name_of = PYFUNCTYPE(c_char_p, py_object)(("PyCapsule_GetName", ctypes.pythonapi))
    address_of = PYFUNCTYPE(c_void_p, py_object, c_char_p)(
        ("PyCapsule_GetPointer", ctypes.pythonapi)
    )
    return signature(address_of(capsule, name_of(capsule)))


new_searcher = from_capi("new_searcher", PYFUNCTYPE(c_void_p, py_object))
free_searcher = from_capi("free_searcher", PYFUNCTYPE(None, c_void_p))
minutes = from_capi("searcher_minutes", CFUNCTYPE(c_double, c_void_p, c_ssize_t, c_ssize_t))
write_route = from_capi(
    "searcher_route", CFUNCTYPE(c_ssize_t, c_void_p, c_ssize_t, c_ssize_t, c_void_p, c_ssize_t)
)


@contextmanager
def searcher_on(grid):
    searcher = new_searcher(grid)
    try:
        yield searcher
    finally:
        free_searcher(searcher)


def route(searcher, start, exit, shape):
    out = np.empty(np.prod(shape), np.int32)
    count = write_route(searcher, start, exit, out.ctypes.data, len(out))
    assert count > 0 or count == TRAPPED
    return np.transpose(np.unravel_index(out[:count], shape)) if count > 0 else None


@pytest.mark.parametrize("has_index", [False, True])
def test_every_rule_against_the_oracle(has_index):
    cases = [*small_cases(Dungeon, (26, True)), *small_cases(Terrain, (8, False)), *small_graphs(1)]
    for case in cases:
        with searcher_on(case.load().with_index() if has_index else case.load()) as searcher:
            for start, exit in zip(case.starts, case.exits, strict=True):
                ends = np.ravel_multi_index(np.transpose([start, exit]), case.mask.shape).tolist()
                least = least_minutes(case, [start], [exit])
                found = minutes(searcher, *ends)
                assert found == TRAPPED if least == np.inf else is_close(found, least), case
                cells = route(searcher, *ends, case.mask.shape)
                assert_route(case, cells, (start,), (exit,), least)


def test_a_route_fills_no_more_than_the_capacity():
    out = np.full(9, -7, np.int32)
    with searcher_on(Dungeon(U)) as searcher:
        assert write_route(searcher, 0, 2, None, 0) == 7
        assert write_route(searcher, 0, 2, out.ctypes.data, 3) == 7
    assert out.tolist() == [0, 3, 6] + [-7] * 6


def test_bad_input_gives_its_code():
    with searcher_on(Terrain(U)) as searcher:
        for start, exit in [(0, 1), (1, 0), (-1, 0), (0, 9), (2**32, 0)]:
            assert minutes(searcher, start, exit) == BAD_INPUT
            assert write_route(searcher, start, exit, None, 0) == BAD_INPUT
        assert write_route(searcher, 0, 2, None, 5) == BAD_INPUT
        assert write_route(searcher, 0, 2, None, -1) == BAD_INPUT
    with searcher_on(Terrain(U, ends_in_rock="trapped")) as searcher:
        assert (minutes(searcher, 1, 0), minutes(searcher, 1, 9)) == (TRAPPED, BAD_INPUT)
    assert minutes(None, 0, 0) == write_route(None, 0, 0, None, 0) == BAD_INPUT
    free_searcher(None)


def test_what_is_no_compiled_grid_is_refused():
    with pytest.raises(TypeError, match="not ndarray"):
        new_searcher(U)
    with use_backend("python"), pytest.raises(ValueError, match="compiled backend"):
        new_searcher(Dungeon(U))


def test_a_searcher_keeps_its_grid_alive_and_no_longer():
    grid = Terrain(U, costs=U * 2.0)
    alive, searcher = weakref.ref(grid), new_searcher(grid)
    del grid
    gc.collect()
    assert alive() is not None and minutes(searcher, 0, 2) == 12
    free_searcher(searcher)
    assert alive() is None


def test_threads_share_a_grid():
    rng = np.random.default_rng(0)
    plain = Terrain(np.ones((60, 60), bool), costs=rng.integers(1, 10, (60, 60)))
    grid = plain.with_index()

    def field_from(start):
        with searcher_on(grid) as searcher:
            return [minutes(searcher, start, exit) for exit in range(3600)]

    with ThreadPoolExecutor(4) as pool:
        for start, field in enumerate(pool.map(field_from, range(4))):
            assert field == plain.distances((0, start)).ravel().tolist()
