"""An off-by-one for each engine and for the loader, to show that the fuzzer can fail.

All go into one copy of the source, where `BUG` is 1 only for the one that PLANTED numbers.
"""

# The file under _core/, the text to find, and what takes its place.
BUGS = {
    "loader": ("grid/text.pxd", "stretch.length + 64 or", "((stretch.length + 63) & -64) - BUG or"),
    "tiny": ("engines/tiny.pxd", "(corner.row > 0)", "(corner.row > BUG)"),
    "sweep": ("engines/sweep.pxd", "| run >> (SPAN - 1)", "| run >> (SPAN - 1 - BUG)"),
    "wave": ("engines/wave/passes.pxd", "first - planes.skew, 0)", "first - planes.skew + BUG, 0)"),
    "ring": ("engines/ring/general.pxd", "<= field.limit:", "<= field.limit - BUG:"),
    "shared": ("engines/ring/shared.pxd", "range(starts.count):", "range(BUG, starts.count):"),
    "walk": ("engines/ring/links.pxd", "minutes + 1 < field", "minutes + 1 - BUG < field"),
    "lattice": ("engines/ring/lattice.pxd", "if row >= 2 else", "if row >= 2 + BUG else"),
    "halls": ("engines/ring/corridors.pxd", "or shared.minutes\n", "or shared.minutes + BUG\n"),
    "aim": (
        "engines/tiles/aim.pxd",
        "(at >= search.past[axis])",
        "(at >= search.past[axis] + BUG)",
    ),
    "flood": ("engines/tiles/times.pxd", "range(side - 1):", "range(side - 1 - BUG):"),
    "regions": ("engines/regions.pxd", "range(STAY - 1):", "range(BUG, STAY - 1):"),
    "landmarks": ("engines/landmarks.pxd", "goal, left):", "goal, left + 2 * BUG):"),
    "buckets": ("engines/buckets/relax.pxd", "first_inner - 1\n", "first_inner - 1 + BUG\n"),
    "touch": (
        "engines/buckets/touch.pxd",
        "Node*>touched):\n            key",
        "Node*>touched - BUG):\n            key",
    ),
}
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
        (core / name).write_text(f"{text}\n\ncdef extern from *:\n    int planted\n")
