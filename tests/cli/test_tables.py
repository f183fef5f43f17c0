"""Tables and drawings, as people save them."""

import numpy as np
import pytest
from mazes import ENDS, cells_of, cure_of, minutes, refusal, save
from running import SAMPLE

from dungeon_fast import InputError
from dungeon_fast._cli.options import DRAWING

TILES = "13,31,13\n13,31,13\n13,13,13\n"
FENCE = "+--+\nS  |\n|+ .E\n+---+\n"
FENCE_CELLS = [[0, 0, 0, 0, 1], [1, 1, 1, 0, 1], [0, 0, 1, 1, 1], [0, 0, 0, 0, 0]]


@pytest.mark.parametrize(
    "text",
    [
        "1,7,1 / 1,7,1 / 1,1,1",
        ",0,1,2 / 0,1,7,1 / 1,1,7,1 / 2,1,1,1",
        "My costs / ,0,1,2 / 0,1,7,1 / 1,1,7,1 / 2,1,1,1",
        "My costs,,, / ,,, / ,0,1,2 / 0,1,7,1 / 1,1,7,1 / 2,1,1,1",
        "Costs, in minutes / 1,7,1 / 1,7,1 / 1,1,1",
        "a,b,c / 1,7,1 / 1,7,1 / 1,1,1",
        ",a,b,c / 0,1,7,1 / 1,1,7,1 / 2,1,1,1",
        '"","V1","V2","V3" / "1",1,7,1 / "2",1,7,1 / "3",1,1,1',
        "north,1,7,1 / middle,1,7,1 / south,1,1,1",
        "   0  1  2 / 0  1  7  1 / 1  1  7  1 / 2  1  1  1",
        "1.000e+00 7.000e+00 1.000e+00 / 1.0 7.0 1.0 / 1 1 1",
        "# costs / 1 7 1 / 1 7 1 / 1 1 1",
        "171 / 171 / 111",
        "1,NA,1 / 1,,1 / True,True,True",
        "1.000;7.000;1.000 / 1.000;7.000;1.000 / 1.000;1.000;1.000",
        "1;7,5;1 / 1;7,5;1 / 1,0;1;1",
    ],
)
@pytest.mark.parametrize("name", ["costs.csv", "costs.txt"])
def test_a_table_of_costs(name, text):
    assert minutes(save(name, text), *ENDS, "--costs") == 6


@pytest.mark.parametrize(
    "text",
    [
        TILES,
        TILES.replace(",", ";").replace("31", "31,5"),
        TILES.replace(",", "\t").encode("utf-16"),
        TILES.replace("\n", "\r\n").encode("utf-8-sig"),
        TILES.replace("\n", "\r"),
        TILES.replace(",", ", ").rstrip(),
        TILES.replace("\n", ",\n")[:-2],
        TILES.replace("13", '"13.0"'),
        f"sep=,\n{TILES.replace(chr(10), ',,' + chr(10))},,,,\n\n",
    ],
)
def test_a_table_as_spreadsheets_save_it(text):
    save("tiles.CSV", text if isinstance(text, bytes) else text.encode())
    assert minutes("tiles.CSV", *ENDS, "--open", "13") == 6
    assert "--open" in refusal("tiles.CSV", *ENDS)  # it is a table without the flag too


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("0,1,2 / 1,7,1 / 1,7,1 / 1,1,1", "row"),
        ("0,1,7,1 / 1,1,7,1 / 2,1,1,1", "column"),
        ("1,1,7,1 / 2,1,7,1 / 3,1,1,1", "column"),
        ("0.0,1.0,2.0 / 1,7,1 / 1,7,1 / 1,1,1", "row"),
        ("y,a,b,c / 10,1,7,1 / 20,1,7,1 / 30,1,1,1", "both"),
        ("i,a,b,c / 0,1,7,1 / 1,1,7,1 / 2,1,1,1", "both"),
        (",1,7,1 / ,1,7,1 / ,1,1,1", "column"),
    ],
)
def test_what_may_be_labels_needs_a_flag(text, labels):
    save("costs.csv", text)
    assert "--labels" in refusal("costs.csv", *ENDS, "--costs")
    assert minutes("costs.csv", *ENDS, "--costs", f"--labels={labels}") == 6


def test_with_no_labels_every_field_is_a_cell():
    assert minutes(save("costs.csv", "1,2,3 / 9,9,9"), *ENDS, "--costs", "--labels=none") == 5
    ends = "--start=0,0", "--exit=2,0"
    save("wall.csv", "1,1,1 / ,, / 1,1,1")
    assert refusal("wall.csv", *ends, "--costs").startswith("wall.csv:2: this row has only empty")
    assert minutes("wall.csv", *ends, "--costs", "--labels=none") is None


