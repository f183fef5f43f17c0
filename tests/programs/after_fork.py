"""Solves on threads before and after a fork, and prints the status of the child."""

import os

from dungeon_fast import solve_text

text = (b"1 1 50000\nSE" + b"." * 49998 + b"\n\n") * 80
before = solve_text(text, threads=2)
if not (child := os.fork()):
    os._exit(0 if solve_text(text, threads=2) == before == [1] * 80 else 1)
print(os.waitpid(child, 0)[1])
