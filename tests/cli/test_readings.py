"""Which cells are open: by the flags, or by two readings that must agree."""

from pathlib import Path

import numpy as np
import pytest
from grids import maze
from mazes import ENDS, cure_of, minutes, offers, refusal, save
from PIL import Image
from running import measures_memory, run

from dungeon_fast import Dungeon

COSTS = [[1, 9, 1], [1, 9, 1], [1, 1, 1]]
# Round the outside it takes 4 moves from (1, 2) to (1, 4), where the maze allows no less than 8.
WITH_MARGIN = [".......", ".#.#.#.", ".#.#.#.", ".#.#.#.", ".#...#.", ".#####.", "......."]
IN_MAZE = "--start", "1,2", "--exit", "1,4"


def robot_map():
    values = np.full((12, 12), 254)
    values[:10, 6] = 0
    values[1:3, 6] = 205
    return values


@pytest.mark.parametrize("name", ["map.pgm", "map.png", "map.tif"])
def test_unknown_ground_is_never_open_by_a_guess(name):
    ends = "--start=1,1", "--exit=1,10"
    assert offers(save(name, robot_map()), *ends) == {"--open 254..": 27, "--open 205..": 9}
    assert minutes(name, *ends, "--open=light") == 9
    assert minutes(name, "--start=1,1", "--exit=11,1") == 10  # where the readings agree


def test_the_route_is_that_of_the_cautious_reading():
    save("map.png", [[254, 205, 0], [254, 254, 0]])
    done = run("map.png", "--start=0,0", "--exit=1,1", "--route")
    assert done.stdout.splitlines()[1] == b"south 1, east 1"


def test_a_dark_floor_is_offered_if_the_light_one_is_trapped():
    assert offers(save("dim.png", [[255, 100, 255, 0]]), *ENDS, "--no-crop") == {
        "--open 255..": None,
        "--open 100..": 2,
    }


