"""What a user writes in numba to label a stack of 2D grids: one search of each, and one pass."""

import heapq

import numba
import numpy as np

ROCK, UNSEEN = -2, -1
OFFSETS = (-1, 0), (0, -1), (0, 1), (1, 0)


def numba_policies(passable, exits, starts, costs):
    """The minutes to the exit, the number of each cell's best move, and the route."""
    fields, moves = _bfs(passable, exits) if costs is None else _dijkstra(costs, exits)
    return fields, moves, _routes(fields, moves, starts)


@numba.njit
def _bfs(stack, exits):
    _, rows, columns = stack.shape
    fields, moves = np.empty(stack.shape, np.int32), np.empty(stack.shape, np.int8)
    pitch = columns + 2
    steps = -pitch, -1, 1, pitch
    work, queue = np.full((rows + 2) * pitch, ROCK, np.int32), np.empty(rows * columns, np.int32)
    for item in range(len(stack)):
        for row in range(rows):
            for column in range(columns):
                work[(row + 1) * pitch + column + 1] = UNSEEN if stack[item, row, column] else ROCK
        queue[0] = (exits[item, 0] + 1) * pitch + exits[item, 1] + 1
        work[queue[0]], head, tail = 0, 0, 1
        while head < tail:
            cell = queue[head]
            head += 1
            for step in steps:
                if work[cell + step] == UNSEEN:
                    work[cell + step], queue[tail] = work[cell] + 1, cell + step
                    tail += 1
        for row in range(rows):
            for column in range(columns):
                cell = (row + 1) * pitch + column + 1
                minutes, best = work[cell], -1
                if minutes > 0:
                    for move in range(3, -1, -1):
                        best = move if work[cell + steps[move]] == minutes - 1 else best
                fields[item, row, column], moves[item, row, column] = max(minutes, -1), best
    return fields, moves


@numba.njit
def _dijkstra(costs, exits):
    """On open ground, where a move takes the cost of the cell that it enters."""
    count, rows, columns = costs.shape
    fields, moves = np.full(costs.shape, np.inf), np.full(costs.shape, -1, np.int8)
    for item in range(count):
        field = fields[item]
        heap = [(0.0, exits[item, 0], exits[item, 1])]
        field[exits[item, 0], exits[item, 1]] = 0
        while heap:
            minutes, row, column = heapq.heappop(heap)
            if minutes > field[row, column]:
                continue
            minutes += costs[item, row, column]
            for move in range(4):
                y, x = row - OFFSETS[move][0], column - OFFSETS[move][1]
                if 0 <= y < rows and 0 <= x < columns and minutes < field[y, x]:
                    field[y, x], moves[item, y, x] = minutes, move
                    heapq.heappush(heap, (minutes, y, x))
    return fields, moves


@numba.njit
def _routes(fields, moves, starts):
    on_route = np.zeros(moves.shape, np.bool_)
    for item in range(len(moves)):
        row, column = starts[item]
        on_route[item, row, column] = fields[item, row, column] >= 0
        while moves[item, row, column] >= 0:
            down, across = OFFSETS[moves[item, row, column]]
            row, column = row + down, column + across
            on_route[item, row, column] = True
    return on_route
