"""What every backend takes and does: the compiled ones in targets/, and their twin in python/.

Callers have checked every argument, but for the cells of `escape_time` and `plain_indices`.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from enum import IntEnum
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from .._cells import MAX_CELLS, Cell, Shape
from .._rules import Rules

if TYPE_CHECKING:
    from array import array

    import numpy as np
    from numpy.typing import NDArray

    # All arrays are C-contiguous. The forms from the standard library let text do without NumPy.
    Mask = bytes | NDArray[Any]  # a byte for each cell, non-zero for open
    Indices = array[int] | NDArray[np.int64]  # of cells, in C order; 64 bits each
    # The starts or the exits of several queries: an equal share of the indices for each, or a mask
    # that has an axis for the queries before those of the map.
    Ends = Indices | NDArray[np.bool_]
    # int32 with TRAPPED for no way or, if the rules have lengths, float64 with infinity.
    Minutes = NDArray[Any]

# Once this list is not empty, a search may end with KeyboardInterrupt.
Stop = list[bool] | None

# Text is *plain* if its header alone tells where every cell is. Backends read only such text.
# What follows the third number selects the form:
#   LF or CRLF   "2 1 2\nS.\n\n#E\n"   Every row has the same line end as the header. There is a
#                                      blank line between all levels, or between none.
#   a space      "2 1 2 S.#E\n"        The packed form: all the cells with no gap, then an LF.
PLAIN_HEADER = re.compile(rb"\d{1,10} \d{1,10} \d{1,10}( |\r?\n)")
MAX_STRICT_SIDE = 30
LANE_CELLS = 72 * 72  # the most in a grid with weights that is searched side by side with others

# The kinds of answer to text. Run says what each gives.
MINUTES = "minutes"
ROUTES = "routes"
BOARDS = "boards"  # the dungeons themselves, unsolved


class Task(NamedTuple):
    """What to do with each dungeon in a run of plain text. The run ends at one that it refuses."""

    kind: str = MINUTES
    # The strict form has LF line ends, a blank line after each level, upper case and one exit.
    is_strict: bool = False
    rules: Rules = Rules()  # without costs, wrap or a graph
    spell: Callable[[Any], object] | None = None  # makes a result of the minutes or None
    keeps_shapes: bool = False
    # Cells of three axes, none negative, that replace a dungeon's own ends. One outside or in rock
    # refuses the dungeon. Its text must still have its one S.
    starts: Sequence[Cell] = ()
    exits: Sequence[Cell] = ()
    most_levels: int = MAX_CELLS  # a dungeon with more is refused

    def side_of(self, word: bytes) -> int:
        """The value of a word in a header, or 0 unless it is a side. The core converts none."""
        side = int(word) if word.isdigit() else 0
        if self.is_strict and (side > MAX_STRICT_SIDE or word.startswith(b"0")):
            return 0
        return side if side <= MAX_CELLS else 0


class Run:
    """What came of reading consecutive plain dungeons under a Task."""

    def __init__(self, results: list[Any], end: int, lines: int = 0) -> None:
        # For each dungeon its minutes or None, or what the task spells of those. For BOARDS, a
        # tuple of its mask, its shape, and its starts and its exits, as bytes of int64 indices.
        self.results = results
        self.end = end  # the offset in the text at which reading stopped
        self.lines = lines  # how many line ends were passed
        # These hold int32 numbers, if the task asks for them.
        self.shapes = b""  # three for each dungeon
        self.lengths = b""  # the cells in each route, or 0 if there is none
        self.cells = b""  # three for each cell of each route

    def extend(self, following: Run) -> None:
        self.results += following.results
        self.end = following.end
        self.lines += following.lines
        self.shapes += following.shapes
        self.lengths += following.lengths
        self.cells += following.cells


class Sharing(IntEnum):
    """How the pairs of a batch are ordered, which tells where they can share a search."""

    # The compiled core casts these numbers to its own enum, in queries/calls.pxd.
    UNSORTED = 0
    BY_START = 1  # pairs with the same start stand together
    BY_EXIT = 2  # pairs with the same exit stand together


class Backend(Protocol):
    name: str

    def solve_run(self, text: bytes, begin: int, end: int, stop: Stop, task: Task) -> Run:
        """Answer the dungeons in text[begin:end], up to one that is not plain or is refused."""

    def legs(self, cells: bytes, lengths: bytes, axes: int) -> tuple[bytes, bytes]:
        """Cut routes into legs, which are stretches of one move. No route may cross a seam.

        `cells` and `lengths` are as in a Run, with `axes` numbers for a cell. Returns an int64 for
        each leg, 27 * its moves + their number in CUBE, and an int32 count for each route.
        """

    def cost_range(self, costs: NDArray[Any], mask: NDArray[Any]) -> tuple[float, float, bool]:
        """Of the open cells' costs: the least and the most but for 0, or 1; and whether any is 0.

        If one is negative, infinite or NaN, so is the most.
        """

    def load(self, mask: Mask, shape: Shape, rules: Rules, is_stack: bool = False) -> Maps:
        """Copy one map of that shape or, if `is_stack`, refer to several that follow each other.

        The arrays of the rules are not copied. The costs of a stack follow each other too.
        """


class Maps(Protocol):
    """One map, which answers every query of a call, or a stack with a map for each query.

    A start or an exit in rock is ignored. Any number of threads may call at once.
    """

    def minutes(self, starts: Ends, exits: Ends, out: Minutes, sharing: Sharing, stop: Stop) -> int:
        """Write the minutes from starts[i] to exits[i] into out[i]. Returns how many were written.

        That is all, unless they are UNSORTED cells on one map, and sorting the rest would pay.
        For a matrix on one map, the side that `sharing` names may give each cell once for an equal
        share of `out`. The other side then has a cell for each of `out`, or for each of one share.
        """

    def routes(
        self, starts: Ends, exits: Ends, lengths: NDArray[np.int32], sharing: Sharing, stop: Stop
    ) -> bytes:
        """Find len(lengths) routes, and return all their cells, with an int32 for each axis.

        `lengths` gets the number of cells in each route, or 0 if there is no way.
        """

    def fields(
        self,
        sources: Ends,
        out: Minutes,
        limit: float,
        fill: float,
        stop: Stop = None,
        delays: NDArray[np.float64] | None = None,
        is_backward: bool = False,
    ) -> None:
        """Fill `out` with one field after the other: to the sources, if `is_backward`.

        Rock, and cells that are not reached within `limit` (perhaps infinite), get `fill`.
        `delays` is for one field, whose sources are all open: the minute at which each sets out,
        in ascending order. Whole minutes need whole delays, and end at 2**31 - 1.
        """

    def directions(
        self,
        exits: Ends,
        out: NDArray[Any],
        stop: Stop = None,
        delays: NDArray[np.float64] | None = None,
    ) -> None:
        """Fill `out` with one result of Grid.directions after the other. See `fields`."""

    def policies(
        self,
        exits: Ends,
        starts: Ends | None,
        distances: Minutes,
        moves: NDArray[np.int8],
        minutes: Minutes,
        on_route: NDArray[np.bool_],
        stop: Stop,
    ) -> None:
        """Fill the arrays of a Policy; the last two only if there are `starts`."""

    def regions(self, out: NDArray[np.int32], counts: NDArray[np.int32], stop: Stop = None) -> None:
        """Fill `out` with the labels of Dungeon.regions, for each of len(counts) queries."""

    def farthest_pairs(self, out: NDArray[np.int32], stop: Stop = None) -> None:
        """Give each row of `out` two indices, the lesser first, and the minutes between them.

        All three are -1 if there is only rock. queries/surveys.pxd says which pair it is.
        """

    def mask(self, indices: Indices | None = None) -> bytes:
        """1 for open and 0 for rock: for every cell, or those named, on a stack one in each map."""

    def plain_indices(self, given: object, may_be_rock: bool) -> bytes | None:
        """The int64 indices of what is plainly a sound cell, or an array of them. In doubt, None.

        Python's checks would take longer than a small search. A stack takes a cell for each map.
        """

    # The rest is for one map only.

    def escape_time(
        self, start: object, exit: object, check: Callable[..., tuple[Indices, Indices]]
    ) -> float | None:
        """The minutes between ends that are not checked yet: `check(start, exit)` does that.

        Users call this in their hot loops, so a backend may read one open cell by itself.
        """

    def route(self, starts: Indices, exits: Indices) -> tuple[float | None, bytes]:
        """The minutes, and the cells as `routes` gives them. None and no cells if trapped."""

    def within(self, starts: Indices, limit: float) -> tuple[bytes, bytes]:
        """The cells within the limit in C order, as `routes` gives cells; and float64 minutes."""

    def with_rock(self, cells: Indices) -> Maps:
        """A map in which these cells are rock too. It must not keep this one alive."""

    def with_index(self, most_bytes: float) -> Maps | None:
        """An equal map on which pairs are quick, or None if building it would take more memory."""

    def nearest(
        self, sources: Indices, numbers: Indices, field: Minutes, out: NDArray[np.int32]
    ) -> None:
        """Label each cell with the number of the first source that gives its minutes, or -1.

        `field` is filled with TRAPPED or infinity. `sources` are those of its own that no other
        reached before they set out, and `numbers` has one for each.
        """
