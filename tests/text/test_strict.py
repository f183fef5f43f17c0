"""strict=True accepts only the problem statement's exact form, and names the first departure."""

import pytest
from running import SAMPLE, steady_outcome

from dungeon_fast import parse_text, solve_text

pytestmark = pytest.mark.usefixtures("backend")
STRICT = "1 2 3\nS..\n#.E\n\n0 0 0\n"


def test_strict_accepts_the_statement():
    assert steady_outcome(SAMPLE, strict=True) == ([11, None], None)
    assert solve_text("0 0 0\n", strict=True) == []
    assert parse_text(STRICT, strict=True)[0].exit == (0, 1, 2)


@pytest.mark.parametrize(
    ("old", "new", "line", "column", "cause"),
    [
        ("1 2", "\ufeff1 2", 1, 1, "byte order mark"),
        ("1 2", "Title\n1 2", 1, 1, "found 'T'"),
        ("1 2", "1  2", 1, 3, "found a space"),
        ("1 2", "01 2", 1, 1, "leading zero"),
        ("2 3", "2 31", 1, 5, "1 to 30"),
        ("1 2", "0 2", 1, 1, "1 to 30"),
        ("2 3", "0 3", 1, 3, "1 to 30"),
        ("3\n", "3\r\n", 1, 6, "found a CR"),
        ("S..", "s..", 2, 1, "found 's'"),
        ("S..", "S.…", 2, 3, "found '…'"),
        ("S..", "S.", 2, 3, "found a line end"),
        ("S..", "S.. ", 2, 4, "found a space"),
        ("S..", "...", 1, 1, "no 'S'"),
        ("E", ".", 1, 1, "no 'E'"),
        ("#.E", "S.E", 3, 1, "a second 'S'; the first is at line 2, column 1"),
        ("#.E", "E.E", 3, 3, "a second 'E'; the first is at line 3, column 1"),
        ("E\n\n", "E\n", 4, 1, "expected a blank line after a level of 2 row(s), found '0'"),
        ("E\n\n", "E\n\n\n", 5, 1, "found a line end"),
        ("0 0 0\n", "", 5, 1, "found the end of the input"),
        ("0 0 0\n", "0 0 0", 5, 6, "found the end of the input"),
        ("0 0 0\n", "0 0 0\n\n", 6, 1, "expected the end of the input after '0 0 0'"),
    ],
)
def test_strict_names_the_first_departure(old, new, line, column, cause):
    _, message = steady_outcome(STRICT.replace(old, new).encode(), strict=True)
    assert message.startswith(f"line {line}, column {column}: ")
    assert "strict form: " in message
    assert cause in message
