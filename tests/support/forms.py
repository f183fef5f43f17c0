"""The forms that plain text is put into."""

import random
import re

import numpy as np
import oracle
from grids import as_text, scattered


def replacing(old, new):
    return lambda text: text.replace(old, new)


def spaced(text):
    return re.sub(rb"(?<=[#.SEse])(?=[#.SEse])", b" ", text)


ROW_FORMS = {
    "plain": bytes,
    "spaced cells": spaced,
    "one line": replacing(b"\n", b" "),
    "run together": replacing(b"\n", b""),
    "spaced on one line": lambda text: spaced(text).replace(b"\n", b" "),
    "split header": replacing(b" ", b"\n"),
    "commas": replacing(b" ", b", "),
    "no blank lines": replacing(b"\n\n", b"\n"),
    "no last blank line": lambda text: text[:-1],
}
EXTRA_FORMS = {
    "lower case": bytes.lower,
    "double-spaced": replacing(b"\n", b"\n\n"),
    "trailing spaces": replacing(b"\n", b" \t\n"),
    "indented": replacing(b"\n", b"\n  "),
    "no-break spaces": replacing(b" ", "\xa0".encode()),
    "byte order mark": lambda text: "\ufeff".encode() + text,
}


def batch_in_changing_forms(seed, count, longest_side=6):
    rng, pick = np.random.default_rng(seed), random.Random(seed)
    text, expected = b"", []
    for _ in range(count):
        mask, start, exit = scattered(rng, tuple(rng.integers((1, 1, 2), longest_side + 1)))
        expected.append(oracle.escape_time(mask, [start], [exit]))
        form = pick.choice([bytes, *ROW_FORMS.values()])(as_text(mask, start, exit))
        for change in pick.sample([*EXTRA_FORMS.values()], pick.choice([0, 0, 1, 2])):
            form = change(form)
        text += form.replace(b"\n", pick.choice([b"\n", b"\n", b"\r\n", b"\r"]))
    return text, expected
