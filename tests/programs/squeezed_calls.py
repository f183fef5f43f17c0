"""Raises a cap on memory until a call succeeds, so that it fails at ever later allocations."""

import resource
from pathlib import Path

import numpy as np

import dungeon_fast as df

side = 40 if df.BACKEND == "python" else 160
mask = np.ones((side,) * 3, bool)
mask[side // 2, :-1] = False
start, exit, minutes = (0, 0, 0), (side - 1, 0, 0), 3 * (side - 1)
text = df.Dungeon(mask, start, exit).to_text().encode()
slab = mask[..., :20]  # for `within`, which is slow to list every cell of the cube
moves = {(1, 0, 0): np.ones(mask.shape), (0, 1, 0): np.ones(mask.shape), (0, -1, 0): 1}
CALLS = {
    "solve_text": lambda: df.solve_text(text)[0],
    "solve_stack": lambda: df.solve_stack(mask[None], start, exit)[0],
    "route": lambda: len(df.Dungeon(mask).route(start, exit)) - 1,
    "distances": lambda: df.Dungeon(mask).distances(start)[exit],
    "terrain": lambda: len(df.Terrain(mask).route(start, exit)) - 1,
    "within": lambda: df.Dungeon(slab).with_rock([]).within(exit, minutes)[1][0],
    "graph": lambda: len(df.GridGraph(mask, moves).route(start, exit)) - 1,
    "index": lambda: len(df.Terrain(mask[..., :1]).with_index().route(start, exit)) - 1,
}
if df.BACKEND in ("bfs", "python"):  # which build none
    del CALLS["index"]
df.solve_text("SE"), df.solve_stack([[[1]]], (0, 0), (0, 0)), df.Terrain([[1]])  # their imports
df.GridGraph([[1]], {})


def with_room_for(more_bytes, call):
    """The call's answer under a cap on the address space, or else "no room"."""
    used = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    soft, hard = resource.getrlimit(resource.RLIMIT_AS)
    resource.setrlimit(resource.RLIMIT_AS, (used + more_bytes, hard))
    try:
        return call()
    except MemoryError:
        return "no room"
    finally:
        resource.setrlimit(resource.RLIMIT_AS, (soft, hard))


def fill_the_heap():
    while True:
        ballast.append(bytearray(32_000))


ballast = []
for name, call in CALLS.items():
    with_room_for(0, fill_the_heap)  # or else a small call may fit in what the heap has free
    for failures in range(200):
        # The steps grow, since the largest calls would need hundreds of equal ones.
        answer = with_room_for(200_000 * failures * (1 + failures // 3), call)
        if answer != "no room":
            break
    assert answer == minutes, name
    assert failures > 0, name
    print(name)
