"""Formats answers and messages as text. Every run of the command imports this, so keep it light."""

from __future__ import annotations

_INFINITY = float("inf")


def format_answer(minutes: float | None) -> str:
    """Spell an answer as the online judge expects it.

    Parameters
    ----------
    minutes : int, float or None
        None, TRAPPED and infinity all mean that there is no way out. A float is rounded to ten
        digits.

    Returns
    -------
    str
        The line, without a newline.

    Examples
    --------
    >>> from dungeon_fast import format_answer
    >>> format_answer(11)
    'Escaped in 11 minute(s).'
    >>> format_answer(None)
    'Trapped!'
    """
    if minutes is None or minutes < 0 or minutes == _INFINITY:
        return "Trapped!"
    number = f"{minutes:d}" if hasattr(minutes, "__index__") else f"{minutes:.10g}"
    return f"Escaped in {number} minute(s)."


def answer_line(minutes: float | None) -> str:
    return format_answer(minutes) + "\n"


def printable(text: str) -> str:
    """Escape the characters that a terminal would obey or could not show, as in a file's name."""
    return "".join(char if char.isprintable() else ascii(char).strip("'") for char in text)
