"""The rules of a move on whole arrays. The oracle would be too slow for the fuzzer."""

from itertools import product

import numpy as np

AXES = 0, 1, 2


class Rules:
    """A 3D mask, and the keywords of a Dungeon or of a Terrain with `move_lengths`."""

    def __init__(self, mask, given):
        self.mask = mask
        self.wrap = given["wrap"]
        self.cut_corners = given["cut_corners"]
        self.costs = given.get("costs", np.ones(mask.shape)).astype(float)
        self.is_averaged = given.get("average_costs", False)
        most_axes = {6: 1, 18: 2, 26: 3}[given["connectivity"]]
        self.lengths = given.get("move_lengths", (1,) * most_axes)

    def moves(self):
        steps = [(-1, 0, 1) if side > 1 else (0,) for side in self.mask.shape]
        return [move for move in product(*steps) if 0 < np.count_nonzero(move) <= len(self.lengths)]

    def padded(self, array, outside):
        """With a border of one cell, which repeats the far side where an axis wraps."""
        result = np.full(np.add(array.shape, 2), outside, array.dtype)
        result[1:-1, 1:-1, 1:-1] = array
        for axis in AXES:
            if self.wrap[axis]:
                layers = np.moveaxis(result, axis, 0)
                layers[0] = layers[-2]
                layers[-1] = layers[1]
        return result

    def behind(self, padded, move):
        """For each cell, the value at the cell that this move comes from."""
        sides = zip(move, self.mask.shape, strict=True)
        return padded[tuple(slice(1 - step, 1 - step + side) for step, side in sides)]

    def one_move_later(self, minutes):
        """For each cell, the least minutes at which a neighbour can step into it."""
        mask = self.padded(self.mask, outside=False)
        costs = self.padded(self.costs, outside=0)
        minutes = self.padded(minutes, outside=np.inf)
        least = np.full(self.mask.shape, np.inf)
        for move in self.moves():
            is_legal = self.mask.copy()
            if not self.cut_corners:
                for corner in product(*({0, step} for step in move)):
                    is_legal &= self.behind(mask, corner)
            cost = self.cost(self.behind(costs, move), self.costs)
            arrival = self.behind(minutes, move) + self.lengths[np.count_nonzero(move) - 1] * cost
            np.minimum(least, arrival, out=least, where=is_legal)
        return least

    def cost(self, left, entered):
        return (left + entered) / 2 if self.is_averaged else entered

    def minutes_along(self, cells):
        """Of a route, whose cells must be open and each next to the last."""
        indices = tuple(np.transpose(cells))
        steps = abs(np.diff(cells, axis=0))
        is_across_a_seam = (steps == np.subtract(self.mask.shape, 1)) & self.wrap
        assert self.mask[indices].all()
        assert ((steps <= 1) | is_across_a_seam).all()
        lengths = np.take(self.lengths, np.count_nonzero(steps, axis=1) - 1)
        costs = self.costs[indices]
        return lengths @ self.cost(costs[:-1], costs[1:])
