"""The text layer and the loader, against the slow reader. Three bytes say how the rest is read."""

import io
import warnings
from itertools import cycle

import slow_reader
from guards import beside_a_guard
from running import CASES, SAMPLE, Trickle, outcome

from dungeon_fast._base.plain import map_run
from dungeon_fast._core import backend

LONGEST = 400
CORES = [backend.module_of(name).Core() for name in backend.usable() if name != "python"]


def seeds():
    wide = b"2 3 70\n" + (b"S" + b"." * 69 + b"\n" + (b"#" * 69 + b".\n") * 2 + b"\n") * 2
    texts = [
        SAMPLE,
        wide.replace(b"S", b"E", 1),
        *map(type(CASES).read_bytes, CASES.glob("*/*.in")),
    ]
    return [bytes([i, i * 37 % 256, i]) + text for i, text in enumerate(texts)]


def check(data):
    if len(data) < 3:
        return
    flags, size, choice, text = *data[:3], data[3:]
    usual, backend.core = backend.core, CORES[choice % len(CORES)]
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", UserWarning)
            if flags & 3 == 0:
                check_the_core(text, "first" if flags & 4 else "last")
            else:
                check_the_layer(text, flags, size + 1)
    finally:
        backend.core = usual


def check_the_core(text, edge):
    """It must stop just where plain text does, and read nothing outside it."""
    run = backend.core.solve_run(beside_a_guard(text, edge), 0, len(text))
    plain = map_run(
        lambda cells, shape: slow_reader.minutes(cells.decode(), shape), text, 0, len(text)
    )
    assert (run.results, run.end, run.lines) == (plain.results, plain.end, plain.lines)


def check_the_layer(text, flags, size):
    answers, message = whole = outcome(io.BytesIO(text))
    if flags & 3 == 1:
        assert slow_reader.read(text) in (None, (answers, message is not None))
    elif flags & 3 == 2:
        assert outcome(Trickle(text, cycle([size, 1 + flags // 4]).__next__)) == whole
    else:
        strict_answers, strict_message = outcome(io.BytesIO(text), strict=True)
        assert answers[: len(strict_answers)] == strict_answers
        assert strict_message or whole == (strict_answers, None)
