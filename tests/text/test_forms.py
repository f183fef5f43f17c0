"""The forms that are accepted and refused, however they are combined and cut."""

import csv
import io
import random

import numpy as np
import oracle
import pytest
import slow_reader
from forms import EXTRA_FORMS, ROW_FORMS, batch_in_changing_forms
from grids import as_text, scattered
from running import CASES, SAMPLE, outcome, steady_outcome

from dungeon_fast import InputError, format_answer, parse_text, solve_text

pytestmark = pytest.mark.usefixtures("backend")


def read_refusals():
    """For each file that is refused: the number of answers before the error, and its line."""
    with (CASES / "refuse" / "expected.tsv").open(encoding="utf-8") as table:
        _header, *rows = csv.reader(table, "excel-tab")
    return {name: (int(answered), int(line)) for name, answered, line, *_ in rows}


ACCEPTED = sorted((CASES / "accept").glob("*.in"))
REFUSED = read_refusals()
ANY_LINE = 0  # in expected.tsv
FIRST_ANSWER = 8  # of the valid dungeon with which some of the refused files begin
# The dungeon before an extra row is complete, and so is answered.
ANSWERED = {"extra-row.in": [8, None], "dungeon-after-closing-line.in": [8, None]}
CAUSES = {
    "dungeon-after-closing-line.in": "another dungeon follows '0 0 0'",
    "short-row.in": "2 cells, the header says 3",
    "long-row.in": "4 cells, the header says 3",
    "short-then-long-row.in": "2 cells, the header says 3",
    "missing-row.in": "a header came after 2 of 3 rows",
    "extra-row.in": "more rows than the header says",
    "cut-off.in": "ends after 2 of 4 rows",
    "unknown-cell.in": "column 2: dungeon 2: 'x' is not a cell; use '#', '.', 'S' or 'E'",
    "ellipsis.in": "column 2: dungeon 2: '…' is not a cell",
    "no-start.in": "dungeon 2: there is no 'S'",
    "two-starts.in": "a second 'S'; the first is at line 11, column 1",
    "short-header.in": "three numbers: levels, rows, columns",
    "zero-side.in": "a side of 0",
    "negative-side.in": "a side of -2",
    "too-large.in": "limit of 2^30",
    "levels-and-rows-swapped.in": "2 levels of 3 rows, the header says 3 of 2: levels and rows",
    "case-count.in": "no count of cases",
    "empty.in": "the input is empty",
    "prose.in": "no dungeon was found",
    "gzip.in": "compressed, not text",
}


def test_no_case_is_left_out():
    assert ACCEPTED
    assert set(REFUSED) == set(CAUSES)
    assert {path.name for path in (CASES / "refuse").glob("*.in")} == set(REFUSED)


@pytest.mark.parametrize("path", ACCEPTED, ids=lambda path: path.stem)
def test_accepted(path):
    data = path.read_bytes()
    answers = solve_text(data)
    assert list(map(format_answer, answers)) == path.with_suffix(".out").read_text().splitlines()
    assert steady_outcome(data) == (answers, None)
    assert [dungeon.escape_time() for dungeon in parse_text(data)] == answers


@pytest.mark.parametrize("name", REFUSED)
def test_refused(name):
    data = (CASES / "refuse" / name).read_bytes()
    answered, line = REFUSED[name]
    answers, message = steady_outcome(data)
    assert answers == ANSWERED.get(name, [FIRST_ANSWER] * answered)
    assert CAUSES[name] in message
    for read in (solve_text, parse_text):
        with pytest.raises(InputError) as caught:
            read(data)
        assert str(caught.value) == message
        if line != ANY_LINE:
            assert caught.value.line == line


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
def test_forms_combine_and_change(encoding):
    text, expected = batch_in_changing_forms(seed=len(encoding), count=60)
    data = ("Test 1: caves\n" + text.decode()).encode(encoding)
    assert steady_outcome(data) == (expected, None)


