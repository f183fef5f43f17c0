"""Solves a stack of grids in one call."""

from __future__ import annotations

from ._backend import core
from ._cells import cell_at, in_rock
from ._layout import in_three_axes
from ._threads import share, split, thread_count

TYPE_CHECKING = False
if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

    from ._cells import Cells

_PIECE_CELLS = 1 << 18  # fewer are solved before a thread has started
_CONVERTED_CELLS = 1 << 22  # bounds the copy of a stack that has another layout or type


def solve_stack(
    passable: ArrayLike, starts: Cells, exits: Cells, *, threads: int = 1
) -> NDArray[np.int32]:
    """The minutes for each grid of an (N, L, R, C) or (N, R, C) stack; TRAPPED for no way out.

    `starts` and `exits` are N cells each, or one cell for all N.
    """
    from . import _arrays

    threads = thread_count(threads)
    stack = _arrays.checked_passable(
        passable, 1, "(N, levels, rows, columns) or (N, rows, columns)"
    )
    count, shape = len(stack), stack.shape[1:]
    first, last = _arrays.paired_indices(starts, exits, shape, count)
    minutes = _arrays.new_minutes(count)
    if not count:
        return minutes
    for name, ends in (("start", first), ("exit", last)):
        is_rock = _arrays.one_of_each(stack, ends) == 0
        if is_rock.any():
            item = int(is_rock.argmax())
            raise in_rock(f"item {item}: {name}", cell_at(int(ends[item]), shape))

    pieces = split(count, threads, stack.size // _PIECE_CELLS)
    step = max(1, _CONVERTED_CELLS // stack[0].size)

    def solve_piece(i: int, stop: list[bool]) -> None:
        for begin in range(pieces[i].start, pieces[i].stop, step):
            part = slice(begin, min(begin + step, pieces[i].stop))
            masks = _arrays.as_mask(stack[part])
            core.solve_masks(
                masks, in_three_axes(shape), first[part], last[part], minutes[part], stop
            )
            if stop:
                return

    share(solve_piece, len(pieces), threads)
    return minutes