def test_whole_numbers_stay_exact():
    floor, wall = 2**60, 2**60 + 1
    save("ids.csv", f"{floor},{wall},{floor} / {floor},{floor},{floor}")
    assert minutes("ids.csv", *ENDS, f"--open={floor}") == 4


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("5,5,5 /  / 5,S,5", "cells.csv:3: field 2, 'S', is no number"),
        ("5,5,5 / 5,5", "cells.csv:2: the row has 2 field(s), but line 1 has 3"),
        ('5,5,5 / 5,"1,414",5', "cells.csv:2: field 2, '1,414', is no number"),
        pytest.param(f"5,5,5 / 5,{'7' * 10_000},5", "cells.csv:2: field 2, '777", id="long"),
        ("5;5;5 / 5;1.200;5", "cells.csv:2: among semicolons, '1.200' is ambiguous"),
        ("5,5,5 / 5,5,5 /  / 5,5,5 / 5,5,5", "cells.csv:4: blank lines seem to mark off levels"),
        (",,", "cells.csv: the table is empty"),
    ],
)
def test_a_bad_table(text, message):
    assert refusal(save("cells.csv", text), *ENDS, "--costs").startswith(message)


@pytest.mark.parametrize("name", ["maze.csv", "maze.txt"])
@pytest.mark.parametrize(
    ("text", "letters", "right"),
    [
        ("S,#,E / .,#,. / .,.,.", ".", 6),
        ("X,X,X,X / S,,,E / X,X,X,X", " ", 3),
        ("S\t#\tE / .\t#\t. / .\t.\t.", ".", 6),
        ("# S # # # / # - - - # / # # # E #", "-", 4),
        ("LEVEL 1 / S#E / .#. / ...", ".", 6),
        ("LEVEL 1 / ======= /  / ..S#. / .#.#. / ...#E / .....", ".", 6),
        (",A,B,C,D,E / 1,S,#,.,.,. / 2,.,#,#,#,# / 3,.,.,.,.,E", ".", 6),
        ("S13 / 00E", "13", 3),
    ],
)
def test_letters(name, text, letters, right):
    assert minutes(save(name, text), f"--open={letters}") == right


@pytest.mark.parametrize(
    "data",
    [
        FENCE,
        FENCE.rstrip(),
        f"\n\n{FENCE}\n\n",
        FENCE + "\x1a",
        FENCE.replace("\n", "\r\n"),
        FENCE.replace("\n", "\r"),
        FENCE.replace(" ", "\xa0"),
        FENCE.replace("+", "\u253c").replace("|", "\u2588"),
        FENCE.encode("utf-8-sig"),
        FENCE.encode("utf-16"),
    ],
)
def test_a_drawing_as_editors_save_it(data):
    data = data.encode() if isinstance(data, str) else data
    assert np.array_equal(cells_of(data, " .", DRAWING), FENCE_CELLS)


def test_empty_lines_part_the_levels_of_a_drawing():
    cells = cells_of("S. / . /  / # / .E", ".", DRAWING)
    assert cells.tolist() == [[[1, 1], [1, 0]], [[0, 0], [1, 1]]]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("\n", "empty"),
        ("S.. / .#\tE / ...", "line 2, column 3: a tab"),
        (b"S.\xdb\n", "line 1, column 3: .* UTF-8"),
        (bytes(100), "not text"),
        ("type octile / height 1", "suffix .map"),
        (SAMPLE, "line 1: .* no header"),
        ("S. / .. /  / .E", "line 4: .* has 1 row.* the first has 2"),
        ("S. /   / #E", "line 2: this line has only spaces"),
        ("S--E", "none of '.' occurs"),
        ("S.# / ..# / #.E / by Eve", "line 4: .* a title or a caption"),
        ("11 0 / 0 11", "a table of numbers"),
        ("255 0 / 255 0 / 0 0", "a table of numbers"),
        ("E1 / ..... / .###. / S#..E", "line 1: .* a title"),
        ("S -> E / ..... / .###. / S#..E", "line 1: .* a title"),
        ("A,B,C,D,E / S,.,.,.,E", "--labels row"),
        pytest.param("." * 40_000 + "\n." * 40_000, "limit of 2", id="oversized"),
    ],
)
def test_a_bad_drawing(data, message):
    with pytest.raises(InputError, match=message):
        cells_of(data, ".", DRAWING)


def test_the_cure_for_an_end_on_another_letter():
    flags = save("maze.txt", "@#. / .#. / ..."), *ENDS
    assert minutes(*flags, *cure_of(*flags, "--open=.")) == 6


def test_a_list_of_values_does_not_open_the_commas():
    flags = save("cells.txt", "0,1,0 / 2,1,0 / 0,0,0"), *ENDS, "--open=0,2"
    assert minutes(*flags) == 6
    save("cells.txt", "0,1,2 / S,#,E / .,.,.")
    assert minutes("cells.txt", "--open=.", "--labels=row") == 4


def test_a_named_index_that_has_lost_rows_is_not_read_as_cells():
    save("frame.csv", "y,a,b,c / 1,1,7,1 / 2,1,7,1 / 4,1,1,1")
    assert "--labels both if those are labels" in refusal("frame.csv", *ENDS, "--costs")
    assert minutes("frame.csv", *ENDS, "--costs", "--labels=both") == 6


def test_a_title_above_nothing():
    assert "empty below its title" in refusal(save("title.csv", "a;b;c / ;"), *ENDS, "--costs")
