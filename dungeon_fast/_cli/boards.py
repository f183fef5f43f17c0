"""Answers a file that is not dungeon text."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from io import FileIO
from typing import TYPE_CHECKING

from .._text.decoding import File
from .crop import cropped, needs_the_margin
from .ends_and_moves import problem_of
from .kinds import DRAWING, IMAGE, MAP, OF_NUMBERS, TABLE
from .options import Options
from .problems import Presenter
from .readers.board import Board

if TYPE_CHECKING:
    from .readers.raster import Raster


def answer_board(
    kind: str,
    file: FileIO,
    source: File,
    options: Options,
    presenter: Presenter,
    warn: Callable[[str], None],
) -> Iterator[str]:
    """Text is read from `source`, which may hold bytes that have already left `file`."""
    # Warnings about values wait until the ends are checked, as an error there has better advice.
    guesses: list[str] = []
    board = _read_board(kind, file, source, options, guesses.append if kind in OF_NUMBERS else warn)
    if options.scenario is not None:
        from .scenarios import answer_scenario

        yield from answer_scenario(board, options.scenario, presenter, options.threads)
        return
    problem = problem_of(board, options)
    for guess in guesses:
        warn(guess)
    if options.crop:
        yield from presenter.present(cropped(problem))
        return
    minutes = yield from presenter.present(problem)
    if kind == IMAGE and minutes is not None and needs_the_margin(problem, minutes):
        warn("the route goes through the margin round the maze; to keep it inside, give --crop")


def _read_board(
    kind: str, file: FileIO, source: File, options: Options, warn: Callable[[str], None]
) -> Board:
    """Each reader is imported only for its kind, since it may need an extra."""
    if kind == DRAWING:
        from .readers.drawings import read_drawing

        assert options.open is not None  # which is what makes text a drawing
        return read_drawing(source, options.open, warn)
    if kind == MAP:
        from .readers.arrays import read_movingai_map

        return read_movingai_map(source, options.open)
    raster = _read_raster(kind, file, source, warn)
    from .open_cells import board_of

    return board_of(raster, options, warn)


def _read_raster(kind: str, file: FileIO, source: File, warn: Callable[[str], None]) -> Raster:
    if kind == IMAGE:
        from .readers.images import read_image

        return read_image(file)
    if kind == TABLE:
        from .readers.tables import read_table

        return read_table(source, warn)
    from .readers.arrays import read_array

    return read_array(file.name)
