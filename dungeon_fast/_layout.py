"""Plainly laid out text, in which a header alone tells where every cell is."""

from __future__ import annotations

MAX_CELLS = 1 << 30
PLAIN_BYTES = b"#.SEse\r\n"
UPPER_CASE = bytes.maketrans(b"se", b"SE")
CELLS_TO_DOTS = bytes.maketrans(b"#SEse", b".....")
CELLS_TO_MASK = bytes.maketrans(b"#.SE", b"\0\1\1\1")

Shape = tuple[int, int, int]
# The bytes in a line end (1: LF, 2: CRLF), and in the blank line, if there is one, between
# two levels and after the last.
Form = tuple[int, int, int]
# The bytes in a dungeon's header and in its levels, then its shape. A run is a list of
# extents that follow one another in the text.
Extent = tuple[int, int, int, int, int]

STATEMENT_FORM: Form = (1, 1, 1)
BARE_FORM: Form = (1, 0, 0)


def in_three_axes(shape: tuple[int, ...]) -> Shape:
    """A 2D dungeon is one level."""
    return shape[0] if len(shape) == 3 else 1, shape[-2], shape[-1]


def extent_of(shape: Shape, form: Form) -> Extent:
    """The extent of levels whose header has been read."""
    levels, rows, columns = shape
    line_end, between, after = form
    return 0, levels * (rows * (columns + line_end) + between) - between + after, *shape


def shape_of(extent: Extent) -> Shape:
    return extent[2:]


def is_numberable(shape: Shape, form: Form) -> bool:
    """The core numbers line ends along with cells, in 32 bits. LF always fits."""
    return form[0] == 1 or shape[2] > 1 or shape[0] * shape[1] <= MAX_CELLS // 2


def run_size(run: list[Extent]) -> int:
    return sum([extent[0] + extent[1] for extent in run])


def run_lines(run: list[Extent], form: Form) -> int:
    """Lines in the levels of `run`, without headers."""
    between, after = bool(form[1]), bool(form[2])
    return sum([e[2] * (e[3] + between) for e in run]) + (after - between) * len(run)


def blank_levels(shape: Shape, form: Form) -> bytes:
    """What the levels look like when every cell is a dot."""
    levels, rows, columns = shape
    line_end, between, after = (b"\r\n"[2 - size :] for size in form)
    return between.join([(b"." * columns + line_end) * rows] * levels) + after


def plain_cells(text: bytes, offset: int, form: Form, run: list[Extent]) -> list[bytes]:
    """The cells of each dungeon in upper case, up to the first that is not as `form` says."""
    dungeons = []
    for header, size, levels, rows, columns in run:
        offset += header + size
        body = text[offset - size : offset]
        if body.translate(CELLS_TO_DOTS) != blank_levels((levels, rows, columns), form):
            break
        cells = body.translate(UPPER_CASE, b"\r\n")
        if not 0 <= cells.find(b"S") == cells.rfind(b"S"):
            break
        dungeons.append(cells)
    return dungeons


def find_all(text: bytes, letter: int) -> list[int]:
    found, at = [], -1
    while (at := text.find(letter, at + 1)) >= 0:
        found.append(at)
    return found


def with_gaps(cells: bytes, width: int, gap: bytes) -> bytes:
    """Put `gap` after every `width` bytes, in as few steps as the shape allows."""
    count, pitch = len(cells) // width, width + len(gap)
    if count <= 8 * width:
        return gap.join([*(cells[at : at + width] for at in range(0, len(cells), width)), b""])
    spaced = bytearray(bytes(width) + gap) * count
    for column in range(width):
        spaced[column::pitch] = cells[column::width]
    return bytes(spaced)
