"""Prints which backend answers the C interface, for grids made in and around use_backend()."""

import ctypes
from ctypes import CFUNCTYPE, PYFUNCTYPE, c_char_p, c_int, c_ssize_t, c_void_p, py_object

from dungeon_fast import backends, use_backend
from dungeon_fast._core import backend

for name in backends()[:-1]:  # the last is Python, which keeps no tally
    usual = backend.core_named(name)
    backend._cores[name] = backend.new_core(name, list(usual.tally()), keeps_tally=True)

from dungeon_fast import capi  # noqa: E402 (it takes its calls from those cores)

get_name = PYFUNCTYPE(c_char_p, py_object)(("PyCapsule_GetName", ctypes.pythonapi))
get_pointer = PYFUNCTYPE(c_void_p, py_object, c_char_p)(("PyCapsule_GetPointer", ctypes.pythonapi))


def from_capi(name, *types):
    capsule = capi.__pyx_capi__[name]
    return CFUNCTYPE(*types)(get_pointer(capsule, get_name(capsule)))


new_grid = from_capi("new_grid", c_void_p, c_char_p, *[c_ssize_t] * 3)
free_grid = from_capi("free_grid", None, c_void_p)
grid_escape_time = from_capi("grid_escape_time", c_int, c_void_p, *[c_ssize_t] * 6)


def new_line():
    return new_grid(b"\1\1\1", 1, 1, 3)


def tallies():
    return {name: backend.core_named(name).tally() for name in backends()[:-1]}


def who_answers(grid):
    """The backend and its engine. Frees the grid."""
    before = tallies()
    assert grid_escape_time(grid, 0, 0, 0, 0, 0, 2) == 2
    free_grid(grid)
    return " ".join(
        f"{name} {engine}"
        for name, tally in tallies().items()
        for engine in tally
        if tally[engine] > before[name][engine]
    )


with use_backend("portable"):
    made_before = new_line()
    with use_backend("bfs"):
        made_inside = new_line()
        print("inside:", who_answers(new_line()))
        print("made before:", who_answers(made_before))
    print("after:", who_answers(new_line()))
    print("made inside:", who_answers(made_inside))
with use_backend("bfs"), use_backend("python"):
    print("python:", who_answers(new_line()))
