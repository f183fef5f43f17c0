"""Presses Ctrl-C on a threaded call, and prints what its helper was doing when the call raised.

The argument is the number of times. The helper sends the signals while the caller waits for it.
"""

import signal
import sys
import threading
import time

from dungeon_fast._core.threads import share

presses = int(sys.argv[1])
caller = threading.get_ident()
helper_has_begun = threading.Event()
state = "not begun"


def job(piece, stop):
    global state
    if threading.get_ident() == caller:
        helper_has_begun.wait()  # leaves the other piece to the helper
        return
    state = "working"
    helper_has_begun.set()
    for _ in range(presses):
        time.sleep(0.05)
        signal.pthread_kill(caller, signal.SIGINT)
    while not stop:
        time.sleep(0.01)
    time.sleep(0.2)
    state = "finished"


signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job inherits SIG_IGN
try:
    share(job, pieces=2, threads=2)
except KeyboardInterrupt:
    print(state)
