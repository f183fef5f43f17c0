"""pytest-benchmark: every backend and a loop in numba, on the policies of a stack."""

import numpy as np
import pytest
from harness import LADDER, measure, on_rung
from inputs.stacks import STACKS, stack
from rivals.on_stacks import numba_policies

from dungeon_fast import policy_stack


def our_policies(passable, exits, starts, costs):
    return policy_stack(passable, exits, starts, costs=costs)


@pytest.mark.parametrize("rung", [*LADDER[1:], "numba"])
@pytest.mark.parametrize("name", STACKS)
def test_policies(benchmark, name, rung):
    benchmark.group = f"policies of {name}"
    case = stack(name, 0)
    expected = numba_policies(*case)[0]  # which also compiles it
    solve = numba_policies if rung == "numba" else our_policies
    with on_rung(rung):
        distances = measure(benchmark, rung, lambda: solve(*case))[0]
    assert np.allclose(distances, expected, rtol=1e-9, atol=0)
