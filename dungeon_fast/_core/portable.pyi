"""The contract of every backend. Callers have checked all arguments.

A mask is C-ordered bytes, non-zero for open. An index is the position of an open cell in
the mask; indices come as contiguous int64, and `out` is contiguous int32. Once `stop` is
not empty, a search may end with KeyboardInterrupt.
"""

from typing import Any

from .._layout import Extent, Form, Shape

NAME: str

def solve_run(
    text: bytes, offset: int, form: Form, run: list[Extent], stop: list[bool] | None = None
) -> list[int | None]:
    """Answer the dungeons of `run`, up to the first that is not as `form` says."""

def solve_masks(
    masks: Any, shape: Shape, starts: Any, exits: Any, out: Any, stop: list[bool] | None = None
) -> None: ...

class LoadedGrid:
    """An immutable grid. Small ones keep their idle scratch memory in `common_pool`."""

    def __init__(self, mask: Any, shape: Shape, common_pool: list[Any]) -> None: ...
    def are_open(self, indices: Any) -> bytes:
        """1 or 0 for each index; these may be in rock."""

    def mask(self) -> bytes: ...
    def escape_time(self, starts: Any, exits: Any) -> int | None: ...
    def escape_times(
        self, starts: Any, exits: Any, out: Any, stop: list[bool] | None = None
    ) -> None: ...
    def distances(self, starts: Any, limit: int, out: Any) -> None: ...
    def route(self, starts: Any, exits: Any) -> list[int] | None: ...
