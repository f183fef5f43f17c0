"""The engines for small maps, mazes and corridors, at the edges of what each takes.

Each stands alone in its plan, so it must answer every query, or give up where a test says so.
"""

from functools import cache
from itertools import combinations, permutations, product

import numpy as np
import oracle
import pytest
from engines import forced, with_each
from grids import as_text, maze, open_cells, scattered, snake
from guards import beside_a_guard
from running import needs_posix

from dungeon_fast import Dungeon, solve_stack, solve_text

SIDES = 1, 2, 15, 16, 17, 31, 32
OCTANTS = [axes for count in range(4) for axes in combinations(range(3), count)]  # to mirror
# The rows and columns of levels whose text, with LF, is 64 bytes.
FULL_LEVELS = (2, 31), (4, 15), (8, 7), (16, 3)
TAIL = b"\n" * 64  # tiny_text leaves the last 64 bytes to the loader
with_line_ends = pytest.mark.parametrize("line_end", [b"\n", b"\r\n"], ids=["LF", "CRLF"])


def solved(mask, start, exit):
    return mask, start, exit, oracle.escape_time(mask, [start], [exit])


def mirrored(case, axes):
    mask, start, exit, minutes = case
    start, exit = (
        tuple(mask.shape[axis] - 1 - at if axis in axes else at for axis, at in enumerate(cell))
        for cell in (start, exit)
    )
    return np.flip(mask, axes).copy(), start, exit, minutes


def in_every_octant(cases):
    return [mirrored(case, axes) for case in cases for axes in OCTANTS]


def text_of(cases, line_end=b"\n"):
    return b"".join(as_text(*case[:3]) for case in cases).replace(b"\n", line_end)


def minutes_of(cases):
    return [case[3] for case in cases]


def from_stack(masks, starts, exits):
    found = solve_stack(masks, starts, exits).tolist()
    return [None if minutes < 0 else minutes for minutes in found]


def assert_gives_up(mask, start, exits):
    with pytest.raises(NotImplementedError):
        Dungeon(mask).escape_time(start, exits)


@cache
def tiny_cases():
    """They fit a lane with either line end."""
    rng = np.random.default_rng(1)
    levels = (1, 2), (2, 1), (2, 30), (3, 17), (4, 14), (8, 6), (16, 2)
    shapes = [(count, *level) for count in (1, 2, 7, 8) for level in levels]
    shapes += [(1, 1, side) for side in (31, 32, 33, 61)]
    return in_every_octant(solved(*scattered(rng, shape, 0.25)) for shape in shapes)


@cache
def ring_cases():
    rng = np.random.default_rng(2)
    shapes = [shape for shape in product(SIDES, repeat=3) if 1 < np.prod(shape) < 1100]
    shapes += [(32, 32, 32), (31, 16, 32), (15, 17, 31)]
    cases = [solved(*scattered(rng, shape, rng.uniform(0.1, 0.5))) for shape in shapes]
    cases += [solved(*snake(shape)) for shape in [(5, 32, 32), (32, 16, 5), (32, 32, 1)]]
    return in_every_octant(cases)


def walled_maze(rng, shape, origin):
    """Rooms begin at `origin`. Some rooms and doors are changed, on the boundary too."""
    inner = np.maximum(np.subtract(shape, origin), 1)
    mask, start, exit = maze(rng, tuple(inner))
    mask = np.pad(mask, [(side, 0) for side in origin])
    start, exit = (tuple(np.add(cell, origin).tolist()) for cell in (start, exit))
    mask ^= (rng.random(mask.shape) < 0.12) & ~pillars(mask.shape, start)
    mask[start] = mask[exit] = True
    return mask, start, exit


def pillars(shape, start):
    return sum((axis - at) % 2 for axis, at in zip(np.indices(shape), start, strict=True)) > 1


@cache
def room_cases():
    rng = np.random.default_rng(3)
    shapes = [(4, 5, side) for side in (*SIDES, 33, 54, 55, 56, 57, 58, 110, 111, 112, 113, 114)]
    shapes += [(1, 6, side) for side in (55, 56, 57, 111, 112, 113)]
    shapes += [shape for side in (*SIDES, 33) for shape in [(side, 4, 5), (5, side, 4)]]
    cases = [
        solved(*walled_maze(rng, shape, origin))
        for shape in shapes
        for origin in product((0, 1), repeat=3)
    ]
    return cases + [mirrored(case, (0, 1, 2)) for case in cases]


