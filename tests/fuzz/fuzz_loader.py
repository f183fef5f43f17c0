"""The core on any bytes. It must stop just where plain text does, and read nothing outside it."""

import numpy as np
import oracle
from engines import COMPILED_CORES
from guards import beside_a_guard
from running import SAMPLE

from dungeon_fast._core.contract import BOARDS, Task
from dungeon_fast._core.python import Core as Twin

LONGEST = 600


def seeds():
    level = b"#" * 69 + b".\n" + b"#." * 35 + b"\n\n"
    wide = b"3 2 70\n" + level.replace(b".", b"S", 1) + level + level.replace(b".", b"E", 1)
    thin = b"3 1 1\nS\n\n.\n\nE\n\n1 3 1\ns\n.\ne\n2 1 2\nS.\n#E\n1 2 2 S.#E\n"
    texts = [text + b"0 0 0" + b"\n" * 64 for text in (SAMPLE[:-6], wide, thin)]
    texts += [text.replace(b"\n", b"\r\n") for text in texts]
    return [bytes([i]) + text for i, text in enumerate(texts)]


def check(data):
    choice, text = sum(data[:1]), data[1:]
    core = COMPILED_CORES[choice // 2 % len(COMPILED_CORES)]
    run = core.solve_run(beside_a_guard(text, ("last", "first")[choice % 2]), 0, len(text))
    plain = Twin().solve_run(text, 0, len(text), None, Task(BOARDS))
    assert (run.end, run.lines) == (plain.end, plain.lines)
    assert run.results == [slow_minutes(*board) for board in plain.results]

    # The twin is the reference for what the strict form refuses.
    strict = Task(is_strict=True)
    run = core.solve_run(beside_a_guard(text, "last"), 0, len(text), None, strict)
    assert run.end == Twin().solve_run(text, 0, len(text), None, Task(BOARDS, is_strict=True)).end


def slow_minutes(mask, shape, starts, exits):
    ends = (np.unravel_index(np.frombuffer(each, np.int64), shape) for each in (starts, exits))
    own_starts, own_exits = (list(map(tuple, np.transpose(each).tolist())) for each in ends)
    return oracle.escape_time(np.frombuffer(mask, bool).reshape(shape), own_starts, own_exits)
