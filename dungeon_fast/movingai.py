"""Reads the maps and scenarios of the MovingAI benchmarks. Needs NumPy.

Cells are indexed as everywhere in dungeon_fast, which is the files' `x y z` reversed.
"""

from ._api.text.movingai_maps import read_map
from ._api.text.movingai_scenarios import Scenario, read_scenario

__all__ = ["Scenario", "read_map", "read_scenario"]
