"""What every class of grid holds: cells, rules and its own ends. grid.py adds the questions."""

from __future__ import annotations

from array import array
from typing import TYPE_CHECKING

from .._cells import Cell, cell_at
from .checks.cells import indices, none_open
from .checks.chosen import checked_ends
from .pickles import GridState, newest_state
from .problem import Problem, open_ones
from .rules import Keywords, Rules

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray
    from typing_extensions import Self

    from .._core.contract import Maps, Mask
    from .checks.cells import Cells

_NO_ENDS = indices()


class LoadedGrid:
    __slots__ = (
        "__weakref__",
        "_exits",
        "_has_start",
        "_maps",
        "_mask",
        "_rules",
        "_shape",
        "_starts",
    )
    _NAME: str  # of the public class, even in a user's subclass
    _shape: tuple[int, ...]
    _rules: Rules
    _maps: Maps
    # Its own ends as they were given. Any in rock stay, since `delays` and `nearest` count them.
    _starts: array[int]
    _exits: array[int]

    def _load(self, mask: Mask, shape: tuple[int, ...], rules: Rules) -> None:
        self._shape = shape
        self._rules = rules
        self._maps = rules.load(mask, shape)
        self._mask: bytes | None = None

    def _check_and_keep_ends(self, start: Cells | None, exit: Cells | None) -> None:
        starts = _NO_ENDS if start is None else self._checked_ends(start, "start")
        exits = _NO_ENDS if exit is None else self._checked_ends(exit, "exit")
        self._keep_ends(starts, exits)

    def _keep_ends(self, starts: array[int], exits: array[int]) -> None:
        self._starts = starts
        self._exits = exits
        # Whether a query may rely on these starts. If all are ignored, its answer is "trapped".
        self._has_start = len(starts) > 0 and (
            self._rules.ignores_rock or 1 in self._maps.mask(starts)
        )

    @property
    def shape(self) -> tuple[int, ...]:
        """The size of the grid: (rows, columns) or (levels, rows, columns)."""
        return self._shape

    @property
    def passable(self) -> NDArray[np.bool_]:
        """A read-only bool array, True for open."""
        from .checks import arrays

        if self._mask is None:
            self._mask = self._maps.mask()
        return arrays.view_of(self._mask, self._shape)

    @property
    def start(self) -> Cell | tuple[Cell, ...] | None:
        """Its own open starts: one cell, a tuple of several, or None."""
        return self._described(self._starts)

    @property
    def exit(self) -> Cell | tuple[Cell, ...] | None:
        """Its own open exits: one cell, a tuple of several, or None."""
        return self._described(self._exits)

    @property
    def wrap(self) -> tuple[bool, ...]:
        """For each axis, whether its first cell lies past its last."""
        return self._rules.moves.wrap or (False,) * len(self._shape)

    @property
    def ends_in_rock(self) -> str:
        """What a start or an exit in rock leads to: "raise" or "trapped"."""
        return "trapped" if self._rules.ignores_rock else "raise"

    def with_rock(self, cells: Cells) -> Self:
        """Make a grid like this one, in which some more cells are rock: doors, or other units.

        It copies one bit for each cell and shares all else, so it is far quicker than loading anew.
        This grid does not change. The new one has the same rules, backend and own ends, but any of
        those ends that now lie in rock are ignored.

        Parameters
        ----------
        cells : cell, sequence of cells or bool mask
            There may be none, and they may be rock already.

        Returns
        -------
        grid
            Of the same class as this one, with any attributes that a subclass has set.

        Raises
        ------
        ValueError
            If `cells` has the wrong shape.
        IndexError
            If a cell is out of range.
        TypeError
            If `cells` has the wrong type.

        Warns
        -----
        UserWarning
            If the cells can be read in two ways, as ends can: see `Dungeon`.

        Examples
        --------
        >>> from dungeon_fast import Dungeon
        >>> room = Dungeon([[1, 1, 1], [1, 1, 1]], start=(0, 0), exit=(0, 2))
        >>> room.with_rock((0, 1)).escape_time(), room.escape_time()
        (4, 2)
        """
        grid = object.__new__(type(self))
        if hasattr(self, "__dict__"):  # of a user's subclass
            vars(grid).update(vars(self))
        grid._shape = self._shape
        grid._rules = self._rules
        grid._maps = self._maps.with_rock(cells, self._checked_rock)
        grid._mask = None
        grid._keep_ends(self._starts, self._exits)
        return grid

    def _checked_rock(self, cells: object) -> array[int]:
        return checked_ends(cells, self._shape, "cells", self._maps, ignores_rock=True)

    def to_svg(self) -> str:
        """Draw the grid, with the route from its own start to its own exit.

        If there is no route, the picture shows what the start can reach. A notebook displays it
        without this call.

        Returns
        -------
        str
            An SVG document, with the levels side by side. Save it as UTF-8.

        Examples
        --------
        >>> from dungeon_fast import Dungeon
        >>> picture = Dungeon([[1, 0, 1], [1, 1, 1]], start=(0, 0), exit=(0, 2)).to_svg()
        >>> "Escaped in 4 minute(s)." in picture
        True
        """
        from .._draw.svg import draw_svg

        starts = self._starts if self._has_start else _NO_ENDS
        problem = Problem(self._maps, self._shape, self._rules, starts, self._exits)
        return draw_svg(problem.scene(*problem.solve()))

    _repr_svg_ = to_svg

    def __repr__(self) -> str:
        parts = [
            f"{self._NAME} of shape {self._shape}",
            f"start {self._summary(self._starts)}",
            f"exit {self._summary(self._exits)}",
            *self._moves_in_words(),
        ]
        if any(self.wrap):
            parts.append(f"wrap {self.wrap}")
        return f"<{', '.join(parts)}>"

    def _moves_in_words(self) -> list[str]:
        """What repr() says of the moves."""
        raise NotImplementedError

    def __getstate__(self) -> tuple[object, ...]:
        return newest_state(self._NAME, self._pickled_part)

    def _pickled_part(self, name: str) -> object:
        if name == "cells":
            return self._maps.mask()
        if name == "starts":
            return list(self._starts)
        if name == "exits":
            return list(self._exits)
        return getattr(self, name)

    def __setstate__(self, state: object) -> None:
        saved = GridState(state, self._NAME)
        keywords = saved.keywords()
        try:
            self._restore(saved, keywords)
        except (TypeError, ValueError) as error:
            raise saved.damaged(f"keyword ({error})") from error
        self._keep_ends(saved.starts, saved.exits)

    def _restore(self, saved: GridState, keywords: Keywords) -> None:
        """Check and load the cells and the keywords of a pickle."""
        raise NotImplementedError

    def _checked_ends(self, cells: Cells, name: str, needs_one: bool = False) -> array[int]:
        return checked_ends(
            cells, self._shape, name, self._maps, self._rules.ignores_rock, needs_one
        )

    def _starts_or_own(self, start: Cells | None) -> array[int]:
        if start is not None:
            return self._checked_ends(start, "start", needs_one=True)
        if not self._has_start:
            raise none_open("start")
        return self._starts

    def _exits_or_own(self, exit: Cells | None) -> array[int]:
        if exit is None:
            return self._exits
        return self._checked_ends(exit, "exit")

    def _ends_or_own(
        self, start: Cells | None, exit: Cells | None
    ) -> tuple[array[int], array[int]]:
        if start is None and exit is None and self._has_start:  # the usual case, without two calls
            return self._starts, self._exits
        return self._starts_or_own(start), self._exits_or_own(exit)

    def _described(self, ends: array[int]) -> Cell | tuple[Cell, ...] | None:
        cells = tuple(cell_at(index, self._shape) for index in open_ones(self._maps, ends))
        if not cells:
            return None
        return cells[0] if len(cells) == 1 else cells

    def _summary(self, ends: array[int]) -> str:
        count = self._maps.mask(ends).count(1)
        if count > 1:
            return f"{count} cells"
        return str(self._described(ends))
