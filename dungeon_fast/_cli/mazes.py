"""Answers one maze at a time, or the pairs of a scenario, with their routes and pictures."""

from __future__ import annotations

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import suppress
from io import FileIO
from math import inf
from typing import BinaryIO

import numpy as np

from .. import InputError, Terrain, parse_file
from .._draw import scene_of
from .._draw.svg import draw_svg
from .._draw.terminal import draw_text, too_large_notice
from ..movingai import Scenario, scenario_for
from .options import DUNGEON_TEXT, Cell, Options
from .question import Outcome, Question
from .readings import Mask, Maze, maze_of_dungeon, read_maze
from .report import ITEMS_PER_CHUNK, Report
from .streams import enable_colour, failure_in


def answer_file(kind: str, file: FileIO, report: Report, options: Options) -> Iterator[str]:
    if kind == DUNGEON_TEXT:
        return answer_dungeons(file, report, options)
    maze = read_maze(kind, file, options)
    if options.scenario is not None:
        return _answer_scenario(maze, options.scenario, report, options)
    question = Question(maze, options)
    for name, ends in (("start", question.starts), ("exit", question.exits)):
        if not ends:
            raise InputError(f"there is no {name}; give --{name} {question.cell_form}, from 0")
    return _present(question.answer(), question.starts, question.exits, report, options)


def answer_dungeons(file: BinaryIO, report: Report, options: Options) -> Iterator[str]:
    """Unlike any other maze, a dungeon with no exit is no error, but trapped."""
    for dungeon in parse_file(file, strict=options.strict):
        try:
            question = Question(maze_of_dungeon(dungeon), options)
        except InputError as error:
            error.dungeon = report.count + 1
            raise
        yield from _present(question.answer(), question.starts, question.exits, report, options)


def _answer_scenario(maze: Maze, path: str, report: Report, options: Options) -> Iterator[str]:
    """The output for each pair. A pair that does not fit the map ends the run."""
    shape = maze.passable.shape
    try:
        scenario = scenario_for(path, shape)
    except InputError as error:
        raise failure_in(path, error) from error
    starts, exits, _ = scenario
    if len(starts) > 0 and starts.shape[1] != len(shape):
        raise InputError(f"the map is {len(shape)}D, but {path} is not; give its own scenario")
    # The published lengths have all diagonals, and cut no corner.
    grid = Terrain(maze.passable, connectivity=3 ** len(shape) - 1)
    count, fault = _first_fault(maze.passable, scenario)
    for first in range(0, count, ITEMS_PER_CHUNK):
        part = slice(first, min(first + ITEMS_PER_CHUNK, count))
        found = grid.escape_times(starts[part], exits[part], threads=options.threads).tolist()
        minutes = [None if each == inf else each for each in found]
        if not options.route and not options.wants_pictures():
            yield from report.of_one_shape(minutes, shape)
            continue
        for number, own in enumerate(minutes, first):
            start, exit = starts[number].tolist(), exits[number].tolist()
            yield from _present(Outcome(grid, own), [start], [exit], report, options)
    if fault is not None:
        raise InputError(f"in pair {count + 1} of {path}, {fault}")


def _first_fault(passable: Mask, scenario: Scenario) -> tuple[int, str | None]:
    """How many pairs are sound before the first that is not, and what is wrong with that."""
    cure = "give the map that the scenario is for"
    pairs = zip(scenario.starts.tolist(), scenario.exits.tolist(), strict=True)
    for number, pair in enumerate(pairs):
        for name, cell in zip(("start", "goal"), pair, strict=True):
            if any(at >= side for at, side in zip(cell, passable.shape, strict=True)):
                cause = f"is outside the map; {cure}"
            elif not passable[tuple(cell)]:
                cause = f"is in rock; {cure}, or its open letters with --open"
            else:
                continue
            return number, f"the {name} {' '.join(map(str, reversed(cell)))} {cause}"
    return len(scenario.starts), None


def _present(
    outcome: Outcome, starts: list[Cell], exits: list[Cell], report: Report, options: Options
) -> Iterator[str]:
    """The answer, with any route and pictures that the flags ask for."""
    grid, minutes, _ = outcome
    width = shutil.get_terminal_size().columns
    notice = too_large_notice((1, *grid.shape)[-3:], width)
    needs_scene = options.svg is not None or (options.show and notice is None)
    route = np.empty((0, len(grid.shape)), np.int32)
    if minutes is not None and (options.route or needs_scene):
        # A batch gives an array, where a long list of tuples would take gigabytes.
        is_pair = len(starts) == len(exits) == 1
        cells = grid.routes(starts, exits)[0] if is_pair else grid.route(starts, exits)
        route = np.asarray(cells, np.int32)
    scene = scene_of(grid, starts, exits, minutes, route) if needs_scene else None
    if options.show:
        if report.position > 1 or report.count > 0:
            yield "\n"
        if notice is not None:
            yield notice
        elif scene is not None:
            yield draw_text(scene, width, in_colour=enable_colour())
    yield from report.of_one_shape([minutes], grid.shape, route.tobytes())
    # This comes last, so that the answer is printed even if the picture cannot be written.
    if scene is not None and options.svg is not None:
        _save_picture(draw_svg(scene), options.svg, report)


def _save_picture(picture: str, folder: str, report: Report) -> None:
    """Its name begins with the input's position, so that no two collide."""
    stem = "stdin" if report.name == "-" else os.path.splitext(os.path.basename(report.name))[0]
    safe_stem = re.sub(r"[^\w.-]", "_", stem[:48])
    path = os.path.join(folder, f"{report.position}-{safe_stem}-{report.count:04}.svg")
    try:
        with suppress(FileExistsError):  # if a file has that name, open() gives the clearer error
            os.makedirs(folder)
        with open(path, "w", encoding="utf-8", newline="\n") as file:
            file.write(picture)
    except OSError as error:  # a failed write names no file, so the input would get the blame
        raise OSError(error.errno, error.strerror, path) from error
