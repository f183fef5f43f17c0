"""The core on any bytes. It must stop just where plain text does, and read nothing outside it."""

import slow_reader
from engines import COMPILED_CORES
from guards import beside_a_guard
from running import SAMPLE

from dungeon_fast._base.plain import map_run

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
    plain = map_run(slow_minutes, text, 0, len(text))
    assert (run.results, run.end, run.lines) == (plain.results, plain.end, plain.lines)


def slow_minutes(cells, shape):
    return slow_reader.minutes(cells.decode(), shape)
