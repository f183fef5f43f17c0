"""The numbers of an image, a saved array or a table, before any cell is chosen as open."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[Any]


class Raster(NamedTuple):
    """All its arrays have one shape."""

    values: Numbers  # as docs/cli.md defines them
    lightness: Numbers | None = None  # of an image, as a viewer shows it on white; often `values`
    is_clear: NDArray[np.bool_] | None = None  # wholly transparent
    nodata: float | None = None  # a value that the file declares to mean none
