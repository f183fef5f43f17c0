"""parse_text and parse_file: from dungeon text to Dungeon objects."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from ..._base.plain import CELLS_TO_MASK, Run, map_run
from ..._base.shape import Shape, find_all
from ..dungeon import Dungeon, assemble
from .files import read_file, read_text

if TYPE_CHECKING:
    from typing_extensions import Buffer

    from ..._text.source import File

# How much text is parsed in one batch. This bounds the memory of parse_file, since a tiny dungeon
# takes far more as an object than as text.
_BATCH_BYTES = 1 << 16


def parse_text(text: str | Buffer, *, strict: bool = False) -> list[Dungeon]:
    """The dungeons in `text`. `strict` accepts only the statement's exact form."""
    return read_text(text, parse_run, strict)


def parse_file(file: File, *, strict: bool = False) -> Iterator[Dungeon]:
    """Like parse_text for a path or an open file, yielding the dungeons as it reads."""
    return read_file(file, parse_run, strict)


def parse_run(text: bytes, begin: int, end: int) -> Run[Dungeon]:
    """The consumer that makes a Dungeon of each plain dungeon in `text[begin:end]`."""
    return map_run(_from_cells, text, begin, end, enough=_BATCH_BYTES)


def _from_cells(cells: bytes, shape: Shape) -> Dungeon:
    mask = cells.translate(CELLS_TO_MASK)
    starts = find_all(cells, ord("S"))
    exits = find_all(cells, ord("E"))
    return assemble(mask, shape, starts, exits)
