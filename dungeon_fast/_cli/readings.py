"""Which cells of a file are open: those that the flags name, or else each plausible *reading*."""

from __future__ import annotations

import shlex
from collections.abc import Callable, Sequence
from io import BytesIO, FileIO
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .. import Dungeon, InputError
from ..movingai import read_map
from . import tables
from .drawings import Letters
from .options import (
    ARRAY,
    DRAWING,
    IMAGE,
    MAP,
    TABLE,
    USE_STDIN,
    Cell,
    Options,
    Range,
    parse_ranges,
)
from .rasters import Numbers, Raster, decoding, read_array, read_ascii_grid, read_with_rasterio

Mask = NDArray[np.bool_]

_NAME_THEM = "name the open values with --open (numbers, or LOW..HIGH); for costs, give --costs"
# Of an image's range of lightness. What lies between the outer two is a middle shade.
_DARK, _HALF, _LIGHT = 0.15, 0.5, 0.85


class Maze(NamedTuple):
    passable: Mask  # the plain reading, in which the ends must be open
    # Given the ends, and a test of whether a reading joins them: a cure for those in rock.
    advice: Callable[[list[Cell], Callable[[Mask], bool]], str]
    starts: Sequence[Cell] = ()  # the file's own
    exits: Sequence[Cell] = ()
    costs: Numbers | None = None
    spacing: tuple[float, float] | None = None  # of a GIS's map
    may_have_margin: bool = False

    cautious: Mask | None = None  # a reading with more rock
    bold: Mask | None = None  # one with less, which counts only if the plain one is trapped
    has_soft_edges: bool = False  # then the cautious minutes need only be near the plain ones
    flag_for: Callable[[Mask], str] = str  # that picks a reading


def maze_of_dungeon(dungeon: Dungeon) -> Maze:
    starts = list(map(tuple, np.reshape(dungeon.start or (), (-1, 3)).tolist()))
    exits = list(map(tuple, np.reshape(dungeon.exit or (), (-1, 3)).tolist()))
    return Maze(dungeon.passable, lambda *_: "'#' is rock", starts, exits)


def read_maze(kind: str, file: FileIO, options: Options) -> Maze:
    """Of any kind but dungeon text."""
    cells: Raster | Letters
    try:
        if kind == MAP:
            passable = read_map(file, open=options.open)
            form = "z,y,x" if passable.ndim == 3 else "y,x, and --open names the open letters"
            return Maze(passable, lambda *_: f"an index is {form}")
        if kind == TABLE:
            cells = tables.read_table(file, options)
        elif kind == DRAWING:
            cells = tables.read_drawing(file, options)
        elif kind == IMAGE:
            cells = read_image(file)
        else:
            cells = read_array(file) if kind == ARRAY else read_ascii_grid(file)
    except InputError as error:
        if kind in (MAP, TABLE) and tables.may_be_dungeon_text(file):
            error.args = (f"{error.args[0]}; {USE_STDIN}",)
        raise
    if isinstance(cells, Raster):
        return _Values(cells).maze(options)
    return _maze_of_letters(cells, options.open or "")


def read_image(file: FileIO) -> Raster:
    """A pixel is a cell, and a page is a level. Files often have another format's suffix."""
    path = str(file.name)
    data = file if file.seekable() else BytesIO(file.readall())
    is_tiff = data.read(2) in (b"II", b"MM")
    data.seek(0)
    extras = "dungeon_fast[images], or for a GeoTIFF dungeon_fast[gis]"
    with decoding("the image is cut off or damaged ({}); save it again", extras):
        if not is_tiff:
            from .images import read_with_pillow

            return read_with_pillow(data)
        from .tiffs import read_tiff

        return read_tiff(data, path) or read_with_rasterio(path, driver="GTiff")


