"""Uses the first dungeon on standard input with no NumPy."""

import sys

sys.modules["numpy"] = None

from dungeon_fast import Dungeon, parse_text  # noqa: E402

dungeon = parse_text(sys.stdin.read())[0]
print(dungeon.escape_time(), len(dungeon.route((0, 0, 1), [(0, 0, 3)])))
print(parse_text(dungeon.to_text())[0].exit, dungeon.to_svg()[:4])
for call in (lambda: Dungeon([[1]]), dungeon.regions, dungeon.directions, dungeon.farthest_pair):
    try:
        call()
    except ImportError as error:
        print("[numpy]" in str(error))
