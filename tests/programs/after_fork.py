"""Solves on threads before and after a fork, and prints the status of the child."""

import os
import threading

from dungeon_fast import solve_text

text = (b"1 1 50000\nSE" + b"." * 49998 + b"\n\n") * 80
start = threading.Thread.start
started = []


def start_and_record(thread):
    started.append(thread)
    start(thread)


def solves_on_threads():
    started.clear()
    return solve_text(text, threads=2) == [1] * 80 and len(started) > 0


threading.Thread.start = start_and_record
assert solves_on_threads()
child = os.fork()
if child == 0:
    os._exit(0 if solves_on_threads() else 1)
print(os.waitpid(child, 0)[1])
