"""The core's twin in pure Python. `_core/portable.pyi` holds the contract."""

from __future__ import annotations

from ._fallback_search import Board
from ._layout import CELLS_TO_MASK, Extent, Form, Shape, find_all, plain_cells, shape_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

NAME = "python"
_TRAPPED = -1
_TO_ZERO_OR_ONE = b"\0" + b"\1" * 255


def solve_run(
    text: bytes, offset: int, form: Form, run: list[Extent], stop: list[bool] | None = None
) -> list[int | None]:
    answers: list[int | None] = []
    for extent in run:
        try:
            regular = plain_cells(text, offset, form, [extent])
            if not regular:
                break
            cells = regular.pop()
            board = Board(cells.translate(CELLS_TO_MASK), shape_of(extent))
            starts, exits = (find_all(cells, end) for end in b"SE")
            answers.append(board.escape_time(starts, exits, stop))
        except MemoryError:  # it comes again in its turn, after the answers before it
            if not answers:
                raise
            break
        offset += extent[0] + extent[1]
    return answers


def solve_masks(
    masks: Any, shape: Shape, starts: Any, exits: Any, out: Any, stop: list[bool] | None = None
) -> None:
    for i in range(len(out)):
        item = slice(i, i + 1)
        LoadedGrid(masks[i], shape, []).escape_times(starts[item], exits[item], out[item], stop)


class LoadedGrid:
    def __init__(self, mask: Any, shape: Shape, common_pool: list[Any]) -> None:
        self._mask = bytes(memoryview(mask)).translate(_TO_ZERO_OR_ONE)
        self._board = Board(self._mask, shape)

    def are_open(self, indices: Any) -> bytes:
        return bytes(map(self._mask.__getitem__, indices.tolist()))

    def mask(self) -> bytes:
        return self._mask

    def escape_time(self, starts: Any, exits: Any) -> int | None:
        return self._board.escape_time(starts, exits, None)

    def escape_times(
        self, starts: Any, exits: Any, out: Any, stop: list[bool] | None = None
    ) -> None:
        for i, (start, exit) in enumerate(zip(starts.tolist(), exits.tolist(), strict=True)):
            minutes = self._board.escape_time([start], [exit], stop)
            out[i] = _TRAPPED if minutes is None else minutes

    def distances(self, starts: Any, limit: int, out: Any) -> None:
        raw = memoryview(out).cast("B")
        raw[:] = b"\xff" * len(raw)  # TRAPPED in every entry
        self._board.write_distances(starts, limit, raw.cast("i"))

    def route(self, starts: Any, exits: Any) -> list[int] | None:
        return self._board.route(starts, exits)