def test_the_reference_reader_covers_every_form():
    """The fuzzer compares nothing where the reference reader returns None."""
    text, expected = batch_in_changing_forms(seed=0, count=60)
    assert slow_reader.read(text) == (expected, False)
    assert slow_reader.read(text + b"\n1 1 3\nSE\n") == (expected, True)
    assert slow_reader.read(b"S.#\n#.E\n") == ([3], False)


def test_an_error_knows_its_place_after_any_forms():
    for seed in range(20):
        text, expected = batch_in_changing_forms(seed, count=8)
        text += b"\n" + SAMPLE.removesuffix(b"0 0 0\n") * 3
        answers, message = steady_outcome(text + b"1 2 3\nS..\n .?E\n")
        assert answers == expected + [11, None] * 3
        assert message.startswith(f"line {len(text.splitlines()) + 3}, column 3: dungeon 15: '?'")


@pytest.mark.parametrize("line_end", [b"\n", b"\r\n"], ids=["LF", "CRLF"])
@pytest.mark.parametrize(
    ("byte", "name"), [(b"x", "'x'"), (b"\0", r"'\x00'"), (b"\xae", "the byte 0xae")], ids=ascii
)
def test_a_changed_byte_never_passes_for_a_cell(line_end, byte, name):
    mask, start, exit = scattered(np.random.default_rng(0), (2, 3, 30))
    text = as_text(mask, start, exit).replace(b"\n", line_end)
    after_header = text.index(b"\n") + 1
    for at in range(after_header, len(text)):
        up_to_change = text[:at] + byte
        with pytest.raises(InputError) as caught:
            solve_text(up_to_change + text[at + 1 :] + b"0 0 0\n")
        lines = up_to_change.splitlines()
        assert (caught.value.line, caught.value.column) == (len(lines), len(lines[-1]))
        assert name in str(caught.value)


def test_damaged_input_has_one_outcome_however_it_is_cut():
    pick = random.Random(1)
    replacements = [b"", b"#", b"S", b" ", b"\r", b"\n", b"0", b"x"]
    messages = []
    for seed in range(120):
        text, _ = batch_in_changing_forms(seed, count=2, longest_side=3)
        data = bytearray(text)
        for _ in range(pick.randint(1, 2)):
            at = pick.randrange(len(data))
            data[at : at + pick.randint(0, 2)] = pick.choice(replacements)
        _, message = steady_outcome(bytes(data))  # which compares the ways of cutting
        messages.append(message)
    assert 0 < messages.count(None) < len(messages)  # some are accepted, and some refused


