"""--open with values, --costs and --crop, on images, saved arrays and tables."""

import re
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from running import SAMPLE, SAMPLE_OUTPUT, measures_memory, run

ENDS = "--start", "0,0", "--exit", "0,2"
ROBOT_MAP = [[254, 205, 254], [254, 0, 254], [254, 254, 254]]
TILES = "13,31,13\n13,31,13\n13,13,13\n"
COSTS = [[1, 9, 1], [1, 9, 1], [1, 1, 1]]
# Round the outside it takes 4 moves from (1, 2) to (1, 4), where the maze allows no less than 8.
WITH_MARGIN = [".......", ".#.#.#.", ".#.#.#.", ".#.#.#.", ".#...#.", ".#####.", "......."]
IN_MAZE = "--start", "1,2", "--exit", "1,4"


def save(name, values, dtype=np.uint8):
    if name.endswith(".npy"):
        np.save(name, values)
    elif name.endswith(".csv"):
        np.savetxt(name, values, "%g", ",")
    else:
        Image.fromarray(np.array(values, dtype)).save(name)
    return name


def outcome(*arguments):
    """The minutes, and what is on standard error."""
    done = run(*arguments)
    assert done.returncode == 0, done.stderr
    found = re.fullmatch(r"Escaped in (.*) minute\(s\)\.\n|Trapped!\n", done.stdout.decode())
    return found[1] and float(found[1]), done.stderr.decode()


def error_of(*arguments):
    done = run(*arguments)
    (line,) = done.stderr.decode().splitlines()
    assert (done.returncode, done.stdout) == (1, b"")
    return line


@pytest.mark.parametrize("name", ["map.pgm", "map.tif", "map.npy", "map.csv"])
def test_unknown_ground_is_open_only_by_a_guess(name):
    assert outcome(save(name, ROBOT_MAP), *ENDS, "--open", "206..") == (6, "")
    minutes, warning = outcome(name, *ENDS)
    assert minutes == 2
    assert re.fullmatch(f"{name}: warning: .*--open.*\n", warning)


def test_soft_edges_get_no_warning():
    assert outcome(save("soft.png", [[255] * 9 + [128, 0]]), *ENDS) == (2, "")


@pytest.mark.parametrize(
    ("values", "listed"),
    [
        ([[2, 1, 3], [0, 1, 0], [0, 0, 0]], "0,2.."),
        ([[2, 1, 3], [-1, 1, -1], [-1, -1, -1]], "-1,2.."),
        ([[0, np.nan, 0], [0, np.inf, 0], [0, -np.inf, 0]], "..0.5"),
        (np.float32([[0.1, 0.2, 0.1], [0.1, 0.2, 0.1], [0.1, 0.1, 0.1]]), "0.1, 1e99"),
        (np.add([[0, 1, 0], [0, 1, 0], [0, 0, 0]], 2**60), str(2**60)),
        (np.equal(COSTS, 9), "-.5..0,300"),
    ],
)
def test_values_and_ranges(values, listed):
    assert outcome(save("cells.npy", values), *ENDS, "--open", listed) == (6, "")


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
        f"sep=,\n,,,\n{TILES.replace(chr(10), ',,' + chr(10))},,,,\n\n",
        "".join(f",{row}\n" for row in TILES.split()),
    ],
)
def test_a_table_as_spreadsheets_save_it(text):
    Path("tiles.CSV").write_bytes(text if isinstance(text, bytes) else text.encode())
    assert outcome("tiles.CSV", *ENDS, "--open", "13") == (6, "")
    assert "--open" in run("tiles.CSV", *ENDS).stderr.decode()  # it is a table without the flag too


def test_a_table_may_begin_as_dungeon_text_ends():
    Path("cells.csv").write_text("0,0,0\n1,1,1\n")
    assert outcome("cells.csv", "--start=1,0", "--exit=1,2") == (2, "")
    assert "there is no start" in error_of("cells.csv")
    Path("cells.csv").write_text("0,0,0\n1,NA,1\n")
    assert error_of("cells.csv").startswith("cells.csv:2: field 2")


def test_a_row_that_numbers_the_columns_gets_a_warning():
    _, warning = outcome(save("frame.csv", [range(4), [1] * 4]), *ENDS, "--costs")
    assert "line 1 is read as cells" in warning


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x,y,z\n0,0,0\n0,0,0\n", "cells.csv:1: field 1, 'x', is no number"),
        ("0,0,0\n\n0,S,0\n", "cells.csv:3: field 2, 'S', is no number"),
        ("0,0,0\n0,,0\n", "cells.csv:2: field 2 is empty"),
        (",0,0\n0,0,0\n", "cells.csv:1: field 1 is empty"),
        ("0,0,0\n0,0\n", "cells.csv:2: the row has 2 numbers, but line 1 has 3"),
        ('0,"1,414",0\n', "cells.csv:1: field 2, '1,414', is no number"),
        (",,\n", "cells.csv: the table is empty"),
    ],
)
@pytest.mark.parametrize("flag", ["--open=0", "--costs"])
def test_a_bad_table(text, message, flag):
    Path("cells.csv").write_text(text)
    assert error_of("cells.csv", *ENDS, flag).startswith(message)


