"""A reference reader: the rules of docs/input.md, applied slowly to a whole text.

It shares no code with the package, so that the two can check each other.
"""

import re

import numpy as np
import oracle

SPACES = "\t\v\f\x1a\xa0\udca0\u202f\u205f\u3000" + "".join(map(chr, range(0x2000, 0x200B)))
ZERO_WIDTH = "\ufeff\u200b\u2060"
NORMALISE_SPACES = str.maketrans(SPACES, " " * len(SPACES), ZERO_WIDTH)
NUMBER = r"(-?\d+)(?!\d)"
HEADER = re.compile(rf"\s*{NUMBER}[\s,]*{NUMBER}[\s,]*{NUMBER}", re.ASCII)
# A first line that is not a title: nothing but numbers, or three numbers and then a cell.
FIRST_HEADER_LINE = re.compile(
    r"\s*((-?\d+([ ,]+|$))+$|(-?\d+[ ,]+){2}-?\d+[ ,]*[#.SEse])", re.ASCII | re.MULTILINE
)
SIDE = r"0*[1-9]\d{0,9}"
# Three sides on a line of their own, or before a row.
LATER_HEADER = re.compile(
    rf"^ *({SIDE}[ ,]+){{2}}{SIDE}[ ,]*\n"
    rf"|(?<![^ \n,])({SIDE}[ \n,]+){{2}}{SIDE}[ \n,]*[#.SEse]+[ \n]",
    re.ASCII | re.MULTILINE,
)
CELLS_AND_SPACES = re.compile(r"[#.SEse \n]*")
MAX_DIGITS = 64  # the package refuses a number this long, even if it is mostly leading zeros


class Refused(Exception):
    """The text breaks a rule."""


def require(condition):
    if not condition:
        raise Refused


def read(data):
    """The answers, and whether the text after them is refused.

    None for what this reader does not cover: text with a title, and UTF-16 or UTF-32.
    """
    if b"\0" in data[:4]:
        return None
    text = data.decode("utf-8", "surrogateescape")
    text = text.replace("\r\n", "\n").replace("\r", "\n").translate(NORMALISE_SPACES)

    answers = []
    try:
        if FIRST_HEADER_LINE.match(text):
            answers.extend(answers_with_headers(text))
        elif CELLS_AND_SPACES.fullmatch(text):
            answers.append(answer_without_header(text))
        else:
            return None
    except Refused:
        return answers, True
    return answers, False


def answers_with_headers(text):
    while text.strip(" \n"):
        header = HEADER.match(text)
        require(header)
        require(all(len(side) < MAX_DIGITS for side in header.groups()))
        shape = tuple(map(int, header.groups()))
        if shape == (0, 0, 0):
            require(not LATER_HEADER.search(text[header.end() :].lstrip(" \n,") + "\n"))
            return
        require(min(shape) > 0)
        levels, rows, columns = shape

        body = text[header.end() :].lstrip(" \n,")
        after_header = text[header.end() : len(text) - len(body)]
        lines = lines_holding(levels * rows * columns, body)
        text = body[len("\n".join(lines)) :]
        require(text == "" or text[0] in "\n-0123456789")

        is_all_on_header_line = "\n" not in after_header and len(lines) == 1
        check_rows(lines, columns, may_run_together=is_all_on_header_line)
        if max(map(count_cells, lines)) == columns:
            check_levels([len(level) for level in drawn_levels(lines)], levels, rows)
        yield minutes("".join(lines), shape)


def count_cells(line):
    return len(line.replace(" ", ""))


def lines_holding(cell_count, text):
    """The first lines of `text`, which must hold exactly `cell_count` cells."""
    lines = []
    found = 0
    for line in CELLS_AND_SPACES.match(text)[0].split("\n"):
        if found >= cell_count:
            break
        lines.append(line)
        found += count_cells(line)
    require(found == cell_count)
    return lines


def check_rows(lines, columns, may_run_together):
    for line in lines:
        widths = [len(word) for word in line.split()]
        line_is_a_row = sum(widths) == columns
        words_are_rows = all(width == columns for width in widths)
        if line_is_a_row or words_are_rows:
            continue
        require(may_run_together)
        require(set(widths) == {1} or all(width % columns == 0 for width in widths))


def drawn_levels(lines):
    """The rows of each level, as blank lines mark them off. Double-spaced text needs three."""
    text = "\n".join(lines).replace(" ", "").strip()
    gaps = [len(gap) for gap in re.findall(r"\n+", text)]
    is_double_spaced = all(gap % 2 == 0 for gap in gaps) and max(gaps, default=0) >= 4
    between_levels = r"\n{4,}" if is_double_spaced else r"\n{2,}"
    return [level.split() for level in re.split(between_levels, text)]


def check_levels(row_counts, levels, rows):
    """Refuse blank lines that clearly mark off other levels than the header's."""
    if levels == 1 or rows == 1:
        return
    if len(set(row_counts)) > 1:
        require(len(row_counts) != levels)
    else:
        drawn_rows = row_counts[0]
        looks_swapped = drawn_rows == levels and levels != rows
        require(not looks_swapped)
        require(drawn_rows % rows == 0 or rows % drawn_rows == 0)


def answer_without_header(text):
    levels = drawn_levels([text])
    row_counts = {len(level) for level in levels}
    widths = {len(row) for level in levels for row in level}
    require(len(row_counts) == 1 and len(widths) == 1)

    if "." not in text:  # the spaces may stand for open cells, unless they are an even indent
        rows = [row.rstrip(" ") for row in text.split("\n") if row.strip(" ")]
        require(len({row.count(" ") for row in rows}) == 1)
        require(not any(" " in row.lstrip(" ") for row in rows))
    return minutes(text, (len(levels), row_counts.pop(), widths.pop()))


def minutes(cells, shape):
    """The answer for a string of cells, in which whitespace is ignored."""
    letters = np.array(list("".join(cells.upper().split()))).reshape(shape)
    starts = [tuple(cell) for cell in np.argwhere(letters == "S").tolist()]
    exits = [tuple(cell) for cell in np.argwhere(letters == "E").tolist()]
    require(len(starts) == 1)
    return oracle.escape_time(letters != "#", starts, exits)
