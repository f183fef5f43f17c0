"""Dungeons to test with, and ways to feed them in."""

import io
import subprocess
import sys
from pathlib import Path

import numpy as np

from dungeon_fast import InputError, solve_file

ROOT = Path(__file__).resolve().parent.parent
CASES = ROOT / "tests" / "cases"
SAMPLE = (ROOT / "examples" / "sample.in").read_bytes()
SAMPLE_OUTPUT = b"Escaped in 11 minute(s).\nTrapped!\n"
COMMAND = [sys.executable, "-m", "dungeon_fast"]


def run(*arguments, stdin=b"", **options):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "timeout": 120} | options
    return subprocess.run([*COMMAND, *map(str, arguments)], input=stdin, **options)


def run_python(code, **options):
    done = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, timeout=300, **options
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def open_cells(rng, mask, count):
    cells = np.argwhere(mask)
    return [tuple(cell) for cell in cells[rng.integers(len(cells), size=count)].tolist()]


def scattered(rng, shape, rock=None):
    """A mask, and two different open cells."""
    mask = rng.random(shape) >= (rng.uniform(0, 0.65) if rock is None else rock)
    ends = rng.choice(mask.size, 2, replace=False)
    mask.flat[ends] = True
    return mask, *(tuple(map(int, np.unravel_index(end, shape))) for end in ends)


def snake(shape):
    """One corridor through the volume, from the first cell."""
    mask = np.zeros(shape, bool)
    last, x = (0, 0), 0
    for z in range(0, shape[0], 2):
        for y in range(0, shape[1], 2)[:: -1 if z % 4 else 1]:
            mask[z, y] = mask[(z + last[0]) // 2, (y + last[1]) // 2, x] = True
            last, x = (z, y), shape[2] - 1 - x
    return mask, (0, 0, 0), (*last, x)


def maze(rng, shape, loops=0.0):
    mask = np.zeros(shape, bool)
    mask[0, 0, 0] = True
    trail = [(0, 0, 0)]
    while trail:
        here = trail[-1]
        rooms = [
            (*here[:axis], here[axis] + step, *here[axis + 1 :])
            for axis in range(3)
            for step in (-2, 2)
            if 0 <= here[axis] + step < shape[axis]
        ]
        if fresh := [room for room in rooms if not mask[room]]:
            trail.append(fresh[rng.integers(len(fresh))])
            door = tuple((a + b) // 2 for a, b in zip(here, trail[-1], strict=True))
            mask[trail[-1]] = mask[door] = True
        else:
            trail.pop()
    mask |= rng.random(shape) < loops
    return mask, (0, 0, 0), tuple((side - 1) // 2 * 2 for side in shape)


def patchwork(rng, shape):
    """A maze with halls and solid blocks in it, so that fronts swell and shrink again."""
    mask = maze(rng, shape)[0]
    for _ in range(rng.integers(1, 5)):
        sides = rng.integers(np.divide(shape, 5), np.divide(shape, 1.5) + 1) + 1
        corner = rng.integers(shape)
        block = mask[tuple(map(slice, corner, corner + sides))]
        block[...] = rng.random(block.shape) > rng.choice([0, 0.1, 0.3, 0.6, 1])
    mask[0, 0, 0] = True
    return mask


def as_text(mask, start, *exits):
    letters = np.where(mask, ord("."), ord("#")).astype(np.uint8)
    letters[start] = ord("S")
    for cell in exits:
        letters[cell] = ord("E")
    levels = (b"".join(row.tobytes() + b"\n" for row in level) + b"\n" for level in letters)
    return b"%d %d %d\n" % mask.shape + b"".join(levels)


class Trickle(io.RawIOBase):
    """A file that gives its data in reads of the sizes that `next_size` picks."""

    def __init__(self, data, next_size, seekable=False):
        self.data, self.next_size, self.can_seek = io.BytesIO(data), next_size, seekable

    def read(self, size=-1):
        return self.data.read(min(size, self.next_size()))

    def seekable(self):
        return self.can_seek


def outcome(file, **options):
    """The answers, and the error that ended them, if any."""
    answers = []
    try:
        answers.extend(solve_file(file, **options))
    except InputError as error:
        return answers, str(error)
    return answers, None