def drawn_maze(cell_pixels):
    """A maze with thin black walls and a frame, and two ends far apart in it."""
    mask = np.pad(maze(np.random.default_rng(3), (1, 21, 21))[0][0], 1)
    widths = np.resize([2, cell_pixels], 23)
    large = mask.repeat(widths, 0).repeat(widths, 1)
    return large, [(2 + cell_pixels // 2,) * 2, (len(large) - 3 - cell_pixels // 2,) * 2]


def flags_for(ends, scale=1):
    start, exit = (",".join(str(int(at * scale)) for at in cell) for cell in ends)
    return f"--start={start}", f"--exit={exit}"


def test_soft_edges_leave_no_doubt():
    mask, ends = drawn_maze(16)
    Image.fromarray(mask).convert("L").resize((300, 300), Image.LANCZOS).save("soft.jpg")
    flags = flags_for(ends, 300 / len(mask))
    assert minutes("soft.jpg", *flags) == minutes("soft.jpg", *flags, "--open=light")


def test_pale_walls_of_a_shrunken_maze_are_not_walked_through():
    mask, ends = drawn_maze(31)
    scale = 0.2
    side = round(len(mask) * scale)
    Image.fromarray(mask).convert("L").resize((side, side), Image.BOX).save("pale.png")
    right = Dungeon(mask).escape_time(*ends) * scale
    bold, cautious = sorted(offers("pale.png", *flags_for(ends, scale)).values())
    assert cautious == pytest.approx(right, rel=0.2)
    assert bold < right * 0.8


@pytest.mark.parametrize(
    ("values", "cure", "right"),
    [
        ([[-1, 42, -1], [-1, 42, -1], [-1, -1, -1]], "--open=-1", 6),
        ([[-1, 0, -1], [-1, 0, -1], [-1, -1, -1]], "--open=-1", 6),
        ([[254, 205, 254], [254, 0, 254], [254, 254, 254]], "--open=206..", 6),
        (COSTS, "--costs", 6),
    ],
)
@pytest.mark.parametrize("name", ["cells.npy", "cells.csv"])
def test_numbers_that_are_no_mask_need_a_flag(name, values, cure, right):
    assert cure.partition("=")[0] in refusal(save(name, values), *ENDS)
    assert minutes(name, *ENDS, cure) == right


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
    assert minutes(save("cells.npy", values), *ENDS, "--open", listed) == 6


@pytest.mark.parametrize("name", ["costs.png", "costs.tif", "costs.npy", "costs.csv"])
def test_costs(name):
    assert minutes(save(name, COSTS), *ENDS, "--costs") == 6


@pytest.mark.parametrize(
    ("flags", "right"),
    [
        ("--connectivity=8", 4),
        ("--connectivity=8 --true-lengths", 2 + 2 * 2**0.5),
        ("--connectivity=8 --open=1", 6),
        ("--connectivity=8 --open=1 --cut-corners", 4),
    ],
)
def test_costs_with_diagonals(flags, right):
    found = minutes(save("costs.npy", COSTS), *ENDS, "--costs", *flags.split())
    assert found == pytest.approx(right)


@pytest.mark.parametrize("name", ["costs.png", "costs.npy", "costs.csv"])
def test_a_cost_of_zero_may_be_a_wall(name):
    save(name, [[1, 0, 1], [1, 0, 1], [1, 1, 1]])
    assert offers(name, *ENDS, "--costs") == {"--open 1..": 6, "--open 0..": 1}
    assert minutes(name, "--start=2,0", "--exit=2,1", "--costs") == 1


def test_only_finite_costs_are_open():
    save("costs.npy", [[0, np.nan, 0.5], [0, np.inf, 0], [0, 0, 0]])
    assert minutes("costs.npy", *ENDS, "--costs", "--open=0..") == 0.5


def test_spacing():
    save("costs.npy", [[1, 0, 1], [1, 1, 1]])
    assert minutes("costs.npy", *ENDS, "--spacing=10,1") == 22
    assert minutes("costs.npy", *ENDS, "--spacing=3,4", "--connectivity=8", "--cut-corners") == 10
    assert minutes(save("text.in", "2 1 2 / S. / #E"), "--spacing=7,1,2") == 9
    assert "a side for each axis" in refusal("costs.npy", *ENDS, "--spacing=1,1,1")


@pytest.mark.parametrize(
    ("values", "flags", "cause"),
    [
        ([[1, -1, 1]], "--costs", "the cell 0,1 has the cost -1; to make rock of negative values"),
        ([[1, 1e305, 1]], "--costs", "rescale them"),
        ([[np.nan, 1, 1]], "--costs", "has no finite value"),
        ([[1, 1, 1]], "--open=9..1", "the range 9..1 is empty"),
        ([[1, 1, 1]], "--open=light", "is for images"),
        ([1, 1, 1], "--open=1", "has the shape (3,)"),
        ([["a", "b"]], "--open=1", "save numbers"),
    ],
)
def test_bad_values(values, flags, cause):
    assert cause in refusal(save("cells.npy", values), *ENDS, *flags.split())


RED, BLUE, WHITE, BLACK = (255, 0, 0), (0, 0, 255), (255, 255, 255), (0, 0, 0)


@pytest.mark.parametrize("marks", [(RED, BLUE), (RED, RED), (WHITE, BLUE)])
def test_the_cure_for_an_end_on_a_mark_opens_no_wall(marks):
    save("marks.png", [[marks[0], BLACK, marks[1]], [WHITE, BLACK, WHITE], [WHITE] * 3])
    assert "dark" not in refusal("marks.png", *ENDS)
    assert minutes("marks.png", *ENDS, *cure_of("marks.png", *ENDS)) == 6


def test_an_end_on_a_wall_gets_no_flag():
    assert "--open" not in refusal(save("wall.png", [[255, 0, 0], [255, 255, 255]]), *ENDS)


@pytest.mark.parametrize("name", ["dark.png", "dark.npy"])
def test_the_cure_for_two_ends_on_a_dark_floor(name):
    save(name, [[0, 255, 0], [0, 255, 0], [0, 0, 0]])
    assert minutes(name, *ENDS, *cure_of(name, *ENDS)) == 6


@pytest.mark.parametrize(
    ("ends", "around", "inside"),
    [
        (IN_MAZE, 4, 8),
        (("--start=0,2", "--exit=0,4"), 2, 10),
        (("--start=0,2", "--exit=1,4"), 3, 9),
    ],
    ids=["in the gates", "before the gates", "one of each"],
)
def test_a_route_round_the_outside(ends, around, inside):
    both = {"--crop": inside, "--no-crop": around}
    save("maze.png", [[255 * (letter == ".") for letter in row] for row in WITH_MARGIN])
    assert offers("maze.png", *ends) == both
    assert offers(save("maze.txt", " / ".join(WITH_MARGIN)), *ends, "--open=.") == both


def test_an_indented_drawing_has_a_margin():
    save("maze.txt", "  ##### /   S   # /   ### # /   E   # /   #####")
    assert offers("maze.txt", "--open= ") == {"--crop": 8, "--no-crop": 4}


def test_a_margin_that_changes_nothing_leaves_no_doubt():
    save("maze.png", [[255 * (letter == ".") for letter in row] for row in WITH_MARGIN])
    assert minutes("maze.png", "--start=1,2", "--exit=4,2") == 3
    assert minutes(save("wall.png", [[255, 0, 255], [255, 0, 255], [255] * 3]), *ENDS) == 6


def test_two_doubts_give_every_answer():
    values = np.array([[255 * (letter == ".") for letter in row] for row in WITH_MARGIN])
    values[2, 3] = 205
    assert sorted(offers(save("maze.png", values), *IN_MAZE).values()) == [4, 4, 8]


def test_crop_on_other_files():
    assert minutes(save("hall.npy", [[1, 1, 1]]), *ENDS, "--crop") == 2
    volume = np.pad([[[0, 1, 0, 1]], [[0, 1, 0, 1]], [[0, 1, 1, 1]]], 1, constant_values=1)
    volume[1:-1, 1, -1] = 0
    ends = "--start=1,1,2", "--exit=1,1,4"
    assert minutes(save("volume.npy", volume), *ends, "--crop") == 6


@pytest.mark.parametrize("flag", ["--open", "--svg", "--scenario", "--start", "--threads"])
def test_two_dashes_as_a_value(flag):
    done = run(f"{flag}=--", stdin=b"S-E\n")
    assert b"Traceback" not in done.stderr
    assert done.returncode == {"--open": 0, "--start": 2, "--threads": 2}.get(flag, 1)


@measures_memory
def test_a_sound_array_that_does_not_fit_is_out_of_memory(monkeypatch):
    import resource

    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")
    np.lib.format.open_memmap("large.npy", "w+", np.int64, (1 << 14, 1 << 14))  # a sparse file
    cap = resource.RLIMIT_AS, (1 << 30, 1 << 30)
    done = run("large.npy", *ENDS, preexec_fn=lambda: resource.setrlimit(*cap))
    Path("large.npy").unlink()
    assert done.stderr == b"large.npy: out of memory\n"
