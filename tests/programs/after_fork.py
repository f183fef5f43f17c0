"""Solves on threads before and after a fork, and prints the status of the child."""

import os

from dungeon_fast import solve_text
from dungeon_fast._core import threads

text = (b"1 1 50000\nSE" + b"." * 49998 + b"\n\n") * 80
start = threads.start_new_thread
started = []


def start_and_record(*arguments):
    started.append(arguments)
    start(*arguments)


def solves_on_threads():
    started.clear()
    return solve_text(text, threads=2) == [1] * 80 and len(started) > 0


threads.start_new_thread = start_and_record
assert solves_on_threads()
child = os.fork()
if child == 0:
    os._exit(0 if solves_on_threads() else 1)
print(os.waitpid(child, 0)[1])