@pytest.mark.parametrize("threads", [0, 2, 5])
def test_threads_keep_the_order_and_the_answers_before_an_error(threads):
    rng = np.random.default_rng(2)
    plain = b"".join(as_text(*scattered(rng, (20, 20, 20), 0.1)) for _ in range(100)) * 3
    odd, odd_answers = batch_in_changing_forms(seed=3, count=10)
    expected = solve_text(plain)
    assert len(expected) == 300
    text = plain + odd + b"\n" + plain
    assert solve_text(text, threads=threads) == expected + odd_answers + expected
    damaged = plain + plain[:-30] + b"?" + plain[-29:] + plain
    answers, message = outcome(io.BytesIO(damaged), threads=threads)
    assert answers == expected + expected[:-1]
    assert "dungeon 600: '?'" in message


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("UVa 532 - Dungeon Master\n=====\n1 1 2\nSE\n", [1]),
        ("532 Dungeon Master\n2026-12-25\n1 1 2\nSE\n", [1]),
        ("########\n# caves\n########\n\n1 1 2\nSE\n", [1]),
        ("Sample Input\nS.#\n#.E\n", [3]),
        ("S.#\n#.E\n\n0 0 0\n", [3]),
        ("S.\n\n##\n\n\n\n#.\n\n#E\n\n\n\n", [3]),
        ("s . #\r\n# . e", [3]),
        ("2 2 2\nS.\n\n##\n\n#.\n#E\n", [3]),
        ("2 2 2\nS. ##\n#. #E\n", [3]),
        ("1 1 1\nS\n", [None]),
        (b"1\xa01\xa02\nSE\n", [1]),
        (SAMPLE.replace(b"\n", b"\r\r\n"), [11, None]),
        ("1 1 3\nS\u200b.\u2060E\ufeff\n", [2]),
        ("1 1 2\nSE" + " " * 1_000_000, [1]),
        ("1 1 2\nSE" + " " * 1_000_000 + "\n1 1 3\nS.E", [1, 2]),
        ("1 2 3\nS # #\n# # E\n", [None]),
    ],
    ids=lambda value: ascii(value[:30]),
)
def test_more_accepted_forms(text, expected):
    assert solve_text(text) == expected
    if len(text) < 1000:  # a longer one is too slow to read byte by byte
        data = text.encode() if isinstance(text, str) else text
        assert steady_outcome(data) == (expected, None)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1 2 3\nS#.#.E\n", "line 2, column 1: dungeon 1: the row has 6 cells"),
        ("1 2 3 S# .#.E", "line 1, column 7: dungeon 1: the row has 2 cells"),
        ("2 3 1\nS\n.\n\n.\n.\n.\nE\n", "line 2, column 1: dungeon 1: level 1 has 2 rows"),
        ("2 4 1\nS\n.\n\n.\n.\n\n.\n.\n\n.\nE\n", "look swapped"),
        ("2 6 1\n" + "S\n.\n.\n.\n\n" + ".\n.\n.\n.\n\n" * 2, "3 levels of 4 rows"),
        ("1 2 3\nS..\n0.E\n", "line 3, column 1: dungeon 1: '0' is not a cell"),
        ("1 2 3\nS..\n.1E\n", "line 3, column 2: dungeon 1: '1' is not a cell"),
        ("1 1 2\nSEx\n", "line 2, column 3: dungeon 1: 'x' is not a cell"),
        ("1 1 2\nS\x1b\n", "'\\x1b' is not a cell"),
        ("1 1 2\nSE\nThe end\n", "line 3, column 1: dungeon 2: expected a header"),
        ("1 1 2\n", "line 1, column 1: dungeon 1: the input ends after 0 of 1 row"),
        ("1 1 2 3\nSE\n", "and here are more"),
        ("1 1 " + "9" * 50_000, "limit of 2^30"),
        ("1 1 2\nS" + "." * 100_000, "far more cells"),
        ("#x#\nS.E\n", "line 1, column 2: dungeon 1: 'x' is not a cell"),
        ("ooo\nS#E\n", "line 1, column 1: dungeon 1: 'o' is not a cell"),
        ("S.#\n#x#\n#.E\n", "line 2, column 2: dungeon 1: 'x' is not a cell"),
        ("S.#\n#E\n", "line 2, column 1: dungeon 1: the row has 2 cells, the first has 3"),
        ("S.\n..\n\n.E\n", "line 4, column 1: dungeon 1: level 2 has 1 row, the first has 2"),
        ("S.E\n\n1 1 2\nSE\n", "line 1, column 1: dungeon 1: these rows have no header"),
        ("1 2 2\nS.\n\x1aE\n", "line 3, column 1: dungeon 1: the row has 1 cell"),
        ("2\n2 3\nS#E\n...\n2 2", "several lines, as the shape (2, 2, 3)"),
        ("2\n1 3\nS#E.\n", "the header says 3; the header was read from several lines"),
        ("S   E", "line 1, column 2: dungeon 1: spaces are not cells"),
        ("S #\n# E", "add a header"),
        ("S#\n #E\n", "add a header"),
        ("#####\n#S E#\n#####", "line 2, column 3: dungeon 1: spaces are not cells"),
        ("1 1 3x S.E\n1 1 2 SE\n", "line 1, column 1: dungeon 1: "),
        ("1x1x3 S.E\n1 1 2 SE\n", "line 1, column 1: dungeon 1: this line has cells"),
        ("Caves\n2026 12 caves\n1 1 2 SE\n", "line 2, column 1: dungeon 1: a line that begins"),
        ("1 2 2\nS.\n" + "\n" * 4_200_000 + ".E\n", "16 bytes a cell plus 4 MB"),
        ("1 1 2\nSE\n" + " " * 4_200_000, "16 bytes a cell plus 4 MB"),
        ("1 3 5\n#####\n#S E#\n#####", "the header says 5; spaces are not cells; write '.'"),
        (" \n\n", "the input is empty"),
        ("\x7fELF\2\1\1\0\0", "binary data"),
    ],
    ids=lambda value: ascii(value[:30]),
)
def test_more_refused_forms(text, message):
    answers, found = outcome(io.StringIO(text))
    assert message in found
    if len(text) < 100:  # a longer one is too slow to read byte by byte
        assert steady_outcome(text.encode()) == (answers, found)


