"""Turns the fuzzer's bytes into a grid, its ends and the options of a query.

Bytes seldom make a large valid text, so these make the grid itself. An input is a Header and then
noise, which is repeated to give each cell a number. Whatever the core reads or writes of the
caller's touches an unreadable page.
"""

import struct
from collections import namedtuple
from math import prod

import numpy as np
from guards import beside_a_guard

Header = namedtuple(
    "Header",
    "job core edge size levels rows columns turn rock layout start_count exit_count "
    "limit connectivity cuts_corners cost_type is_steep is_crlf has_blank_lines "
    "wrap is_straight lengths is_averaged free delays shortcut",
)  # a byte each
ENDS = struct.Struct("<7H")  # follow the header: flat indices of two starts and five exits
NOISE_OFFSET = len(Header._fields) + ENDS.size

USUAL_CELLS = 5000  # at most
LAZY_CELLS = 1 << 14  # the BFS writes the chars of a larger grid only as it comes near them
NO_LIMIT = 1 << 20
MOVE_LENGTHS = (1, 1, 1), (1, 1, 2), (1, 2, 2), (1, 2, 3), (3, 4, 5)


def pick(byte, *choices):
    return choices[byte % len(choices)]


def is_set(byte):
    return byte % 2 == 1


def tiny_shape(header):
    return 1 + header.levels % 9, 1 + header.rows % 8, 2 + header.columns % 7


def long_shape(header):
    levels = 1 + header.levels % 2
    rows = 1 + header.rows % 3
    cells = LAZY_CELLS + 50 * (1 + header.columns)
    return levels, rows, cells // (levels * rows)


