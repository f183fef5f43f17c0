"""Dungeons to test with."""

import numpy as np

U = np.array([[1, 0, 1], [1, 0, 1], [1, 1, 1]], bool)  # from (0, 0) to (0, 2) takes 6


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


def halls_and_corridor(side, rock=0.15):
    """A front that swells, crawls through a long corridor, and swells again."""
    rng = np.random.default_rng(side)
    first, last = (rng.random((side // 2, side, side)) > rock for _ in range(2))
    corridor, _, end = snake((5, side, side))
    wall = np.zeros((1, side, side), bool)
    mask = np.concatenate([first, wall, corridor, wall, last])
    mask[side // 2 - 2 : side // 2 + 1, 0, 0] = True
    mask[side // 2 + 5 : side // 2 + 9, end[1], end[2]] = True
    start, exit = (0, side - 1, side - 1), (len(mask) - 1, side - 1 - end[1], side - 1 - end[2])
    mask[start] = mask[exit] = True
    return mask, start, exit


def baffled(shape):
    """Open space with one wall, whose gap is far from both ends."""
    mask = np.random.default_rng(1).random(shape) > 0.1
    mask[shape[0] // 2] = False
    mask[shape[0] // 2 - 1 : shape[0] // 2 + 2, -3:, -3:] = True
    mask[0, :2, :2] = mask[-1, :2, :2] = True
    return mask, (0, 0, 0), (shape[0] - 1, 0, 0)


def flat_and_baffled():
    mask, _, _ = baffled((90, 1, 100))
    return mask.transpose(1, 0, 2), (0, 0, 0), (0, 89, 0)


def hurdle(height):
    """Near ends in a large grid, with a square wall between them."""
    mask = np.ones((40, 40, 40), bool)
    mask[20, 20 - height : 21 + height, 20 - height : 21 + height] = False
    return mask, (19, 20, 20), (21, 20, 20)
