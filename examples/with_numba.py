"""Calls the loaded grid of dungeon_fast.capi from numba, without the GIL."""

from ctypes import CFUNCTYPE, c_int, c_ssize_t, c_void_p

import numba
import numpy as np
from numba.extending import get_cython_function_address


def from_capi(name: str, *types: type | None) -> object:
    """The types are those of the result and of the arguments, as in capi.pxd."""
    return CFUNCTYPE(*types)(get_cython_function_address("dungeon_fast.capi", name))


THREE = [c_ssize_t] * 3
new_grid = from_capi("new_grid", c_void_p, c_void_p, *THREE)
free_grid = from_capi("free_grid", None, c_void_p)
grid_escape_time = from_capi("grid_escape_time", c_int, c_void_p, *THREE, *THREE)
grid_distances = from_capi("grid_distances", c_int, c_void_p, *THREE, c_int, c_int, c_void_p)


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


def main() -> None:
    passable = np.array([[1, 0, 1], [1, 0, 1], [1, 1, 1]], bool)  # it must be in C order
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
    main()
