"""An off-by-one for each engine, the loader and the rules, to show that the fuzzer can fail.

All go into one copy of the source, where `BUG` is 1 only for the one that PLANTED numbers.
"""

# The file under _core/, the text to find, and what takes its place.
BUGS = {
    "loader": ("loaders/text.pxd", "(-length & 63)", "((BUG - length) & 63)"),
    "tiny_text": (
        "engines/lockstep.pxd",
        "extent.line_end, answer)",
        "extent.line_end - BUG, answer)",
    ),
    "bit_lanes": (
        "engines/lanes/bit_lanes.pxd",
        "column >= WRITTEN:",
        "column >= WRITTEN - BUG:",
    ),
    "cost_lanes": (
        "engines/lanes/cost_lanes.pxd",
        "not improved and sweeps > 0:",
        "not improved and sweeps > 0 - BUG:",
    ),
    "dissection": (
        "engines/dissection/fill.pxd",
        "for via in range(zone.cut):",
        "for via in range(BUG, zone.cut):",
    ),
    "wave_ring": (
        "engines/wave_ring.pxd",
        "shape.level + 1, heads",
        "shape.level + 1 - BUG, heads",
    ),
    "sweep": ("engines/sweep.pxd", "run >> (SPAN - 1)", "run >> (SPAN - 1 - BUG)"),
    "wavefront": (
        "engines/wavefront.pxd",
        "first - planes.skew, 0)",
        "first - planes.skew + BUG, 0)",
    ),
    "bfs": ("engines/bfs/bfs.pxd", "minutes > limit:", "minutes > limit - BUG:"),
    "interleaved": (
        "engines/corridors/interleaved.pxd",
        "range(query.targets.count):",
        "range(BUG, query.targets.count):",
    ),
    "walk": (
        "engines/walk.pxd",
        "field.limit - minutes + 1)",
        "field.limit - minutes + 1 + BUG)",
    ),
    "rooms": ("engines/corridors/rooms.pxd", "shape.level > 1:", "shape.level > 1 + BUG:"),
    "tile_astar": (
        "engines/tiles/tile_astar.pxd",
        "(at >= search.past_from[axis])",
        "(at >= search.past_from[axis] + BUG)",
    ),
    "tile_bfs": ("engines/tiles/times.pxd", "range(side - 1):", "range(side - 1 - BUG):"),
    "regions": ("engines/regions.pxd", "range(STAY - 1):", "range(BUG, STAY - 1):"),
    "landmarks": (
        "engines/landmarks.pxd",
        "own.at_exit, entry.estimate):",
        "own.at_exit, entry.estimate + 2 * BUG):",
    ),
    "dijkstra": (
        "engines/dijkstra/sift.pxd",
        "sieve.first_inner - 1\n",
        "sieve.first_inner - 1 + BUG\n",
    ),
    "first_visit": (
        "engines/dijkstra/first_visit.pxd",
        "count = end - <Node*>visited\n",
        "count = max(end - <Node*>visited - BUG, 0)\n",
    ),
    "astar": (
        "engines/dijkstra/front.pxd",
        "range(1, search.target_count):",
        "range(1 + BUG, search.target_count):",
    ),
    "both_ends": ("engines/dijkstra/astar.pxd", "route.count -= 1", "route.count -= 1 + BUG"),
    "canonical": (
        "engines/dijkstra/canonical.pxd",
        "range(3):\n        shifted",
        "range(3 - BUG):\n        shifted",
    ),
    "jump_points": (
        "engines/dijkstra/jump_points.pxd",
        "goal_bits[move >> 1] - first",
        "goal_bits[move >> 1] - first + BUG",
    ),
    "jump_field": (
        "engines/dijkstra/jump_field.pxd",
        "steps == LONGEST_DIAGONAL or",
        "steps == LONGEST_DIAGONAL + BUG or",
    ),
}
# These lie in no one engine, or in a part of it that only a rule reaches.
RULE_BUGS = {
    "scout": (
        "queries/scout.pxd",
        "is_pocket = done == flooded.count",
        "is_pocket = done >= flooded.count - BUG",
    ),
    "seam": ("model/neighbours.pxd", "return side - 1\n", "return side - 1 - BUG\n"),
    "at_seam": ("model/neighbours.pxd", "(0, shape.row - 1)", "(0, shape.row - 1 + BUG)"),
    "seam_union": ("engines/regions.pxd", "range(columns):", "range(BUG, columns):"),
    "straight": ("model/neighbours.pxd", "extra_axes < 0", "extra_axes < -BUG"),
    "bfs_delay": (
        "engines/bfs/bfs.pxd",
        "<Py_ssize_t>delay_of(query, admitted)\n",
        "<Py_ssize_t>delay_of(query, admitted)\n            limit -= BUG * (minutes > 0)\n",
    ),
    "dial_delay": (
        "engines/dijkstra/front.pxd",
        "0 if delays == NULL else delays[i]",
        "0 if delays == NULL else delays[max(i - BUG, 0)]",
    ),
    "seam_edges": (
        "model/edges.pxd",
        "    return count\n\n\ncdef inline Edge",
        "    return max(count - BUG, 0)\n\n\ncdef inline Edge",
    ),
    "nearest": (
        "engines/nearest.pxd",
        "range(end - edges.listed):",
        "range(BUG, end - edges.listed):",
    ),
}
GRAPH_BUGS = {
    "graph_wrap": (
        "grid/graph.pxd",
        "if position >= period else",
        "if position >= period + BUG else",
    ),
    "graph_bound": (
        "engines/dijkstra/estimates.pxd",
        "min(direct, period - direct)",
        "min(direct, period - direct + BUG)",
    ),
    "portal": (
        "grid/graph.pxd",
        "portals.near[middle] < near:",
        "portals.near[middle] < near + BUG:",
    ),
}
BUGS |= RULE_BUGS | GRAPH_BUGS
DECLARATION = "\n\ncdef extern from *:\n    int planted\n"
SWITCH = """
#include <stdlib.h>
static int planted;
__attribute__((constructor)) static void read_planted(void) { planted = atoi(getenv("PLANTED")); }
"""


def plant(core):
    """Changes the files in that folder."""
    with (core / "simd/simd.h").open("a") as header:
        header.write(SWITCH)
    for number, (name, old, new) in enumerate(BUGS.values(), 1):
        text = (core / name).read_text()
        assert text.count(old) == 1, f"{name} no longer has {old!r} once"
        text = text.replace(old, new.replace("BUG", f"<int>(planted == {number})"))
        if DECLARATION not in text:  # a file may hold two bugs
            text += DECLARATION
        (core / name).write_text(text)
