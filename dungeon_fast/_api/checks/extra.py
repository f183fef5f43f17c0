"""NumPy, which only arrays need. Whatever imports this module is imported on first use."""

try:
    import numpy as np
    from numpy.typing import NDArray
except ModuleNotFoundError as error:
    raise ImportError("arrays need NumPy: install it, or dungeon_fast's extra [numpy]") from error

__all__ = ["NDArray", "np"]
