"""Fuzzes the text reader against the reference reader, and against itself in other modes.

An input is two control bytes and then the text. The first byte selects an extra check, and both
set the sizes of the reads for the check that cuts the text into pieces.
"""

import io
from itertools import cycle

import slow_reader
from running import CASES, SAMPLE, Trickle, outcome

LONGEST = 160
MODE_COUNT = 8  # the modes without a name make no extra check, which keeps most runs quick
IN_PIECES = 0
STRICT = 1


def seeds():
    texts = [SAMPLE, *(path.read_bytes() for path in sorted(CASES.glob("*/*.in")))]
    # The control bytes are arbitrary, and only need to vary.
    return [bytes([i, i * 37 % 256]) + text for i, text in enumerate(texts)]


def check(data):
    if len(data) < 2:
        return
    read_size, mode = divmod(data[0], MODE_COUNT)
    read_sizes = cycle([1 + data[1], 1 + read_size])
    text = data[2:]
    answers, message = outcome(io.BytesIO(text))
    check_against_reference(text, answers, message)
    if mode == IN_PIECES:
        cut_answers, cut_message = outcome(Trickle(text, read_sizes.__next__))
        assert (cut_answers, cut_message is None) == (answers, message is None)
        # Broken bytes round a zero-width character may be named as the character that they make.
        assert cut_message == message or not text.isascii()
    elif mode == STRICT:
        check_strict_agrees(text, answers, message)


def check_against_reference(text, answers, message):
    expected = slow_reader.read(text)
    if expected is not None:
        is_refused = message is not None
        assert (answers, is_refused) == expected


def check_strict_agrees(text, answers, message):
    """Strict reading may stop sooner, but never gives another answer or accepts more."""
    strict_answers, strict_message = outcome(io.BytesIO(text), strict=True)
    assert strict_answers == answers[: len(strict_answers)]
    if strict_message is None:
        assert (answers, message) == (strict_answers, None)
