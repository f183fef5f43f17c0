"""Functions that rewrite a dungeon's plain text in the other forms that the reader accepts."""

import random
import re

import numpy as np
import oracle
from grids import as_text, scattered


def unchanged(text):
    return text


def replacing(old, new):
    return lambda text: text.replace(old, new)


def spaced(text):
    return re.sub(rb"(?<=[#.SEse])(?=[#.SEse])", b" ", text)


# Ways to lay out the header and the rows. A dungeon has one of these.
ROW_FORMS = {
    "plain": unchanged,
    "spaced cells": spaced,
    "one line": replacing(b"\n", b" "),
    "run together": replacing(b"\n", b""),
    "spaced on one line": lambda text: spaced(text).replace(b"\n", b" "),
    "split header": replacing(b" ", b"\n"),
    "commas": replacing(b" ", b", "),
    "no blank lines": replacing(b"\n\n", b"\n"),
    "no last blank line": lambda text: text[:-1],
}
# Changes that combine with any of those, and with each other.
EXTRA_FORMS = {
    "lower case": bytes.lower,
    "double-spaced": replacing(b"\n", b"\n\n"),
    "trailing spaces": replacing(b"\n", b" \t\n"),
    "indented": replacing(b"\n", b"\n  "),
    "no-break spaces": replacing(b" ", "\xa0".encode()),
    "byte order mark": lambda text: "\ufeff".encode() + text,
}


def batch_in_changing_forms(seed, count, longest_side=6):
    """The text of `count` random dungeons, each in a random form, and their answers."""
    rng = np.random.default_rng(seed)
    pick = random.Random(seed)
    batch = b""
    answers = []
    for _ in range(count):
        shape = tuple(rng.integers((1, 1, 2), longest_side + 1))
        mask, start, exit = scattered(rng, shape)
        answers.append(oracle.escape_time(mask, [start], [exit]))

        # Repeated choices make plain text common, so that the reader often switches to and from it.
        row_form = pick.choice([unchanged, *ROW_FORMS.values()])
        extra_forms = pick.sample(list(EXTRA_FORMS.values()), pick.choice([0, 0, 1, 2]))
        line_end = pick.choice([b"\n", b"\n", b"\r\n", b"\r"])

        text = row_form(as_text(mask, start, exit))
        for extra_form in extra_forms:
            text = extra_form(text)
        batch += text.replace(b"\n", line_end)
    return batch, answers
