"""Each row of the table in docs/other-libraries.md. `make peers` installs what this needs."""

import os
import re

import numpy as np
import oracle
import pytest
from grids import open_cells
from running import ROOT

from dungeon_fast import TRAPPED, Dungeon, GridGraph, Terrain

if "DUNGEON_FAST_PEERS" not in os.environ:
    pytest.skip("`make peers` runs these", allow_module_level=True)

SHAPE = 9, 13
PAGE = (ROOT / "docs" / "other-libraries.md").read_text("utf-8")
ROWS = re.findall(r"^\| `(.+?)` \| `(.+?)`", PAGE, re.M)
(DEFINITIONS,) = re.findall(r"^```python\n(.+?)^```", PAGE, re.M | re.S)


def libraries():
    import cc3d
    import dijkstra3d
    import scipy.ndimage
    import scipy.sparse.csgraph
    import skimage.graph
    import tcod.path
    from pathfinding.core.grid import Grid
    from pathfinding.finder.a_star import AStarFinder
    from w9_pathfinding import envs, pf

    modules = {each.__name__: each for each in (cc3d, dijkstra3d, scipy, skimage, tcod)}
    return modules | {"Grid": Grid, "AStarFinder": AStarFinder, "envs": envs, "pf": pf}


def roots(values):
    field = np.full(SHAPE, 2**31 - 1, np.int32)
    for cell, value in values.items():
        field[cell] = value
    return field


def test_no_row_is_missed():
    assert len(ROWS) == PAGE.partition("| there |")[2].count("\n|") - 1


@pytest.mark.parametrize(("there", "here"), ROWS)
def test_both_sides_agree(there, here):
    rng = np.random.default_rng(0)
    for _ in range(20):
        mask, costs = rng.random(SHAPE) > 0.3, rng.uniform(1, 9, SHAPE)
        a = (4, 6)
        mask[4, 6:8] = True
        minutes = oracle.distances(mask, [a])
        (b,) = open_cells(rng, (minutes > 0) & (minutes % 2 == 1), 1)
        names = {"np": np, "Dungeon": Dungeon, "Terrain": Terrain, "roots": roots, **libraries()}
        names |= {"GridGraph": GridGraph, "mask": mask, "costs": costs, "a": a, "b": b}
        exec(DEFINITIONS, names)
        theirs, ours = (np.nan_to_num(eval(side, names), posinf=TRAPPED) for side in (there, here))
        assert np.shape(theirs) == np.shape(ours)  # allclose would broadcast
        assert np.allclose(theirs, ours, rtol=1e-5)