def usual_shape(header):
    """Rows may span three words. Thin and flat grids are common."""
    columns = 2 + (header.columns if header.columns < 140 else header.columns % 18)
    most_rows = min(3 if is_set(header.rows) else 70, USUAL_CELLS // columns)
    rows = 1 + header.rows // 2 % most_rows
    most_levels = min(3 if is_set(header.levels) else 40, USUAL_CELLS // (rows * columns))
    levels = 1 + header.levels // 2 % most_levels
    return levels, rows, columns


def shape_of(header):
    if header.size < 16:
        sides = long_shape(header)
    elif header.size < 64:
        sides = tiny_shape(header)
    else:
        sides = usual_shape(header)
    turn = header.turn % 3
    return sides[turn:] + sides[:turn]


def snake(shape):
    """One corridor from the first cell, to and fro over the first level. Noise seldom makes one."""
    mask = np.zeros(shape, bool)
    mask[0, ::2] = True
    mask[0, 1::4, -1] = True
    mask[0, 3::4, 0] = True
    return mask


class Case:
    def __init__(self, data):
        self.header = header = Header(*data[: len(Header._fields)])
        self.noise = data[NOISE_OFFSET:]
        self.edge = pick(header.edge, "first", "last")
        self.limit = header.limit // 8 if header.limit < 192 else NO_LIMIT
        self.diagonals = {
            "connectivity": pick(header.connectivity, 6, 18, 26, 26),
            "cut_corners": is_set(header.cuts_corners),
        }
        self.spacing = pick(header.cuts_corners // 2, (1, 1, 1), (0.3, 1, 2.5), (40, 4, 4))

        shape = shape_of(header)
        mask = self.numbers(shape) >= header.rock**2 // 360  # up to 70% rock
        indices = np.array(ENDS.unpack_from(data, len(Header._fields))) % mask.size
        ends = np.transpose(np.unravel_index(indices, shape))
        layout = pick(header.layout, "noise", "noise", "rooms", "rooms", "snake")
        if layout == "rooms":  # rooms at even coordinates, and doors between them
            odd_coordinates = sum(axis % 2 for axis in np.indices(shape, sparse=True))
            mask &= odd_coordinates < 2
            ends -= ends % 2
        if layout == "snake":
            mask = snake(shape)
            ends[0] = 0
        elif mask.size > LAZY_CELLS:  # one open lane, or no search would get far
            np.moveaxis(mask, np.argmax(shape), -1)[0, 0] = True
        mask[tuple(ends.T)] = True
        self.mask = self.guarded(mask)

        cells = [tuple(cell) for cell in ends.tolist()]
        self.start = cells[0]
        self.starts = cells[: 1 + header.start_count % 2]
        self.exits = cells[2 : 3 + header.exit_count % 5]

    def numbers(self, shape):
        repeated = self.noise * (prod(shape) // len(self.noise) + 1)
        return np.frombuffer(repeated, np.uint8, prod(shape)).reshape(shape)

    def guarded(self, array):
        return beside_a_guard(array.tobytes(), self.edge).view(array.dtype).reshape(array.shape)

    def guarded_zeros(self, shape, dtype):
        return self.guarded(np.zeros(shape, dtype))

    def out(self, dtype):
        return self.guarded_zeros(self.mask.shape, dtype)

    def costs(self):
        numbers = self.numbers(self.mask.shape[::-1]).T  # transposed, so as not to follow the rock
        costs = (numbers | 1).astype(pick(self.header.cost_type, np.uint8, np.float32, np.float64))
        if costs.dtype != np.uint8 and is_set(self.header.is_steep):
            return costs**7.3
        return costs

    def fading(self):
        """Numbers that fall away from the first cell, through the denormal ones to 0."""
        squares = sum(axis**2 for axis in np.indices(self.mask.shape, sparse=True))
        nearest = pick(self.header.is_steep, 0, 600, 700)
        return np.exp(-nearest - (780 - nearest) * squares / squares.max())

    def wrap(self):
        """Half of the cases have none, so that another rule is all that bars a shortcut."""
        bits = self.header.wrap if self.header.wrap < 128 else 0
        return tuple(is_set(bits >> axis) for axis in range(3))

    def dungeon_rules(self):
        is_straight = is_set(self.header.is_straight)
        return self.diagonals | {"wrap": self.wrap(), "prefer_straight": is_straight}

    def terrain_rules(self):
        """Its minutes are multiples of 1/2, so they are exact, and so are their ties."""
        most_axes = {6: 1, 18: 2, 26: 3}[self.diagonals["connectivity"]]
        rules = self.diagonals | {
            "wrap": self.wrap(),
            "move_lengths": pick(self.header.lengths, *MOVE_LENGTHS)[:most_axes],
            "average_costs": is_set(self.header.is_averaged),
        }
        if self.header.free < 192:
            numbers = self.numbers(self.mask.shape[::-1]).T
            costs = np.where(numbers < self.header.free - 64, 0, 1 + numbers % 16)
            dtype = pick(self.header.cost_type, np.uint8, np.float32, np.float64)
            rules["costs"] = costs.astype(dtype)
        return rules

    def delays(self):
        """One for each exit, or None."""
        scale = pick(self.header.delays, None, 1, 1, 3, 1000)
        if scale is None:
            return None
        return [scale * (number % 8) for number in self.numbers((len(self.exits),)).tolist()]

    def scattered_cells(self):
        """Some faults show for few exits, so some are near the start and some from all over."""
        cells = np.argwhere(self.mask)
        cells = cells[abs(cells - self.start).sum(axis=1).argsort()]
        near = cells[:120:3]
        all_over = cells[::-1][:: 1 + len(cells) // 20]
        return [tuple(cell) for cell in [*near.tolist(), *all_over.tolist()]]

    def text(self):
        """With one start, which hides an exit on the same cell."""
        letters = np.where(self.mask, np.uint8(ord(".")), np.uint8(ord("#")))
        letters[tuple(np.transpose(self.exits))] = ord("E")
        letters[self.start] = ord("S")
        line_end = b"\r\n" if is_set(self.header.is_crlf) else b"\n"
        levels, rows, columns = letters.shape
        lines = np.empty((levels, rows, columns + len(line_end)), np.uint8)
        lines[..., :columns] = letters
        lines[..., columns:] = tuple(line_end)
        between_levels = line_end if is_set(self.header.has_blank_lines) else b""
        return b"%d %d %d" % letters.shape + line_end + between_levels.join(map(bytes, lines))

    def flatten(self):
        """Lay the levels end to end, as one."""
        _, rows, columns = self.mask.shape
        self.mask = self.mask.reshape(1, -1, columns)
        self.starts = [(0, level * rows + row, column) for level, row, column in self.starts]
        self.exits = [(0, level * rows + row, column) for level, row, column in self.exits]
        self.start = self.starts[0]