def test_broken_bytes_around_a_zero_width_space_do_not_join_into_a_character():
    answers, message = outcome(io.BytesIO(b"1 1 2 SE \n\xef\xbb\xe2\x80\x8b\xbf1 1 2\nSE\n"))
    assert answers == [1]
    assert message.startswith("line 2, column 1: dungeon 2: expected a header")


@pytest.mark.parametrize("form", [*ROW_FORMS, *EXTRA_FORMS])
def test_a_batch_in_one_form_is_answered_up_to_a_fault(form):
    """Many dungeons share a layout, and no fault may hide behind one that was accepted."""
    rng = np.random.default_rng(4)
    change = (ROW_FORMS | EXTRA_FORMS)[form]
    cases = [scattered(rng, (2, 2, int(rng.integers(2, 4)))) for _ in range(30)]
    expected = [oracle.escape_time(mask, [start], [exit]) for mask, start, exit in cases]
    texts = [as_text(*case) for case in cases]
    if form != "plain":
        assert change(texts[0]) != texts[0]
    assert solve_text(b"".join(map(change, texts))) == expected
    texts[25] = texts[25].replace(b"E", b"S")
    answers, message = outcome(io.BytesIO(b"".join(map(change, texts))))
    assert answers == expected[:25]
    assert "dungeon 26: a second 'S'" in message


@pytest.mark.parametrize("form", ["spaced cells", "one line", "run together", "commas"])
def test_a_dungeon_that_is_tidied_in_many_pieces(form):
    mask, start, exit = scattered(np.random.default_rng(5), (70, 70, 70), 0.1)
    plain = as_text(mask, start, exit)
    (minutes,) = solve_text(plain)
    assert minutes is not None
    assert solve_text(ROW_FORMS[form](plain)) == [minutes]


def test_a_misplaced_blank_line_is_found_in_any_piece():
    row = b"....\r"
    for gap in (b"\r", b"\r\r\r"):
        levels = [row * 4] * 20000
        levels[0] = b"S...\r" + row * 3
        levels[15000] = row * 3
        levels[15001] = row * 5
        text = b"20000 4 4\r" + gap.join(levels)
        line = 2 + 15000 * (4 + len(gap))
        message = f"line {line}, column 1: dungeon 1: level 15001 has 3 rows, the header says 4"
        assert outcome(io.BytesIO(text)) == ([], message)


@pytest.mark.parametrize(
    "later", [b"1 1 2\nSE\n", b"Caves\r\n1, 1, 2\r\n", b"1\n1\n2\nSE", b"Next: 1 1 2 SE", b"1 1 2"]
)
@pytest.mark.parametrize("between", [b"", b"0 0 0\n", b"Escaped in 3 minute(s).\n" * 400], ids=len)
@pytest.mark.parametrize("first", [b"1 1 3\nS.E\n0 0 0\n", b"S.E\n0 0 0\n"])
def test_a_header_after_the_closing_line_comes_after_the_answers(first, between, later):
    answers, message = steady_outcome(first + between + later)
    assert answers == [2]
    assert "dungeon 2: another dungeon follows '0 0 0'" in message


@pytest.mark.parametrize(
    "later", [b"0 0 0\n", b"11\n12\n13\nEscaped\n", b" \r\n\xa0\x1a", b"\0" * 9999]
)
def test_other_text_after_the_closing_line_is_ignored(later):
    assert steady_outcome(SAMPLE + later) == ([11, None], None)
