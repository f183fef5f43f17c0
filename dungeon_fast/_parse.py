"""From dungeon text to Dungeon objects."""

from __future__ import annotations

from ._dungeon import Dungeon, assemble
from ._layout import CELLS_TO_MASK, Extent, Form, find_all, plain_cells, shape_of
from ._reader import read_file, read_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from typing_extensions import Buffer

    from ._source import File


def parse_text(text: str | Buffer, *, strict: bool = False) -> list[Dungeon]:
    """The dungeons in `text`. `strict` accepts only the statement's exact form."""
    return read_text(text, parse_run, strict)


def parse_file(file: File, *, strict: bool = False) -> Iterator[Dungeon]:
    """Like parse_text for a path or an open file, yielding the dungeons as it reads."""
    return read_file(file, parse_run, strict)


def parse_run(text: bytes, offset: int, form: Form, run: list[Extent]) -> list[Dungeon]:
    return [
        assemble(
            cells.translate(CELLS_TO_MASK),
            shape_of(extent),
            *(find_all(cells, end) for end in b"SE"),
        )
        for cells, extent in zip(plain_cells(text, offset, form, run), run, strict=False)
    ]
