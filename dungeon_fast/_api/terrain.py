"""A grid in which moves take different times."""

from __future__ import annotations

from collections.abc import Sequence
from math import inf
from typing import TYPE_CHECKING, Any

from .._base.errors import damaged_pickle
from .._base.moves import CUBE, STAY, Moves, long_axes
from .._draw.scene import SHADES, Scene
from .checks.cells import indices
from .checks.options import GroundKeywords, checked_moves, real, real_limit
from .grid import Grid
from .pickles import TerrainState

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

    from .checks.cells import Cells


class Terrain(Grid[float]):
    """Like a Dungeon, but a move takes its length times the cost of the cell that it enters.

    `spacing` is the length of a move along each axis, and a diagonal is a straight line. `costs`
    has the grid's shape, and must be finite and 0 or more in open cells. Both default to 1.
    """

    __module__ = "dungeon_fast"  # pickles must name the public home
    __slots__ = ("_ground",)
    _NAME = "Terrain"

    def __init__(
        self,
        passable: ArrayLike,
        start: Cells | None = None,
        exit: Cells | None = None,
        *,
        costs: ArrayLike | None = None,
        spacing: ArrayLike | None = None,
        connectivity: int | None = None,
        cut_corners: bool = False,
        move_lengths: ArrayLike | None = None,
        average_costs: bool = False,
        wrap: bool | Sequence[bool] = False,
        ends_in_rock: str = "raise",
    ) -> None:
        import dungeon_fast._api.checks.passable as checks  # 0.5 µs quicker than a relative import

        mask = checks.checked_mask(passable, costs)
        moves = checked_moves(mask.shape, connectivity, cut_corners, wrap)
        keywords = GroundKeywords(costs, spacing, move_lengths, average_costs)
        self._load_weighted(mask, moves, keywords)
        self._check_and_keep_ends(start, exit, ends_in_rock)

    def _load_weighted(
        self, mask: NDArray[np.generic], moves: Moves, keywords: GroundKeywords
    ) -> None:
        from .checks.weights import checked_ground, weights_of

        self._ground, mask = checked_ground(keywords, mask, mask.ndim, moves)
        self._load(mask, mask.shape, moves, weights_of(self._ground, mask, mask.shape, moves))

    @property
    def costs(self) -> NDArray[Any] | None:
        """A read-only copy as uint8, float32 or float64, or None. In rock it may differ."""
        return None if self._ground.costs is None else self._ground.costs.view()

    @property
    def spacing(self) -> tuple[float, ...]:
        """The size of a cell along each axis. With `move_lengths`, it is all 1 and unused."""
        return self._ground.spacing

    @property
    def move_lengths(self) -> tuple[float, ...] | None:
        """The length of a move along one, two and three axes, or None if `spacing` decides."""
        return self._ground.move_lengths

    @property
    def average_costs(self) -> bool:
        """Whether a move pays the mean of its two cells, and not the cell that it enters."""
        return self._ground.average_costs

    def distances(
        self,
        start: Cells | None = None,
        *,
        delays: ArrayLike | None = None,
        limit: float | None = None,
        out: NDArray[np.float64] | None = None,
        fill: float = inf,
    ) -> NDArray[np.float64]:
        """The minutes to each cell; `fill` for rock, the unreachable and all beyond `limit`."""
        import dungeon_fast._api.checks.arrays as arrays  # 0.5 µs quicker than a relative import

        starts = self._starts_or_own(start)
        limit = real_limit(limit)
        fill = real(fill, "fill must be a number")
        minutes = arrays.checked_out(out, self._shape, "float64")
        if delays is None:
            self._maps.fields(starts, minutes, limit, fill)
        else:
            self._sources(starts, delays, "start").fill_field(minutes, limit, fill)
        return minutes

    def nearest(
        self,
        start: Cells | None = None,
        *,
        delays: ArrayLike | None = None,
        limit: float | None = None,
    ) -> tuple[NDArray[np.float64], NDArray[np.int32]]:
        """What `distances` gives, and for each cell the number of its nearest start, or -1."""
        from .checks import arrays

        starts = self._sources(self._starts_or_own(start), delays, "start")
        minutes = arrays.checked_out(None, self._shape, "float64")
        starts.fill_field(minutes, real_limit(limit), inf)
        return minutes, starts.labels(minutes)

    def escape_times(self, starts: Cells, exits: Cells, *, threads: int = 1) -> NDArray[np.float64]:
        """The minutes for N pairs, inf for no way. Each side is N cells, or one for all."""
        return self._batch(starts, exits, threads).escape_times("float64")

    def directions(
        self, exit: Cells | None = None, *, delays: ArrayLike | None = None
    ) -> NDArray[np.int8]:
        """Each cell's first move towards an exit, or zeros at one and where there is no way."""
        from .checks.extra import np

        exits = self._sources(self._exits_or_own(exit), delays, "exit")
        minutes = np.empty(self._shape, np.float64)
        arrivals = np.full(self._shape, STAY, np.uint8)
        exits.fill_field(minutes, inf, inf, arrivals)
        del minutes  # before the result takes its memory

        # An arrival is the number in CUBE of the search's move, on the axes that the core keeps.
        axes = long_axes(self._shape)
        reversed_moves = np.zeros((len(CUBE), len(self._shape)), np.int8)
        reversed_moves[:, axes] = -np.array(CUBE)[:, 3 - len(axes) :]
        return reversed_moves[arrivals]

    def _scene(self) -> Scene:
        from .checks.extra import np

        scene = super()._scene()
        if scene.route:
            scene.verdict = f"Escaped in {self.escape_time():.6g} minute(s)."
        if self.costs is not None and self.passable.any():
            costs = self.costs[self.passable]
            shades = np.zeros(self._shape, np.uint8)
            shades[self.passable] = _shades_of(costs)
            scene.shades = shades.tobytes()
            scene.cost_range = float(costs.min()), float(costs.max())
        return scene

    def _pickled_part(self, name: str) -> object:
        if name == "costs" and self.costs is not None:
            return self.costs.dtype.str, self.costs.tobytes()
        return super()._pickled_part(name)

    def __setstate__(self, state: object) -> None:
        from .checks.extra import np

        saved = TerrainState(state)
        mask = np.frombuffer(saved.mask, np.uint8).reshape(saved.shape)
        try:
            self._load_weighted(mask, saved.moves, saved.ground)
        except (TypeError, ValueError) as error:
            raise damaged_pickle("Terrain", "costs, spacing or move_lengths") from error
        self._keep_ends(indices(saved.starts), indices(saved.exits), saved.ignores_rock)


def _shades_of(costs: NDArray[Any]) -> NDArray[np.float64]:
    """From 0 up to just under SHADES, by the logarithm. Free cells have shade 0 to themselves."""
    from .checks.extra import np

    shades = np.zeros(len(costs))
    is_paid = costs > 0
    if is_paid.any():
        log_costs = np.log(costs[is_paid], dtype=np.float64)
        first_shade = 0 if is_paid.all() else 1
        # The margin keeps the dearest cell below SHADES, and the range from being empty.
        log_range = log_costs.min(), log_costs.max() + 1e-9
        shades[is_paid] = np.interp(log_costs, log_range, (first_shade, SHADES))
    return shades
