"""Makes a problem of a board, with the ends and the moves that the flags choose."""

from __future__ import annotations

from .._api.checks.cells import checked_index, indices
from .._api.problem import Problem
from .._api.rules import Keywords, Rules, unweighted_rules, weighted_rules
from .._base.errors import InputError
from .._base.moves import CONNECTIVITIES
from .._base.shape import Cell
from .options import Options
from .readers.board import Board


def problem_of(board: Board, options: Options, needs_exit: bool = True) -> Problem:
    starts = [index_of(cell, board, "--start") for cell in options.start] or board.starts
    exits = [index_of(cell, board, "--exit") for cell in options.exit] or board.exits
    form = _form_of_a_cell(board)
    if not starts:
        raise InputError(f"there is no start; give --start {form} and --exit {form}, from 0")
    if not exits and needs_exit:
        raise InputError(f"there is no exit; give --exit {form}, from 0")

    keywords = Keywords(_connectivity(board, options), options.cut_corners)
    if options.true_lengths:
        rules = rules_with_true_lengths(board, keywords)
    else:
        rules = unweighted_rules(keywords._replace(prefer_straight=True), board.shape)
    maps = rules.load(board.mask, board.shape)
    return Problem(maps, board.shape, rules, indices(starts), indices(exits))


def rules_with_true_lengths(board: Board, keywords: Keywords) -> Rules:
    from .._api.checks.arrays import view_of

    rules, _ = weighted_rules(keywords, view_of(board.mask, board.shape), board.shape)
    return rules


def index_of(cell: Cell, board: Board, name: str) -> int:
    """The index of an open cell. On a board of one level, the level may be left out."""
    given = f"{name} {','.join(map(str, cell))}"
    if len(cell) == 2 and _is_one_level_of_three_axes(board):
        cell = (0, *cell)
    form = _form_of_a_cell(board)
    try:
        index = checked_index(cell, board.shape, name)
    except ValueError:
        raise InputError(f"{given} is not a cell of the shape {board.shape}; give {form}") from None
    except IndexError:
        cause = f"{given} is outside the shape {board.shape}; give {form}, from 0"
        raise InputError(cause) from None
    if not board.mask[index]:
        raise InputError(f"{given} is in rock; give an open cell as {form}: {board.legend}")
    return index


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
        chosen = {4: 6, 8: 18}.get(chosen, chosen)
    known = CONNECTIVITIES[len(board.shape)]
    if chosen not in known:
        choices = " or ".join(map(str, known))
        raise InputError(
            f"--connectivity {chosen} does not apply to the shape {board.shape}; give {choices}"
        )
    return chosen
