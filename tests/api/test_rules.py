"""Every question under every combination of rules, against the oracle."""

from functools import cache

import numpy as np
import pytest
from engines import COMPILED_CORES, forced, tallied
from rule_cases import NEIGHBOURHOODS, Case, case_for, small_cases
from rule_checks import (
    QUESTIONS,
    check_batch,
    check_directions,
    check_distances,
    check_surveys,
    check_within,
)

from dungeon_fast import Dungeon, Terrain

on_every_backend = pytest.mark.usefixtures("backend")
in_every_neighbourhood = pytest.mark.parametrize("moves", NEIGHBOURHOODS, ids=str)


@on_every_backend
@in_every_neighbourhood
@pytest.mark.parametrize("kind", [Dungeon, Terrain])
def test_every_combination(kind, moves):
    for case in small_cases(kind, moves):
        for check in QUESTIONS:
            check(case)


@on_every_backend
@in_every_neighbourhood
def test_regions_and_the_farthest_pair_across_seams(moves):
    for case in small_cases(Dungeon, moves):
        if "wrap" in case.given:
            check_surveys(case)


@cache
def long_case(columns):
    rng = np.random.default_rng(columns)
    given = {"connectivity": 8, "cut_corners": True, "wrap": True}
    case = Case(rng, Dungeon, (4, columns), given, rock=0.6)
    return case, case.world.regions()


@on_every_backend
@pytest.mark.parametrize("columns", [62, 63, 64, 65])
def test_a_seam_at_the_end_of_a_word(columns):
    case, regions = long_case(columns)
    assert np.array_equal(case.load().regions()[0], regions)
    check_distances(case)


# Each has one rule, and is otherwise just what some shortcut takes.
LONE_RULES = [
    (Dungeon, 4, "wrap"),
    (Dungeon, 6, "wrap"),
    (Dungeon, 8, "wrap"),
    (Dungeon, 26, "wrap"),
    (Dungeon, 8, "prefer_straight"),
    (Dungeon, 26, "prefer_straight"),
    (Dungeon, 4, "trapped"),
    (Dungeon, 6, ""),  # delays are the rule here
    (Terrain, 8, ""),
    (Terrain, 4, "positive_costs"),
    (Terrain, 4, "wrap"),
    (Terrain, 8, "wrap"),
    (Terrain, 4, "wrap positive_costs"),
    (Terrain, 4, "move_lengths positive_costs"),
    (Terrain, 8, "move_lengths"),
    (Terrain, 18, "move_lengths"),
    (Terrain, 26, "move_lengths"),
    (Terrain, 4, "average_costs positive_costs"),
    (Terrain, 8, "average_costs positive_costs"),
    (Terrain, 4, "free_costs"),
    (Terrain, 8, "free_costs"),
]
GENERAL_ENGINES = ["bfs", "dijkstra"]
ENGINES = [name for name in COMPILED_CORES[0].tally() if name != "tiny_text"]


@cache
def lone_rule_cases():
    rng = np.random.default_rng(2)
    cases = []
    for kind, connectivity, rules in LONE_RULES:
        shape = (7, 8) if connectivity in (4, 8) else (3, 4, 4)
        for cut_corners in (False, True):
            moves = connectivity, cut_corners
            cases.append(case_for(rng, kind, moves, rules.split(), shape, rock=0.15))
    return cases


@pytest.mark.parametrize("engine", ENGINES)
def test_an_engine_knows_a_rule_or_stands_aside(engine):
    behind = [name for name in GENERAL_ENGINES if name != engine]
    with forced(" ".join([engine, *behind])):
        for case in lone_rule_cases():
            for check in QUESTIONS:
                check(case)


SHARED_SEARCHES = [
    (Dungeon, 4, "wrap trapped"),
    (Dungeon, 8, "wrap"),
    (Dungeon, 8, "prefer_straight"),
    (Dungeon, 18, "wrap prefer_straight"),
    (Terrain, 4, "wrap free_costs"),
    (Terrain, 8, "average_costs masked_costs trapped"),
    (Terrain, 26, "wrap move_lengths positive_costs"),
]


@cache
def crowd(kind, connectivity, rules):
    """A case, a cell of its largest region, and so many others that one search serves them best."""
    rng = np.random.default_rng(3)
    shape = (11, 12) if connectivity in (4, 8) else (4, 4, 5)
    case = case_for(rng, kind, (connectivity, False), rules.split(), shape, rock=0.15)
    regions = case.world.regions()
    largest = np.bincount(regions[regions > 0]).argmax()
    common = min(cell for cell in case.world.open if regions[cell] == largest)
    return case, common, case.ends(rng, 40)


@on_every_backend
@pytest.mark.parametrize("rules", SHARED_SEARCHES, ids=lambda rules: f"{rules[1]} {rules[2]}")
def test_pairs_with_an_end_in_common(rules):
    case, common, cells = crowd(*rules)
    check_batch(case, [common] * len(cells), cells)
    check_batch(case, cells, [common] * len(cells))


@pytest.mark.parametrize("rules", SHARED_SEARCHES, ids=lambda rules: f"{rules[1]} {rules[2]}")
def test_those_pairs_do_share_a_search(rules):
    case, common, cells = crowd(*rules)
    open_cells = [cell for cell in cells if cell in case.world.open]
    for ends in ((common, open_cells), (open_cells, common)):
        with tallied() as core:
            case.load().routes(*ends)
        assert 0 < sum(core.tally().values()) < len(open_cells)


@cache
def wide_case(connectivity, rules):
    """Rows cross the blocks in which directions are found."""
    shape = (9, 290) if connectivity in (4, 8) else (5, 3, 150)
    rng = np.random.default_rng(5)
    return case_for(rng, Dungeon, (connectivity, False), rules.split(), shape, rock=0.1)


@on_every_backend
@pytest.mark.parametrize(
    "rules", [(4, ""), (8, "wrap prefer_straight"), (6, "wrap"), (18, "")], ids=str
)
def test_directions_and_ranges_on_a_wide_grid(rules):
    check_directions(wide_case(*rules))
    check_within(wide_case(*rules))


@on_every_backend
def test_a_range_far_apart_in_a_large_grid_is_in_order():
    cells, minutes = Dungeon(np.ones((700, 700), bool)).within([(699, 0), (0, 699)], 1)
    assert cells.tolist() == [[0, 698], [0, 699], [1, 699], [698, 0], [699, 0], [699, 1]]
    assert minutes.tolist() == [1, 0, 1, 1, 0, 1]
