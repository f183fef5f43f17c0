"""The rules of docs/input.md, applied slowly to a whole text. Nothing comes from the package."""

import re

import numpy as np
import oracle

SPACES = "\t\v\f\x1a\xa0\udca0\u202f\u205f\u3000" + "".join(map(chr, range(0x2000, 0x200B)))
PLAIN = str.maketrans(SPACES, " " * len(SPACES), "\ufeff\u200b\u2060")
HEADER = re.compile(r"\s*" + r"[\s,]*".join([r"(-?\d+)(?!\d)"] * 3), re.A)
FIRST_LINE = re.compile(r"\s*((-?\d+([ ,]+|$))+$|(-?\d+[ ,]+){2}-?\d+[ ,]*[#.SEse])", re.A | re.M)
CELLS = re.compile(r"[#.SEse \n]*")


class Refused(Exception):
    pass


def demand(holds):
    if not holds:
        raise Refused


def read(data):
    """The answers, and whether the rest is refused. None for text with a title, or not in UTF-8."""
    text = data.decode("utf-8", "surrogateescape").replace("\r\n", "\n").replace("\r", "\n")
    text, answers = text.translate(PLAIN), []
    has_header = FIRST_LINE.match(text) and len(text.lstrip().partition("\n")[0]) < 256
    if 0 in data[:4] or not (has_header or CELLS.fullmatch(text)):
        return None
    try:
        answers.extend(with_headers(text) if has_header else [without_header(text)])
    except Refused:
        return answers, True
    return answers, False


def with_headers(text):
    while text.strip(" \n"):
        demand(header := HEADER.match(text))
        demand(all(len(side.lstrip("-")) < 64 for side in header.groups()))
        shape = levels, rows, columns = tuple(map(int, header.groups()))
        if shape == (0, 0, 0):
            return
        demand(min(shape) > 0)
        rest = text[header.end() :].lstrip(" \n,")
        shares_line = "\n" not in text[header.end() : len(text) - len(rest)]
        lines, count = [], 0
        for line in CELLS.match(rest)[0].split("\n"):
            if count < levels * rows * columns:
                lines.append(line)
                count += len(line.replace(" ", ""))
        demand(count == levels * rows * columns)
        text = rest[len("\n".join(lines)) :]
        demand(text[:1] in "\n-0123456789")
        check_rows(lines, columns, may_run_together=shares_line and len(lines) == 1)
        if max(len(line.replace(" ", "")) for line in lines) == columns:
            check_levels([len(level) for level in drawn_levels(lines)], levels, rows)
        yield minutes("".join(lines), shape)


def check_rows(lines, columns, may_run_together):
    for line in lines:
        widths = [len(word) for word in line.split()]
        demand(
            sum(widths) == columns
            or set(widths) <= {columns}
            or (may_run_together and (set(widths) == {1} or not any(n % columns for n in widths)))
        )


def drawn_levels(lines):
    """Blank lines part them. If one follows every row, it takes three."""
    text = "\n".join(lines).replace(" ", "").strip()
    gaps = [len(gap) for gap in re.findall(r"\n+", text)]
    is_double_spaced = all(gap % 2 == 0 for gap in gaps) and max(gaps, default=0) >= 4
    return [level.split() for level in re.split(r"\n{4,}" if is_double_spaced else r"\n\n+", text)]


def check_levels(sizes, levels, rows):
    if min(levels, rows) == 1:
        return
    if len(set(sizes)) > 1:
        demand(len(sizes) != levels)
    else:
        demand(sizes[0] % rows == 0 or rows % sizes[0] == 0)
        demand(not sizes[0] == levels != rows)


def without_header(text):
    levels = drawn_levels([text])
    demand(len(set(map(len, levels))) == len(set(map(len, text.replace(" ", "").split()))) == 1)
    gaps = re.findall(r"(?<=\S) *(?=\S)", text)
    if "." not in text and any(gaps):
        demand(len(set(gaps)) == 1 and (gaps[0] == " " or len(gaps) > 1))
    return minutes(text, (len(levels), len(levels[0]), -1))


def minutes(cells, shape):
    letters = np.array(list("".join(cells.upper().split()))).reshape(shape)
    starts, exits = (list(map(tuple, np.argwhere(letters == end).tolist())) for end in "SE")
    demand(len(starts) == 1)
    return oracle.escape_time(letters != "#", starts, exits)
