"""Applies the ends and the moves that the flags choose: to one board, or to all of a text."""

from __future__ import annotations

from .._api.checks.cells import checked_index, indices
from .._api.lengths import weights_by_spacing
from .._api.problem import Problem
from .._api.rules import Keywords, Rules, unweighted_rules, weighted_rules
from .._base.moves import CONNECTIVITIES
from .._base.task import Task
from .._cells import MAX_CELLS, Cell
from .._errors import InputError
from .options import Options
from .readers.board import Board

_ON_ONE_LEVEL = {4: 6, 8: 18}  # the connectivity in 3D that gives the same moves
# One set of rules serves a whole text. It is made for a cube of MAX_CELLS, which has every move,
# and whose margin against rounding is enough for any smaller dungeon.
_LARGEST_CUBE = (1 << 10,) * 3


def problem_of(board: Board, options: Options) -> Problem:
    starts, exits = _chosen_ends(board, options)
    starts = starts or list(board.starts)
    exits = exits or list(board.exits)
    form = _form_of_a_cell(board)
    if not starts:
        raise InputError(f"there is no start; give --start {form} and --exit {form}, from 0")
    if not exits:
        raise InputError(f"there is no exit; give --exit {form}, from 0")

    connectivity = _connectivity(board, options)
    rules = rules_of(board.shape, connectivity, options.cut_corners, options.true_lengths)
    if board.costs is not None:
        rules = _with_costs(board, connectivity, rules, options)
    maps = rules.load(board.mask, board.shape)
    return Problem(maps, board.shape, rules, indices(starts), indices(exits))


def rules_of(
    shape: tuple[int, ...], connectivity: int | None, cut_corners: bool, true_lengths: bool
) -> Rules:
    keywords = Keywords(connectivity, cut_corners, prefer_straight=not true_lengths)
    rules = unweighted_rules(keywords, shape)
    if true_lengths:
        return rules._replace(weights=weights_by_spacing((1.0,) * len(shape), shape, rules.moves))
    return rules


def _with_costs(board: Board, connectivity: int | None, rules: Rules, options: Options) -> Rules:
    from .._api.checks.arrays import view_of

    lengths = None if options.true_lengths else (1,) * rules.moves.most_axes
    keywords = Keywords(connectivity, options.cut_corners, costs=board.costs, move_lengths=lengths)
    try:
        with_costs, _ = weighted_rules(keywords, view_of(board.mask, board.shape), board.shape)
    except ValueError as error:  # all else about them has been checked
        raise InputError("the costs are too large or too small to add up; rescale them") from error
    return with_costs


def choose_for_text(task: Task, options: Options) -> None:
    """Set a task's ends and moves. It then refuses just the dungeons that check_fit() does."""
    connectivity = options.connectivity
    if connectivity in _ON_ONE_LEVEL:
        connectivity = _ON_ONE_LEVEL[connectivity]
        task.most_levels = 1
    rules = rules_of(_LARGEST_CUBE, connectivity, options.cut_corners, options.true_lengths)
    task.moves = rules.moves
    task.weights = rules.weights

    cells = [*options.start, *options.exit]
    if not all(len(cell) in (2, 3) and 0 <= min(cell) <= max(cell) < MAX_CELLS for cell in cells):
        task.most_levels = 0  # refuses every dungeon, since none has such a cell
        return
    if any(len(cell) == 2 for cell in cells):
        task.most_levels = 1
    task.starts = [(0, *cell)[-3:] for cell in options.start]
    task.exits = [(0, *cell)[-3:] for cell in options.exit]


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
    try:
        return checked_index(cell, board.shape, flag)
    except ValueError:
        raise InputError(f"{given} is not a cell of the shape {board.shape}; give {form}") from None
    except IndexError:
        cause = f"{given} is outside the shape {board.shape}; give {form}, from 0"
        raise InputError(cause) from None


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
