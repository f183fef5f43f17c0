"""Spreads files and a stack of grids over a Dask cluster.

python examples/with_dask.py FILE ...
"""

import sys

import dask.array
import dask.bag
import numpy as np
from dask.distributed import Client

from dungeon_fast import TRAPPED, solve_file, solve_stack


def answers_in(path: str) -> list[int | None]:
    return list(solve_file(path))


def main(paths: list[str]) -> None:
    # For many machines, give Client the address of their scheduler.
    with Client(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None):
        answers = dask.bag.from_sequence(paths).map(answers_in).compute()
        for path, minutes in zip(paths, answers, strict=True):
            print(path, minutes)

        grids = np.random.default_rng(0).random((1000, 8, 8, 8)) > 0.5
        grids[:, 0, 0, 0] = grids[:, 7, 7, 7] = True
        stack = dask.array.from_array(grids, chunks=(250, -1, -1, -1))  # whole grids in a chunk
        minutes = dask.array.map_blocks(
            solve_stack, stack, (0, 0, 0), (7, 7, 7), drop_axis=(1, 2, 3), meta=np.empty(0, "i4")
        )
        print("trapped:", (minutes == TRAPPED).sum().compute())


if __name__ == "__main__":
    main(sys.argv[1:])
