"""The text layer, against the slow reader and itself. Two bytes say how the rest is read."""

import io
import warnings
from itertools import cycle

import slow_reader
from running import CASES, SAMPLE, Trickle, outcome

LONGEST = 160


def seeds():
    texts = [SAMPLE, *(path.read_bytes() for path in sorted(CASES.glob("*/*.in")))]
    return [bytes([i, i * 37 % 256]) + text for i, text in enumerate(texts)]


def check(data):
    if len(data) < 2:
        return
    flags, size, text = *data[:2], data[2:]
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)
        answers, message = whole = outcome(io.BytesIO(text))
        assert slow_reader.read(text) in (None, (answers, message is not None))
        if flags % 8 == 0:
            assert outcome(Trickle(text, cycle([size + 1, 1 + flags // 8]).__next__)) == whole
        elif flags % 8 == 1:
            strict_answers, strict_message = outcome(io.BytesIO(text), strict=True)
            assert answers[: len(strict_answers)] == strict_answers
            assert strict_message or whole == (strict_answers, None)
