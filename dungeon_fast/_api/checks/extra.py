"""Imports NumPy, an optional extra, with an error that says how to get it.

Text and the command work without NumPy. A module that imports this one must therefore be imported
only where an array is first needed.
"""

try:
    import numpy as np
    from numpy.typing import NDArray
except ModuleNotFoundError as error:
    raise ImportError("arrays need NumPy: install it, or dungeon_fast's extra [numpy]") from error

__all__ = ["NDArray", "np"]
