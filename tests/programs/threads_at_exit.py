"""Prints the answers of threaded calls at each stage of the interpreter's exit."""

import atexit
import os
import threading
from functools import partial

from dungeon_fast import solve_text

text = (b"1 1 50000\nSE" + b"." * 49998 + b"\n\n") * 80
solve = partial(solve_text, text, threads=2)
solve()  # imports all that it needs, which is impossible at the last stage


def report(stage, write=os.write, solve=solve):
    write(1, f"{stage}: {sum(solve())}\n".encode())


def outlive_the_main_thread():
    threading.main_thread().join()
    report("after the main thread")


class ReportsWhenCollected:
    def __del__(self, report=report):
        report("teardown")


threading.Thread(target=outlive_the_main_thread).start()
atexit.register(report, "atexit")
last = ReportsWhenCollected()
