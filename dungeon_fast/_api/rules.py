"""The rules of a grid, or of every grid in a stack: all its keywords but the ends."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

from .._base.moves import STRAIGHT, Moves, Weights
from .._core import backend
from .checks.options import checked_flag, checked_moves, ignores_rock
from .minutes import REAL, WHOLE, MinutesType

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from .._base.graph import Graph
    from .._core.contract import Maps, Mask
    from .checks.weights import Ground


class Keywords(NamedTuple):
    """The rules as a caller or a pickle gives them, not yet checked."""

    connectivity: Any = None
    cut_corners: Any = False
    wrap: Any = False
    prefer_straight: Any = False
    ends_in_rock: Any = "raise"
    # Only a Terrain has these.
    costs: Any = None
    spacing: Any = None
    move_lengths: Any = None
    average_costs: Any = False

    def need_weights(self) -> bool:
        """Whether any keyword that only a Terrain has is given."""
        arrays = self.costs, self.spacing, self.move_lengths
        averages = checked_flag(self.average_costs, "average_costs")
        return averages or any(array is not None for array in arrays)


class Rules(NamedTuple):
    """The checked rules. Without weights, every move takes a minute."""

    moves: Moves = STRAIGHT
    ignores_rock: bool = False  # whether an end in rock is left out, and not an error
    weights: Weights | None = None
    ground: Ground | None = None  # the keywords behind the weights, as they read back
    graph: Graph | None = None  # a GridGraph's moves, in place of `moves` and `weights`

    @property
    def minutes(self) -> MinutesType:
        return WHOLE if self.weights is None else REAL

    def load(self, mask: Mask, shape: tuple[int, ...], is_stack: bool = False) -> Maps:
        """Load cells under these rules, into the backend that is in use."""
        return backend.core.load(mask, shape, self.moves, self.weights, is_stack, self.graph)


def unweighted_rules(keywords: Keywords, shape: tuple[int, ...]) -> Rules:
    """Check the keywords of a Dungeon. `shape` is that of one grid."""
    moves = checked_moves(
        shape, keywords.connectivity, keywords.cut_corners, keywords.wrap, keywords.prefer_straight
    )
    return Rules(moves, ignores_rock(keywords.ends_in_rock))


def weighted_rules(
    keywords: Keywords, mask: NDArray[Any], shape: tuple[int, ...]
) -> tuple[Rules, NDArray[Any]]:
    """Check the keywords of a Terrain. `mask` is one grid of that shape, or a stack of them.

    Also returns the mask, with rock wherever a cost is masked.
    """
    from .checks.weights import checked_ground, weights_of

    rules = unweighted_rules(keywords, shape)
    if rules.moves.prefers_straight:
        raise ValueError(
            "prefer_straight is for moves of a minute each, as in a Dungeon; it cannot be"
            " combined with costs, spacing, move_lengths or average_costs"
        )
    given = keywords.costs, keywords.spacing, keywords.move_lengths, keywords.average_costs
    ground, mask = checked_ground(given, mask, len(shape), rules.moves)
    weights = weights_of(ground, mask, shape, rules.moves)
    return Rules(rules.moves, rules.ignores_rock, weights, ground), mask
