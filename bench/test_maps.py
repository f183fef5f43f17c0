"""pytest-benchmark: pairs, routes and fields beside their rivals, on each generated map."""

from functools import partial

import numpy as np
import pytest
from inputs.maps import GENERATED, generated
from races.timing import each_pair
from rivals.on_maps import numba_fields, route_finders
from rivals.programs import c_astar

from dungeon_fast import Dungeon

pytestmark = pytest.mark.parametrize("name", GENERATED)
PAIRS = {"dungeon_fast": lambda mask, *ends: Dungeon(mask).escape_times(*ends), "astar.c": c_astar}
FIELDS = {
    "dungeon_fast": lambda mask, start: Dungeon(mask).distances(start),
    "numba": lambda mask, start: numba_fields(mask[None], np.array([start]))[0],
}
FINDERS = "dungeon_fast", "w9 A*", "w9 two-way A*", "pyastar2d"


@pytest.mark.parametrize("solver", PAIRS)
def test_pairs(benchmark, name, solver):
    benchmark.group, case = f"pairs on {name}", generated(name, 0)
    assert np.array_equal(benchmark(PAIRS[solver], *case), c_astar(*case))


@pytest.mark.parametrize("solver", FINDERS)
def test_routes(benchmark, name, solver):
    benchmark.group, (mask, *ends) = f"routes on {name}", generated(name, 0).sample(20)
    finders = dict(zip(FINDERS, [Dungeon(mask).route, *route_finders(mask)], strict=False))
    if solver not in finders:
        pytest.skip("it is for 2D only")
    routes = benchmark(each_pair(finders[solver], *ends))
    assert [len(route) - 1 for route in routes] == c_astar(mask, *ends).tolist()


@pytest.mark.parametrize("solver", FIELDS)
def test_fields(benchmark, name, solver):
    benchmark.group, case = f"fields on {name}", generated(name, 0)
    start = case.middle_start()
    expected = FIELDS["numba"](case.passable, start)  # which also compiles it
    assert np.array_equal(benchmark(partial(FIELDS[solver], case.passable, start)), expected)
