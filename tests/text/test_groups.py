"""A fault among dungeons that are solved together comes after every answer before it."""

import io

import numpy as np
import oracle
import pytest
from grids import as_text, maze, scattered
from running import outcome

from dungeon_fast import use_backend

FAULTS = {
    "a strange cell": lambda text: text.replace(b"E", b"x"),
    "a high byte": lambda text: text.replace(b"E", b"\xc5"),
    "a second start": lambda text: text.replace(b"E", b"S"),
    "no start": lambda text: text.replace(b"S", b"."),
    "a short row": lambda text: text.replace(b"E", b""),
    "a long row": lambda text: text.replace(b"E", b"E."),
    "a strange line end": lambda text: text[:-2] + b"?\n",
    "a strange blank line": lambda text: text.replace(b"\n\n", b"\n?", 1),
}


@pytest.mark.usefixtures("compiled_backend")
@pytest.mark.parametrize("line_end", [b"\n", b"\r\n"], ids=["LF", "CRLF"])
@pytest.mark.parametrize("kind", ["tiny", "mazes"])
def test_a_fault_in_the_midst_of_a_group(kind, line_end):
    rng = np.random.default_rng(1)
    if kind == "tiny":
        cases = [scattered(rng, (3 if i < 34 else 2, 4, 5), 0.3) for i in range(40)]
    else:
        cases = [maze(rng, (3, 9, 9)) for _ in range(40)]
    texts = [as_text(*case) for case in cases]
    minutes = [oracle.escape_time(mask, [start], [exit]) for mask, start, exit in cases]
    for name, spoil in FAULTS.items():
        for place in (0, 5, 31, 32, 33, 36):
            parts = [*texts[:place], spoil(texts[place]), *texts[place + 1 :]]
            data = b"".join(parts).replace(b"\n", line_end)
            with use_backend("python"):
                answers, error = outcome(io.BytesIO(data))
            assert error is not None, name
            assert answers[:place] == minutes[:place]
            for threads in (1, 2):
                assert outcome(io.BytesIO(data), threads=threads) == (answers, error), name
