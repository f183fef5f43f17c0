"""Runs the command with no NumPy, and then lists the modules that it has imported."""

import sys

sys.modules["numpy"] = None
before = set(sys.modules)

from dungeon_fast._cli.main import main  # noqa: E402

assert main() == 0
print(*set(sys.modules) - before)