@pytest.mark.parametrize(
    ("data", "flags", "expected"),
    [
        (SAMPLE, [], SAMPLE_OUTPUT),
        (SAMPLE.replace(b" ", b","), [], SAMPLE_OUTPUT),
        (b"0,0,0\n", [], b""),
        (b"1,1,2 SE\n0,0,0\n", [], b"Escaped in 1 minute(s).\n"),
        (b"S13\n00E\n", ["--open=13"], b"Escaped in 3 minute(s).\n"),
    ],
)
@pytest.mark.parametrize("name", ["level.csv", "level.npz"])
def test_other_text_may_have_these_suffixes(name, data, flags, expected):
    Path(name).write_bytes(data)
    done = run(name, *flags)
    assert (done.returncode, done.stdout, done.stderr) == (0, expected, b"")


@pytest.mark.parametrize("name", ["costs.png", "costs.tif", "costs.npy", "costs.csv"])
def test_costs(name):
    assert outcome(save(name, COSTS), *ENDS, "--costs") == (6, "")


@pytest.mark.parametrize(
    ("flags", "minutes"),
    [
        ("--connectivity=8", 4),
        ("--connectivity=8 --true-lengths", 2 + 2 * 2**0.5),
        ("--connectivity=8 --open=1", 6),
        ("--connectivity=8 --open=1 --cut-corners", 4),
    ],
)
def test_costs_with_diagonals(flags, minutes):
    found, _ = outcome(save("costs.npy", COSTS), *ENDS, "--costs", *flags.split())
    assert found == pytest.approx(minutes)


def test_only_finite_costs_are_open_and_zero_is_free():
    save("costs.npy", [[0, np.nan, 0.5], [0, np.inf, 0], [0, 0, 0]])
    assert outcome("costs.npy", *ENDS, "--costs") == (0.5, "")


@pytest.mark.parametrize(
    ("values", "flags", "cause"),
    [
        ([[1, -1, 1]], "--costs", "the cell 0,1 has the cost -1; to make rock of negative values"),
        ([[1, 1e305, 1]], "--costs", "rescale them"),
        ([[np.nan, 1, 1]], "--costs", "it has no finite value"),
        ([[1, 1, 1]], "--open=9..1", "the range 9..1 is empty"),
        ([[1, 1, 1]], "--open=light", "numbers and ranges"),
        ([[0, 1, 0]], "--open=0 --crop", "the end 0,0 is outside the box from 0,1 to 0,1"),
        ([1, 1, 1], "--open=1", "has the shape (3,)"),
        ([["a", "b"]], "--open=1", "save numbers"),
    ],
)
def test_bad_values(values, flags, cause):
    assert cause in error_of(save("cells.npy", values), *ENDS, *flags.split())


def test_the_open_that_a_message_names_admits_both_marks_and_no_wall():
    red, blue, white, black = (255, 0, 0), (0, 0, 255), (255, 255, 255), (0, 0, 0)
    save("marks.png", [[red, black, blue], [white, black, white], [white] * 3])
    message = error_of("marks.png", *ENDS)
    assert "its value is 76" in message
    listed = re.search(r"--open (\S+)", message)[1]
    assert outcome("marks.png", *ENDS, "--open", listed) == (6, "")


@pytest.mark.parametrize(
    ("flags", "advice"),
    [
        ("--open=1", "is 0; if that is floor too, give --open 0,1"),
        ("--open=1,2", "the floor, give --open 0"),
    ],
)
def test_an_end_in_rock_of_an_array(flags, advice):
    assert advice in error_of(save("cells.npy", [[0, 2, 1]]), *ENDS, flags)


def test_a_route_round_the_outside():
    save("maze.png", [[255 * (letter == ".") for letter in row] for row in WITH_MARGIN])
    minutes, warning = outcome("maze.png", *IN_MAZE)
    assert (minutes, "--crop" in warning) == (4, True)
    assert outcome("maze.png", *IN_MAZE, "--crop") == (8, "")
    assert outcome("maze.png", "--start=1,2", "--exit=4,2") == (3, "")  # no longer within the box
    assert outcome("maze.png", "--start=0,2", "--exit=1,4") == (3, "")  # it begins outside


def test_crop_on_other_files():
    Path("maze.txt").write_text("\n".join(WITH_MARGIN))
    assert outcome("maze.txt", "--open=.", *IN_MAZE, "--crop") == (8, "")
    assert outcome(save("hall.npy", [[1, 1, 1]]), *ENDS, "--crop") == (2, "")
    volume = np.pad([[[0, 1, 0, 1]], [[0, 1, 0, 1]], [[0, 1, 1, 1]]], 1, constant_values=1)
    volume[1:-1, 1, -1] = 0
    ends = "--start=1,1,2", "--exit=1,1,4"
    assert outcome(save("volume.npy", volume), *ends, "--crop") == (6, "")


@pytest.mark.parametrize("flag", ["--open", "--svg", "--scenario", "--start", "--threads"])
def test_two_dashes_as_a_value(flag):
    done = run(f"{flag}=--", stdin=b"S-E\n")
    assert b"Traceback" not in done.stderr
    assert done.returncode == {"--open": 0, "--start": 2, "--threads": 2}.get(flag, 1)


def test_an_archive_of_arrays_names_npy():
    np.savez("cells.npz", COSTS)
    assert "as .npy" in error_of("cells.npz", *ENDS, "--open=1")


@measures_memory
def test_a_sound_array_that_does_not_fit_is_out_of_memory(monkeypatch):
    import resource

    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")
    np.lib.format.open_memmap("large.npy", "w+", np.int64, (1 << 14, 1 << 14))  # a sparse file
    cap = resource.RLIMIT_AS, (1 << 30, 1 << 30)
    done = run("large.npy", *ENDS, preexec_fn=lambda: resource.setrlimit(*cap))
    Path("large.npy").unlink()
    assert done.stderr == b"large.npy: out of memory\n"
