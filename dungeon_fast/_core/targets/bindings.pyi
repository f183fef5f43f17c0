from collections.abc import Callable

from ..contract import Backend

VECTOR_SETS: tuple[str, ...]
Core: Callable[..., Backend]