@cache
def corridor_cases():
    """Long legs in each of the six directions, whole and with a cell of rock in the way."""
    cases = []
    for side in (15, 16, 17, 31, 32, 33, 55, 56, 57, 58, 112, 113, 114):
        for axes in [(0, 1, 2), (1, 2, 0), (2, 0, 1)]:
            mask, *ends = snake((3, 3, side))
            ends = [tuple(cell[axis] for axis in axes) for cell in ends]
            cut = mask.copy()
            cut[2, 0, side // 2] = False
            cases += [solved(each.transpose(axes), *ends) for each in (mask, cut)]
    cases += [
        solved(np.ones(shape, bool), (0, 0, 0), tuple(side - 1 for side in shape))
        for shape in [(2, 1, 1), (1, 2, 1), (1, 1, 2), (33, 1, 1), (1, 33, 1), (1, 1, 33)]
    ]
    return in_every_octant(cases)


CASES = {
    "tiny_text": tiny_cases,
    "wave_ring": ring_cases,
    "rooms": room_cases,
    "walk": corridor_cases,
}
ARRAY_ENGINES = [engine for engine in CASES if engine != "tiny_text"]


@pytest.mark.usefixtures("compiled_backend")
@with_line_ends
@pytest.mark.parametrize("engine", CASES)
def test_text(engine, line_end):
    cases = CASES[engine]()
    with forced(engine) as core:
        assert solve_text(text_of(cases, line_end) + TAIL) == minutes_of(cases)
    assert core.tally()[engine] == len(cases)


@needs_posix
@pytest.mark.usefixtures("compiled_backend")
@pytest.mark.parametrize("edge", ["first", "last"])
@pytest.mark.parametrize("engine", ARRAY_ENGINES)
def test_arrays_and_text_beside_an_unreadable_page(engine, edge):
    with forced(engine) as core:
        for mask, start, exit, minutes in CASES[engine]()[::3]:
            guarded = beside_a_guard(mask.tobytes(), edge).reshape(mask.shape)
            assert Dungeon(guarded).escape_time(start, exit) == minutes
            assert from_stack(guarded[None], start, exit) == [minutes]
            text = as_text(mask, start, exit)[:-1]
            assert core.solve_run(beside_a_guard(text, edge), 0, len(text)).results == [minutes]


@needs_posix
@with_each("tiny_text bfs")
@pytest.mark.parametrize("edge", ["first", "last"])
def test_tiny_text_at_every_distance_from_an_unreadable_page(forced_core, edge):
    for tail in range(70):
        text = b"1 1 2\nSE\n" + b"\n" * tail
        assert forced_core.solve_run(beside_a_guard(text, edge), 0, len(text)).results == [1]


@pytest.mark.usefixtures("compiled_backend")
@pytest.mark.parametrize("engine", ARRAY_ENGINES)
def test_a_start_that_is_the_exit(engine):
    with forced(engine):
        for mask, start, _, _ in CASES[engine]()[::7]:
            assert Dungeon(mask).escape_time(start, start) == 0
            assert from_stack([mask, mask], start, start) == [0, 0]
        assert Dungeon([[[True]]]).escape_time((0, 0, 0), (0, 0, 0)) == 0


@pytest.mark.usefixtures("compiled_backend")
@pytest.mark.parametrize(
    ("engine", "shapes"),
    [
        ("wave_ring", [(33, 2, 2), (2, 33, 2), (2, 2, 33)]),
    ],
)
def test_a_map_just_too_large_goes_to_the_next_engine(engine, shapes):
    with forced(f"{engine} bfs") as core:
        for shape in shapes:
            corner = tuple(side - 1 for side in shape)
            assert Dungeon(np.ones(shape, bool)).escape_time((0, 0, 0), corner) == sum(corner)
    assert core.tally()["bfs"] == len(shapes)


@with_each("tiny_text")
@pytest.mark.parametrize("count", [31, 32, 33, 65])
def test_groups_with_mixed_numbers_of_levels(count):
    rng = np.random.default_rng(count)
    levels = rng.permutation([1, 2, 5, 8] * count)
    cases = [solved(*scattered(rng, (n, *rng.integers(2, 6, 2)), 0.35)) for n in levels]
    assert solve_text(text_of(cases) + TAIL) == minutes_of(cases)


@with_each("tiny_text")
def test_levels_of_64_bytes():
    rng = np.random.default_rng(4)
    shapes = [(count, *level) for count in (1, 2, 8) for level in FULL_LEVELS]
    cases = [solved(*scattered(rng, shape, 0.2)) for shape in shapes]
    cases = in_every_octant(cases + [solved(*snake(shape)) for shape in shapes])
    assert solve_text(text_of(cases) + TAIL) == minutes_of(cases)


@with_each("tiny_text")
def test_tiny_text_with_one_row_or_column():
    """Loaded, these would lose an axis, and most would no longer fit a lane."""
    rng = np.random.default_rng(10)
    shapes = [*product((1, 2, 8), (2, 15, 16, 17, 31, 32), [1]), (2, 1, 62), (8, 1, 62)]
    cases = in_every_octant(solved(*scattered(rng, shape, 0.1)) for shape in shapes)
    assert solve_text(text_of(cases) + TAIL) == minutes_of(cases)


@with_each("tiny_text")
def test_tiny_text_with_several_exits():
    rng, text, expected = np.random.default_rng(5), b"", []
    for mask, start, exit, _ in tiny_cases():
        exits = {exit, *open_cells(rng, mask, 3)} - {start}
        text += as_text(mask, start, *exits)
        expected.append(oracle.escape_time(mask, [start], exits))
    assert solve_text(text + TAIL) == expected


@pytest.mark.usefixtures("compiled_backend")
@pytest.mark.parametrize("count", [1, 31, 32, 33, 65])
def test_stacks_of_tiny_grids(count):
    rng = np.random.default_rng(count)
    for shape in [(1, 2, 31), (3, 4, 5), (8, 8, 7)]:
        cases = [solved(*scattered(rng, shape, 0.35)) for _ in range(count)]
        masks, starts, exits, expected = map(list, zip(*cases, strict=True))
        assert from_stack(masks, starts, exits) == expected


@with_each("rooms")
@pytest.mark.parametrize("shape", [(4, 5, 6), (1, 4, 57), (3, 2, 113)])
def test_rooms_gives_up_at_one_open_pillar_anywhere(shape):
    rng = np.random.default_rng(7)
    for origin in product((0, 1), repeat=3):
        mask, start, exit, minutes = solved(*walled_maze(rng, shape, origin))
        assert Dungeon(mask).escape_time(start, exit) == minutes
        for pillar in np.argwhere(pillars(mask.shape, start)):
            changed = mask.copy()
            changed[tuple(pillar)] = True
            assert_gives_up(changed, start, exit)


@with_each("rooms")
def test_rooms_with_several_exits():
    rng = np.random.default_rng(8)
    for mask, start, exit, _ in room_cases()[::7]:
        cells = [c for c in open_cells(rng, mask, 8) if not (np.subtract(c, start) % 2).any()]
        exits = [exit, *cells]
        assert Dungeon(mask).escape_time(start, exits) == oracle.escape_time(mask, [start], exits)


@with_each("walk")
def test_fields_of_a_corridor_with_limits():
    for mask, start, _, _ in corridor_cases()[::5]:
        field = oracle.distances(mask, [start])
        assert np.array_equal(Dungeon(mask).distances(start), field)
        leg, last = max(mask.shape) - 1, int(field.max())
        for limit in (0, 1, leg - 1, leg, leg + 1, last - 1, last):
            near = np.where((field < 0) | (field > limit), 777, field)
            assert np.array_equal(Dungeon(mask).distances(start, limit=limit, fill=777), near)


@with_each("walk")
@pytest.mark.parametrize("axes", list(permutations(range(3))))
def test_a_walk_answers_up_to_a_fork_and_gives_up_beyond(axes):
    for column in (1, 4, 5, 55, 56, 57, 64):
        mask = np.zeros((2, 3, 70), bool)
        mask[0, 0] = mask[0, :, column] = True
        mask = mask.transpose(axes)
        fork, beyond = (tuple((0, 0, at)[axis] for axis in axes) for at in (column, column + 1))
        for octant in OCTANTS:
            turned, start, exit, minutes = mirrored((mask, (0, 0, 0), fork, column), octant)
            assert Dungeon(turned).escape_time(start, exit) == minutes
            assert_gives_up(*mirrored((mask, (0, 0, 0), beyond, None), octant)[:3])


@with_each("walk")
def test_a_walk_takes_only_one_pair_from_a_dead_end():
    line = np.ones((1, 20), bool)
    assert Dungeon(line).escape_time((0, 0), (0, 9)) == 9
    assert_gives_up(line, (0, 1), (0, 9))
    assert_gives_up(line, (0, 0), [(0, 9), (0, 12)])


@needs_posix
@pytest.mark.usefixtures("compiled_backend")
@pytest.mark.parametrize("edge", ["first", "last"])
def test_masks_with_short_rows(edge):
    """Several such rows are loaded as one word. Any byte but 0 is open."""
    rng = np.random.default_rng(9)
    for columns in range(1, 35):
        in_word = 64 // (columns + 1)
        for rows in (1, in_word, in_word + 1, 2 * in_word + 1, 1025):
            cells = rng.choice(np.uint8([0, 0, 1, 128, 255]), (2, rows, columns))
            guarded = beside_a_guard(cells.tobytes(), edge).reshape(cells.shape)
            assert np.array_equal(Dungeon(guarded.view(bool)).passable, cells != 0)
