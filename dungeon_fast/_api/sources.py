"""The ends that a field spreads from, for the queries that must tell them apart."""

from __future__ import annotations

from math import inf
from typing import TYPE_CHECKING, Any

from .._cells import MOST_WHOLE_MINUTES, TRAPPED
from .checks.delays import checked_delays
from .checks.extra import NDArray, np
from .minutes import WHOLE, MinutesType

if TYPE_CHECKING:
    from .._core.contract import Indices, Maps


class Sources:
    """The open ones among some ends, each with its number among them all, and its delay.

    `name` is "start" or "exit", for messages.
    """

    def __init__(
        self, maps: Maps, ends: Indices, delays: object, name: str, minutes: MinutesType
    ) -> None:
        is_whole = minutes is WHOLE
        if delays is None:
            all_delays = np.zeros(len(ends))
        else:
            all_delays = checked_delays(delays, len(ends), name, is_whole)
        self._maps = maps
        self._is_whole = is_whole
        self._numbers = np.flatnonzero(np.frombuffer(maps.mask(ends), bool))
        self._cells = np.asarray(ends, np.int64)[self._numbers]
        self._delays = all_delays[self._numbers]

    def fill_field(
        self, out: NDArray[Any], limit: float, fill: float, is_backward: bool = False
    ) -> None:
        """Write the minutes from these sources to `out`. See `fields` in _core/contract.py."""
        cells, delays = self._in_order(limit, out.size)
        self._maps.fields(cells, out, limit, fill, delays=delays, is_backward=is_backward)

    def fill_directions(self, out: NDArray[Any]) -> None:
        """Write each cell's first move towards these sources to `out`."""
        cells, delays = self._in_order(inf, out.size // out.shape[-1])
        self._maps.directions(cells, out, delays=delays)

    def _in_order(
        self, limit: float, cell_count: int
    ) -> tuple[NDArray[np.int64], NDArray[np.float64] | None]:
        """The cells and their delays as a backend takes them, for a search as far as `limit`."""
        if not self._delays.any():  # without delays, quicker engines apply
            return self._cells, None
        if self._is_whole and limit > MOST_WHOLE_MINUTES:
            self._check_that_minutes_fit(cell_count)
        order = self._delays.argsort(kind="stable")
        return self._cells[order], self._delays[order]

    def _check_that_minutes_fit(self, cell_count: int) -> None:
        """Raise a ValueError if the delays make some cell's minutes too many for an int32."""
        if self._delays.max() + cell_count <= MOST_WHOLE_MINUTES:
            return
        field = np.empty(cell_count, np.int32)
        self._maps.fields(self._cells, field, inf, TRAPPED)
        unreachable = np.count_nonzero(field == TRAPPED)
        self.fill_field(field, MOST_WHOLE_MINUTES, TRAPPED)
        if np.count_nonzero(field == TRAPPED) > unreachable:
            raise ValueError(
                "with these delays, some minutes pass an int32 (2**31 - 1);"
                " make them smaller, or use a Terrain"
            )

    def labels(self, field: NDArray[Any]) -> NDArray[np.int32]:
        """For each cell, the lowest number of a source that gives its minutes, or -1."""
        labels = np.empty(field.shape, np.int32)
        is_unbeaten = field.take(self._cells) == self._delays  # no other got there first
        numbers = self._numbers[is_unbeaten].astype(np.int64)
        self._maps.nearest(self._cells[is_unbeaten], numbers, field, labels)
        return labels
