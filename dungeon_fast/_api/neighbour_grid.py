"""What Dungeon and Terrain have in common: moves to a cell's neighbours, the same both ways."""

from __future__ import annotations

from typing import TYPE_CHECKING

from .._base.moves import CONNECTIVITIES
from .grid import ArrayMinutes, Grid, Minutes

if TYPE_CHECKING:
    import numpy as np  # noqa: F401 (ruff does not look into the quotes below)


class NeighbourGrid(Grid[Minutes, ArrayMinutes, "np.int8"]):
    __slots__ = ()
    _STEP_TYPE = "int8"

    @property
    def connectivity(self) -> int:
        """The neighbours of a cell: 4 or 8 in 2D, and 6, 18 or 26 in 3D."""
        return list(CONNECTIVITIES[len(self._shape)])[self._rules.moves.most_axes - 1]

    @property
    def cut_corners(self) -> bool:
        """Whether a diagonal needs only its two ends to be open."""
        return self._rules.moves.cuts_corners

    def _moves_in_words(self) -> list[str]:
        return [f"connectivity {self.connectivity}"] if self._rules.moves.most_axes > 1 else []
