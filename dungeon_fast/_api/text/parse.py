"""From dungeon text to Dungeon objects."""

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

# Text that is parsed in one step. A Dungeon takes far more memory than a tiny one's text.
_STEP_BYTES = 1 << 16


def parse_text(text: str | Buffer, *, strict: bool = False) -> list[Dungeon]:
    """The dungeons in `text`. `strict` accepts only the statement's exact form."""
    return read_text(text, parse_run, strict)


def parse_file(file: File, *, strict: bool = False) -> Iterator[Dungeon]:
    """Like parse_text for a path or an open file, yielding the dungeons as it reads."""
    return read_file(file, parse_run, strict)


def parse_run(text: bytes, begin: int, end: int) -> Run[Dungeon]:
    return map_run(_from_cells, text, begin, end, _STEP_BYTES)


def _from_cells(cells: bytes, shape: Shape) -> Dungeon:
    return assemble(cells.translate(CELLS_TO_MASK), shape, *(find_all(cells, end) for end in b"SE"))
