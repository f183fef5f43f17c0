"""Answers a file that is not dungeon text."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from io import FileIO

from .._text.source import FileSource
from .ends_and_moves import problem_of
from .kinds import DRAWING, IMAGE, MAP
from .options import Options
from .problems import Presenter
from .readers.board import Board


def answer_board(
    kind: str,
    file: FileIO,
    source: FileSource,
    options: Options,
    presenter: Presenter,
    warn: Callable[[str], None],
) -> Iterator[str]:
    """Text is read from `source`, which may hold bytes that have already left `file`."""
    board = _read_board(kind, file, source, options, warn)
    if options.scenario is None:
        return presenter.present(problem_of(board, options))
    from .scenarios import answer_scenario

    return answer_scenario(board, file.name, options.scenario, presenter, options.threads)


def _read_board(
    kind: str, file: FileIO, source: FileSource, options: Options, warn: Callable[[str], None]
) -> Board:
    """Each reader is imported only for its kind, since it may need an extra."""
    if kind == DRAWING:
        from .readers.drawings import read_drawing

        assert options.open is not None  # which is what makes text a drawing
        return read_drawing(source, options.open, warn)
    if kind == IMAGE:
        from .readers.images import read_image

        return read_image(file, is_dark_open=options.open == "dark")
    from .readers.arrays import read_array, read_movingai_map

    if kind == MAP:
        return read_movingai_map(source, options.open)
    return read_array(file.name, warn)
