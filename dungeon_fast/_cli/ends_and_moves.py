"""Applies the ends and the moves that the flags choose: to one board, or to all of a text."""

from __future__ import annotations

from typing import Any

import numpy as np

from .. import Dungeon, Terrain
from .._cells import Cell, cell_at
from .._errors import InputError
from .._rules import CONNECTIVITIES
from .options import Options
from .problems import Problem
from .readers.board import Board

_ON_ONE_LEVEL = {4: 6, 8: 18}  # the connectivity in 3D that gives the same moves


def problem_of(board: Board, options: Options) -> Problem:
    starts, exits = _chosen_ends(board, options)
    starts = starts or list(board.starts)
    exits = exits or list(board.exits)
    form = _form_of_a_cell(board)
    if not starts:
        raise InputError(f"there is no start; give --start {form} and --exit {form}, from 0")
    if not exits:
        raise InputError(f"there is no exit; give --exit {form}, from 0")

    grid = grid_of(board, _connectivity(board, options), options.cut_corners, options.true_lengths)
    return Problem(
        grid, *([cell_at(each, board.shape) for each in ends] for ends in (starts, exits))
    )


def grid_of(board: Board, connectivity: int | None, cut_corners: bool, true_lengths: bool) -> Any:
    mask = np.frombuffer(board.mask, bool).reshape(board.shape)
    moves: dict[str, Any] = {"connectivity": connectivity, "cut_corners": cut_corners}
    if board.costs is None and not true_lengths:
        return Dungeon(mask, prefer_straight=True, **moves)
    most_axes = 1 + CONNECTIVITIES[mask.ndim].index(connectivity or 2 * mask.ndim)
    lengths = None if true_lengths else (1,) * most_axes
    try:
        return Terrain(mask, costs=board.costs, move_lengths=lengths, **moves)
    except ValueError as error:  # all else about them has been checked
        raise InputError("the costs are too large or too small to add up; rescale them") from error


def check_fit(mask: bytes, shape: tuple[int, ...], number: int, options: Options) -> None:
    """Raise an InputError unless the ends and the moves fit the `number`-th dungeon of a text."""
    board = Board(mask, shape, lambda _: "'#' is rock")
    try:
        _chosen_ends(board, options)
        _connectivity(board, options)
    except InputError as error:
        error.dungeon = number
        raise


def _chosen_ends(board: Board, options: Options) -> tuple[list[int], list[int]]:
    """The indices of the starts and of the exits, which must be open."""
    ends = [("--start", cell) for cell in options.start]
    ends += [("--exit", cell) for cell in options.exit]
    found = [_index_of(cell, board, flag) for flag, cell in ends]
    in_rock = [index for index in found if not board.mask[index]]
    if in_rock:
        given = _as_given(*ends[found.index(in_rock[0])])
        form = _form_of_a_cell(board)
        raise InputError(
            f"{given} is in rock; give an open cell as {form}: {board.advice(in_rock)}"
        )
    return found[: len(options.start)], found[len(options.start) :]


def _index_of(cell: Cell, board: Board, flag: str) -> int:
    """On a board of one level, the level may be left out."""
    given = _as_given(flag, cell)
    if len(cell) == 2 and _is_one_level_of_three_axes(board):
        cell = (0, *cell)
    form = _form_of_a_cell(board)
    if len(cell) != len(board.shape):
        raise InputError(f"{given} is not a cell of the shape {board.shape}; give {form}")
    if not all(0 <= at < side for at, side in zip(cell, board.shape, strict=True)):
        raise InputError(f"{given} is outside the shape {board.shape}; give {form}, from 0")
    return int(np.ravel_multi_index(cell, board.shape))


def _as_given(flag: str, cell: Cell) -> str:
    return f"{flag} {','.join(map(str, cell))}"


def _form_of_a_cell(board: Board) -> str:
    return "ROW,COLUMN" if len(board.shape) == 2 else "LEVEL,ROW,COLUMN"


def _is_one_level_of_three_axes(board: Board) -> bool:
    return len(board.shape) == 3 and board.shape[0] == 1


def _connectivity(board: Board, options: Options) -> int | None:
    """The flag's value for the library. Text has three axes, but one level may count as 2D."""
    chosen = options.connectivity
    if chosen is None:
        return None
    if _is_one_level_of_three_axes(board):
        chosen = _ON_ONE_LEVEL.get(chosen, chosen)
    known = CONNECTIVITIES[len(board.shape)]
    if chosen not in known:
        choices = " or ".join(map(str, known))
        raise InputError(
            f"--connectivity {chosen} does not apply to the shape {board.shape}; give {choices}"
        )
    return chosen
