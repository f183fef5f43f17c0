"""Prints for each kind of call whether a signal can stop it.

A handler that runs twice within a call proves that the call looks for signals: were it deaf, all
the ticks would come to one, after its return.
"""

import signal
from functools import partial

import numpy as np

import dungeon_fast as df

TICK = 0.002  # seconds
ticks = []


def tick(*_):
    ticks.append(1)
    if len(ticks) == 2:
        raise KeyboardInterrupt
    signal.setitimer(signal.ITIMER_REAL, TICK)


side = 100 if df.BACKEND == "python" else 520
tile = np.random.default_rng(0).integers(100, size=(side // 2,) * 3, dtype=np.uint8) > 62
mask = np.tile(tile, (2, 2, 2))  # quicker than a random number for every cell
mask[:8, :8, :8] = mask[-8:, -8:, -8:] = True
start, exit = (0, 0, 0), (side - 1,) * 3
# Pairs with an end in common would share one search, on one thread.
starts = np.argwhere(mask[:8, :8, :8])
exits = side - 1 - starts
dungeon = df.Dungeon(mask, [start, (0, 0, 1)], exit)
diagonal, terrain = df.Dungeon(mask, start, connectivity=26), df.Terrain(mask, start, exit)
text = df.Dungeon(mask, start, exit).to_text().encode() * 2
many = np.broadcast_to(mask, (5000, *mask.shape))
narrow = np.ones((1, max(2 * side**3 // 5, 1 << 23), 2), bool)
plane = np.ones((8 * side, 8 * side), bool)
graph = df.GridGraph(plane, {(0, 1): 1, (1, 0): 1, (1, 1): 3}, (0, 0))
CALLS = {
    "escape_time": dungeon.escape_time,
    "route": dungeon.route,
    "distances": dungeon.distances,
    "regions": dungeon.regions,
    "diagonal distances": diagonal.distances,
    "terrain": terrain.escape_time,
    "within": partial(diagonal.within, None, None),
    "directions": dungeon.directions,
    "graph": partial(graph.escape_time, exit=[(8 * side - 1,) * 2] * 5),
    "with_index": df.Terrain(plane[:2000, :2000]).with_index,
    "routes": partial(dungeon.routes, starts, exits, threads=2),
    "escape_times": partial(terrain.escape_times, starts, exits, threads=2),
    "routes_stack": partial(df.routes_stack, many, start, exit, threads=2),
    "solve_text": partial(df.solve_text, text, threads=2),
    "loading": partial(df.Dungeon, narrow),
    "loading a stack": partial(df.solve_stack, narrow[None], start, start),
    "a long stack": partial(df.solve_stack, narrow.reshape(-1, 2, 1), (0, 0), (1, 0)),
}
if df.BACKEND in ("bfs", "python"):
    del CALLS["with_index"]
signal.signal(signal.SIGALRM, tick)
for name, call in CALLS.items():
    ticks.clear()
    try:
        signal.setitimer(signal.ITIMER_REAL, TICK)
        call()
        signal.setitimer(signal.ITIMER_REAL, 0)
        print(f"{name}: deaf")
    except KeyboardInterrupt:
        print(f"{name}: stopped")
print(dungeon.escape_time(start, (7, 7, 7)), terrain.escape_time(start, (7, 7, 7)))