def _maze_of_letters(letters: Letters, open_letters: str) -> Maze:
    is_named = np.isin(letters, list(open_letters))
    if not is_named.any():
        found = "".join(np.unique(letters)[:20])
        cure = f"the letters are {found!r}, and --open names the open ones"
        raise InputError(f"none of {open_letters!r} occurs; {cure}")
    starts, exits = ([tuple(cell) for cell in np.argwhere(letters == end).tolist()] for end in "SE")
    passable = is_named | (letters == "S") | (letters == "E")

    def advice(ends: list[Cell], _: object) -> str:
        letter = next(str(letters[cell]) for cell in ends if not passable[cell])
        if (passable | (letters == letter)).all():
            return f"its letter is {letter!r}, which is all the rock"
        flag = f"--open={shlex.quote(open_letters + letter)}"
        return f"its letter is {letter!r}; if that is floor too, give {flag}"

    return Maze(passable, advice, starts, exits, may_have_margin=True)


class _Values:
    def __init__(self, raster: Raster) -> None:
        self._raster = raster
        values = np.ma.getdata(raster.values)
        self._values = values.view(np.uint8) if values.dtype == bool else values
        self._is_known = ~(np.ma.getmaskarray(raster.values) | np.isnan(values))
        self._has_value = self._is_known
        if raster.is_clear is not None:
            self._has_value = self._is_known & ~raster.is_clear

    def maze(self, options: Options) -> Maze:
        ranges = options.ranges()
        readings: dict[str, Any] = {}
        if ranges is not None:
            passable = self._within(ranges)
        elif options.costs and options.open is None:
            passable = self._has_value
        elif self._raster.lightness is None:
            passable = self._all_but_zeros()
        else:
            passable, readings = self._by_shade(self._raster.lightness, options.open)
        if options.costs:
            passable = passable & self._has_value & np.isfinite(self._values)
            self._check_costs(passable)
            if options.open is None and (passable & (self._values == 0)).any():
                readings = {"cautious": passable & (self._values != 0)}
        # The reading that a cure for an end in rock builds on.
        sure = passable if readings.get("has_soft_edges") else readings.get("cautious", passable)
        return Maze(
            passable,
            lambda ends, joins: self._advice(ends, passable, sure, joins),
            costs=self._values if options.costs else None,
            spacing=self._raster.spacing,
            may_have_margin=self._raster.lightness is not None and self._raster.spacing is None,
            flag_for=lambda reading: self._flag_for(reading, is_plain=reading is passable),
            **readings,
        )

    def _within(self, ranges: list[Range]) -> Mask:
        is_within = np.zeros(self._values.shape, bool)
        # A bound is rounded to the type of the values, so that 0.1 matches a float32's 0.1.
        with np.errstate(over="ignore"):
            for low, high in ranges:
                is_within |= (low <= self._values) & (self._values <= high)
        return is_within & self._has_value

    def _all_but_zeros(self) -> Mask:
        passable: Mask = self._has_value & (self._values != 0)
        values = self._values[passable]
        if values.size > 0 and not 0 < values.min() == values.max() < np.inf:
            span = f"from {_as_text(values.min())} to {_as_text(values.max())}"
            raise InputError(f"besides 0, the values are {span}; {_NAME_THEM}")
        return passable

    def _by_shade(self, lightness: Numbers, shade: str | None) -> tuple[Mask, dict[str, Any]]:
        """The light or the dark cells; and without a `shade`, the Maze's other readings."""
        known = lightness[self._is_known]
        if known.size == 0 or not np.isfinite(known).all():
            raise InputError(f"the image has infinite values, or none; {_NAME_THEM}")
        darkest, lightest = float(known.min()), float(known.max())
        if darkest == lightest and known.size < lightness.size:  # what is masked is all the rock
            return self._is_known, {}
        if darkest == lightest and self._raster.is_clear is not None:
            raise InputError("on white, the image has one shade only; give it a dark background")
        if darkest == lightest:
            raise InputError(f"the image has one shade only; {_NAME_THEM}")

        def above(share: float) -> Mask:
            cut = np.float64((1 - share) * darkest + share * lightest)  # a span could overflow
            return (lightness > cut) & self._is_known

        light = above(_HALF)
        if shade is not None:
            return (light if shade == "light" else ~light & self._is_known), {}
        bold, cautious = above(_DARK), above(_LIGHT)
        _, counts = np.unique(lightness[bold & ~cautious], return_counts=True)
        if len(counts) == 0:
            return light, {}
        is_soft = 2 * counts.max() <= counts.sum()
        return light, {"cautious": cautious, "bold": bold, "has_soft_edges": is_soft}

    def _check_costs(self, passable: Mask) -> None:
        is_bad = passable & (self._values < 0)
        if is_bad.any():
            cell = tuple(np.argwhere(is_bad)[0])
            cure = "to make rock of negative values, give --open 0.."
            is_paid = passable & (self._values > 0)
            if is_paid.any() and (passable & (self._values == 0)).any():
                cure += f" if 0 is free, or --open {self._spelt(is_paid)} if it is rock"
            place = ",".join(map(str, cell))
            raise InputError(f"the cell {place} has the cost {self._values[cell]}; {cure}")

    def _spelt(self, reading: Mask) -> str | None:
        """The values for --open that name just these cells, if there are such."""
        values = self._values[reading]
        if values.size == 0:
            return None
        low, high = _as_text(values.min()), _as_text(values.max())
        finite = np.isfinite(self._values)
        listed = ",".join(map(_as_text, np.unique(values)[:32]))
        for text in (f"{low}..", f"..{high}", f"{low}..{high}", listed):
            if np.array_equal(self._within(parse_ranges(text) or []) & finite, reading & finite):
                return text
        return None

    def _flag_for(self, reading: Mask, is_plain: bool) -> str:
        if values := self._spelt(reading):
            return f"--open {values}"
        return "--open light" if is_plain else "another cut, in a copy without transparency,"

    def _advice(
        self, ends: list[Cell], passable: Mask, sure: Mask, joins: Callable[[Mask], bool]
    ) -> str:
        in_rock = [cell for cell in ends if not passable[cell]]
        if not all(self._has_value[cell] and np.isfinite(self._values[cell]) for cell in in_rock):
            return "an end has no finite value, or is transparent, empty or marked as nodata"
        own = [self._values[cell] for cell in in_rock]
        own_text = ",".join(dict.fromkeys(map(_as_text, own)))
        fact = f"its value is {_as_text(own[0])}"

        # An end is on a wall if it has the usual value of the rock, or in an image nearly so.
        known = self._values[self._has_value & np.isfinite(self._values)]
        is_image = self._raster.lightness is not None
        noise = 0.05 * (float(known.max()) - float(known.min())) if is_image else 0
        usual = float(np.median(self._values[self._has_value & ~passable]))
        on_walls = [abs(float(value) - usual) <= noise for value in own]
        if all(on_walls) and len(in_rock) == len(ends):
            flag = self._flag_for(self._has_value & ~passable, is_plain=False) if is_image else ""
            return f"{fact}; if that is the floor, give {flag or f'--open {own_text}'}"
        is_all_rock_alike = self._within([(usual, usual)]).sum() == (~passable).sum()
        if any(on_walls) and (is_image or is_all_rock_alike):
            return f"{fact}, and an end lies on a wall"

        # It is on a mark. That may have a soft edge, which only the wider cures open.
        floors = filter(None, map(self._spelt, (sure, passable)))
        cures = [f"{own_text},{floor}" for floor in floors]
        if is_image and cures and cures[0].endswith(".."):
            cures.append(f"{_as_text(min(own))}..")
        for cure in cures:
            if joins(self._within(parse_ranges(cure) or [])):
                return f"{fact}; if that is floor too, give --open {cure}"
        return f"{fact}; --open names the values that are open"


def _as_text(value: np.generic) -> str:
    """With the fewest digits that give it back in its own type."""
    return str(value).removesuffix(".0")
