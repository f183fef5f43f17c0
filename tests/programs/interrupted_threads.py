"""Interrupts threaded work at many moments of its start, and prints how often that stopped it."""

import faulthandler
import random
import signal
import time

from dungeon_fast._core.threads import share


def until_stopped(piece, stop):
    while not stop:
        time.sleep(0.0002)
    raise KeyboardInterrupt


faulthandler.dump_traceback_later(120, exit=True)
signal.signal(signal.SIGALRM, signal.default_int_handler)
random.seed(0)
stopped = 0
for _ in range(3000):
    try:
        signal.setitimer(signal.ITIMER_REAL, random.uniform(1e-5, 3e-4))
        share(until_stopped, range(16), threads=3)
    except KeyboardInterrupt:
        stopped += 1
print(stopped)
