"""Builds and runs the rivals that are written in C or C++."""

import ctypes
import subprocess
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path

import numpy as np
from inputs.files import scratch
from numpy.typing import NDArray

HERE = Path(__file__).resolve().parent
COMMAND = [str(Path(sys.executable).with_name("dungeon-fast"))]
Cells = NDArray[np.int32]


@cache
def program(source: str, *flags: str) -> list[str]:
    compiler = ["g++", "-O2"] if source.endswith("pp") else ["gcc", "-O3", "-march=native"]
    binary = str(scratch(Path(source).stem))
    subprocess.run([*compiler, *flags, "-o", binary, HERE / source], check=True)
    return [binary]


def run(command: list[str], path: Path) -> bytes:
    with path.open("rb") as stdin:
        return subprocess.run(command, stdin=stdin, stdout=subprocess.PIPE, check=True).stdout


def answers_in(output: bytes) -> list[int | None]:
    return [None if b"Trap" in line else int(line.split()[2]) for line in output.splitlines()]


def c_astar(passable: NDArray[np.bool_], starts: Cells, exits: Cells) -> Cells:
    library, missing = ctypes.CDLL(*program("astar.c", "-shared", "-fPIC")), 3 - passable.ndim
    shape = np.array((1,) * missing + passable.shape, np.int32)
    ends = [np.ascontiguousarray(np.pad(e, ((0, 0), (missing, 0)))) for e in (starts, exits)]
    answers = np.empty(len(starts), np.int32)
    inputs = (array.ctypes for array in (passable, shape, *ends))
    library.solve_pairs(*inputs, ctypes.c_long(len(starts)), answers.ctypes)
    return answers


def c_jump_points(passable: NDArray[np.bool_]) -> Callable[[Cells, Cells], NDArray[np.float64]]:
    """True lengths for pairs. The map is loaded once, outside the race, and never freed."""
    library = ctypes.CDLL(*program("jps.c", "-shared", "-fPIC"))
    library.load_map.restype = ctypes.c_void_p
    passable = np.ascontiguousarray(passable)
    loaded = ctypes.c_void_p(library.load_map(passable.ctypes, *map(ctypes.c_long, passable.shape)))

    def solve(starts: Cells, exits: Cells) -> NDArray[np.float64]:
        starts, exits = (np.ascontiguousarray(cells, np.int32) for cells in (starts, exits))
        lengths = np.empty(len(starts))
        count = ctypes.c_long(len(starts))
        library.solve_pairs(loaded, starts.ctypes, exits.ctypes, count, lengths.ctypes)
        return lengths

    return solve
