"""Calls dungeon_fast.capi from numba, without the GIL: a searcher, and then a plain grid."""

from ctypes import CFUNCTYPE, PYFUNCTYPE, c_double, c_int, c_ssize_t, c_void_p, py_object

import numba
import numpy as np
from numba.extending import get_cython_function_address

from dungeon_fast import Terrain


def from_capi(name: str, *types: type | None, holds_gil: bool = False) -> object:
    """The types are those of the result and of the arguments, as in capi.pxd."""
    signature = (PYFUNCTYPE if holds_gil else CFUNCTYPE)(*types)
    return signature(get_cython_function_address("dungeon_fast.capi", name))


TWO, THREE = [c_ssize_t] * 2, [c_ssize_t] * 3
new_searcher = from_capi("new_searcher", c_void_p, py_object, holds_gil=True)
free_searcher = from_capi("free_searcher", None, c_void_p, holds_gil=True)
searcher_minutes = from_capi("searcher_minutes", c_double, c_void_p, *TWO)
searcher_route = from_capi("searcher_route", c_ssize_t, c_void_p, *TWO, c_void_p, c_ssize_t)

new_grid = from_capi("new_grid", c_void_p, c_void_p, *THREE)
free_grid = from_capi("free_grid", None, c_void_p)
grid_escape_time = from_capi("grid_escape_time", c_int, c_void_p, *THREE, *THREE)
grid_distances = from_capi("grid_distances", c_int, c_void_p, *THREE, c_int, c_int, c_void_p)


@numba.njit(nogil=True)
def send_the_nearest(searcher: int, robots: np.ndarray, job: int, room: np.ndarray) -> np.ndarray:
    """The route of the robot that gets to the job first. Cells are indices in C order."""
    nearest, least = -1, np.inf
    for robot in robots:
        minutes = searcher_minutes(searcher, robot, job)
        if 0 <= minutes < least:  # the negative ones are codes, such as TRAPPED
            nearest, least = robot, minutes
    if nearest < 0:
        raise ValueError("no robot can get there")
    count = searcher_route(searcher, nearest, job, room.ctypes.data, len(room))
    if count > len(room):
        room = np.empty(count, np.int32)
        count = searcher_route(searcher, nearest, job, room.ctypes.data, count)
    if count < 0:
        raise MemoryError
    return room[:count]


def use_a_searcher(passable: np.ndarray) -> None:
    floor = Terrain(passable, costs=[[1, 1, 1], [1, 1, 1], [1, 9, 1]]).with_index()
    robots = np.ravel_multi_index(np.transpose([(2, 0), (0, 2)]), floor.shape)
    job = np.ravel_multi_index((2, 2), floor.shape)
    searcher = new_searcher(floor)  # one for each thread
    try:
        route = send_the_nearest(searcher, robots, job, np.empty(2, np.int32))
    finally:
        free_searcher(searcher)
    print(np.transpose(np.unravel_index(route, floor.shape)).tolist())


@numba.njit(nogil=True)
def minutes_from_the_corner(grid: int, exits: np.ndarray) -> np.ndarray:
    minutes = np.empty(len(exits), np.int32)
    for i, (row, column) in enumerate(exits):
        minutes[i] = grid_escape_time(grid, 0, 0, 0, 0, row, column)
    return minutes


@numba.njit(nogil=True)
def field_near_the_corner(grid: int, out: np.ndarray) -> None:
    if grid_distances(grid, 0, 0, 0, 4, 99, out.ctypes.data) != 0:
        raise ValueError("the corner is rock, or memory has run out")


def use_a_grid(passable: np.ndarray) -> None:
    passable = np.ascontiguousarray(passable, bool)  # a byte for each cell, in C order
    grid = new_grid(passable.ctypes.data, 1, *passable.shape)
    if not grid:
        raise MemoryError
    try:
        print(minutes_from_the_corner(grid, np.array([(0, 2), (2, 1), (0, 1)])).tolist())
        field = np.empty(passable.shape, np.int32)
        field_near_the_corner(grid, field)
        print(field.tolist())
    finally:
        free_grid(grid)


if __name__ == "__main__":
    cells = np.array([[1, 0, 1], [1, 0, 1], [1, 1, 1]], bool)
    use_a_searcher(cells)
    use_a_grid(cells)
