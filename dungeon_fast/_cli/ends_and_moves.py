"""Makes a grid of a board, with the ends and the moves that the flags choose."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from .._api.checks.cells import checked_index, indices
from .._api.checks.options import checked_moves
from .._api.dungeon import assemble
from .._api.grid import Grid
from .._base.errors import InputError
from .._base.moves import CONNECTIVITIES
from .._base.shape import Cell
from .options import Options
from .readers.board import Board

if TYPE_CHECKING:
    from .._api.terrain import Terrain


def grid_of(board: Board, options: Options, needs_exit: bool = True) -> Grid[Any]:
    starts = [index_of(cell, board, "--start") for cell in options.start] or board.starts
    exits = [index_of(cell, board, "--exit") for cell in options.exit] or board.exits
    form = _form_of_a_cell(board)
    if not starts:
        raise InputError(f"there is no start; give --start {form} and --exit {form}, from 0")
    if not exits and needs_exit:
        raise InputError(f"there is no exit; give --exit {form}, from 0")

    connectivity = _connectivity(board, options)
    if options.true_lengths:
        return terrain_of(board, connectivity, options.cut_corners, starts, exits)
    moves = checked_moves(
        board.shape, connectivity, options.cut_corners, wrap=False, prefer_straight=True
    )
    return assemble(board.mask, board.shape, starts, exits, moves)


def with_chosen_ends_and_moves(dungeon: Grid[Any], number: int, options: Options) -> Grid[Any]:
    """For the `number`-th dungeon of a text. As without flags, one with no exit is trapped."""
    legend = "'#' is rock"
    board = Board(dungeon._maps.mask(), dungeon.shape, legend, dungeon._starts, dungeon._exits)
    try:
        return grid_of(board, options, needs_exit=False)
    except InputError as error:
        error.dungeon = number
        raise


def terrain_of(
    board: Board,
    connectivity: int | None,
    cut_corners: bool,
    starts: Sequence[int] = (),
    exits: Sequence[int] = (),
) -> Terrain:
    from .._api.checks.extra import np
    from .._api.terrain import Terrain

    passable = np.frombuffer(board.mask, np.uint8).reshape(board.shape) != 0
    terrain = Terrain(passable, connectivity=connectivity, cut_corners=cut_corners)
    terrain._keep_ends(indices(starts), indices(exits), ignores_rock=False)
    return terrain


def index_of(cell: Cell, board: Board, name: str) -> int:
    """Of an open cell. On a board of one level, the level may be left out."""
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
    """As the library counts it. Dungeon text has three axes, but one level may count as in 2D."""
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
