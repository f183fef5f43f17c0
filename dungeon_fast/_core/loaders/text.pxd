"""Loads a map from plain text, 64 bytes at a time, and checks every byte.

The text of a level is already laid out like the padded grid, with line ends for the padding. So
each 64 bytes become one word of the bitmap. They are checked against a model, which is the text
of some rows of solid rock: a byte must be the model's own, or an open cell where that has rock.

These functions return False at a fault. Python then reads the dungeon, and names the cause.
"""

from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memset

from ..grid.bitmap cimport Grid, low_bits
from ..grid.cells cimport Cell
from ..grid.memory cimport Block, divide_up, release, reserve_lines
from ..grid.work cimport Work, count_work
from ..model.map cimport Map, reset_to_rock
from ..simd.simd cimport (
    VECTOR_BYTES, any_bit, bits_to_bytes, byte_lanes, bytes_equal, every_byte, lanes, likely,
    loose_word, noinline_int, prefetch_at, same_bytes, unlikely,
)
from .header cimport Extent, is_line_end
from .mask cimport readable
from .rows cimport READ_AHEAD, Ends, load_column, load_rows, note_ends

cdef enum:
    MODEL_BYTES = 4096  # unless eight rows take more
    KEPT_MODEL = 1 << 20  # bytes; a larger one is freed before the search


cdef struct Loader:
    # A zeroed one is ready for use.
    Ends ends  # of the last dungeon
    Block packed, model


cdef struct Stretch:
    # Rows of one level, as many as the model has. They begin on a byte of the bitmap.
    const uint8_t* text
    const uint8_t* model
    Py_ssize_t length
    Cell first_cell


cdef inline void release_loader(Loader* loader) noexcept nogil:
    release(&loader.ends.starts.block)
    release(&loader.ends.exits.block)
    release(&loader.packed)
    release(&loader.model)


cdef inline bint load_text(
    Loader* loader, Map* map, const Extent* extent, const uint8_t* end, Work* work
) except -1 nogil:
    """Fill the map and `loader.ends`. Everything before `end` may be read."""
    cdef bint is_sound
    loader.ends.starts.count = 0
    loader.ends.exits.count = 0
    if extent.line_end and extent.shape.row > 1 and extent.shape.column > 1:
        reset_to_rock(map, extent.shape, row_padding=extent.line_end)
        is_sound = load_levels(loader, &map.grid, extent, end, work)
        if loader.model.size > KEPT_MODEL:
            release(&loader.model)
    elif extent.line_end and extent.shape.column == 1:
        reset_to_rock(map, extent.shape, row_padding=1)
        is_sound = load_column(&map.grid, &loader.ends, extent, &loader.packed, work)
    else:
        reset_to_rock(map, extent.shape, row_padding=1)
        is_sound = load_rows(&map.grid, &loader.ends, extent, end, work)
    return is_sound and loader.ends.starts.count == 1


cdef inline uint8_t* make_model(Block* block, const Grid* grid, Py_ssize_t rows) except NULL nogil:
    cdef Py_ssize_t row, pitch = grid.row_pitch
    cdef uint8_t* model = <uint8_t*>reserve_lines(block, rows * pitch + 64)
    memset(model, c"#", rows * pitch + 64)
    for row in range(rows):
        model[row * pitch + grid.shape.column] = c"\r"  # overwritten if lines end in LF alone
        model[row * pitch + pitch - 1] = c"\n"
    return model


cdef inline noinline_int load_levels(
    Loader* loader, const Grid* grid, const Extent* extent, const uint8_t* end, Work* work
) except -1 nogil:
    cdef Py_ssize_t size = extent.level_size
    cdef Py_ssize_t rows = grid.shape.row
    if size > MODEL_BYTES:  # a multiple of eight rows ends on a byte of the bitmap
        rows = min(rows, max(MODEL_BYTES // grid.row_pitch // 8 * 8, 8))
    cdef const uint8_t* model = make_model(&loader.model, grid, rows)
    cdef const uint8_t* text = extent.body
    cdef Py_ssize_t level, done, length
    cdef Stretch stretch
    for level in range(extent.shape.level):
        # This is the blank line or, if there is none, the line end before.
        if not is_line_end(text - extent.line_end, extent.line_end):
            return False
        done = 0
        while done < size:
            length = min(size - done, rows * grid.row_pitch)
            stretch = Stretch(text + done, model, length, level * grid.level_pitch + done)
            done += length
            if likely(end - stretch.text >= length + 64 and load_dots(grid, stretch)):
                continue
            if not load_letters(grid, &loader.ends, stretch, end):
                return False
        count_work(work, size // 4 + 16)
        text += size + extent.between_levels
    return True


cdef inline loose_word* words_of(const Grid* grid, Stretch stretch) noexcept nogil:
    return <loose_word*>(<uint8_t*>grid.open + (stretch.first_cell >> 3))


cdef inline byte_lanes departures(
    const uint8_t* text, const uint8_t* model, uint64_t inside, bint is_whole
) noexcept nogil:
    """Not zero if one of 64 bytes differs from the model, other than by a dot for rock.

    Unless `is_whole`, only the bytes whose bits are `inside` count.
    """
    cdef byte_lanes some, found = every_byte(0)
    cdef Py_ssize_t part
    for part in range(64 // VECTOR_BYTES):
        some = (<const byte_lanes*>text)[part]
        some ^= same_bytes(some, c".") & <uint8_t>(c"." ^ c"#")  # dots become rock
        some ^= (<const byte_lanes*>model)[part]
        found |= some if is_whole else some & bits_to_bytes(inside >> part * VECTOR_BYTES)
    return found


cdef inline bint load_dots(const Grid* grid, Stretch stretch) noexcept nogil:
    """The quick way. False if the stretch holds anything else than dots and the model's bytes."""
    cdef loose_word* out = words_of(grid, stretch)
    cdef Py_ssize_t i, last = (stretch.length - 1) >> 6
    cdef uint64_t inside = low_bits(stretch.length - 64 * last)
    cdef byte_lanes found = departures(
        stretch.text + 64 * last, stretch.model + 64 * last, inside, is_whole=False
    )
    prefetch_at(stretch.text, 64 * last + READ_AHEAD)
    out[last] = bytes_equal(stretch.text + 64 * last, c".") & inside
    for i in range(last):
        prefetch_at(stretch.text, 64 * i + READ_AHEAD)
        found |= departures(stretch.text + 64 * i, stretch.model + 64 * i, 0, is_whole=True)
        out[i] = bytes_equal(stretch.text + 64 * i, c".")
    return not any_bit(<lanes>found)


cdef inline noinline_int load_letters(
    const Grid* grid, Ends* ends, Stretch stretch, const uint8_t* end
) except -1 nogil:
    """The careful way, for a stretch that may hold a start, an exit or a fault."""
    cdef uint8_t[64] spare
    cdef const uint8_t* text
    cdef const uint8_t* model
    cdef uint64_t cells, inside, open, dots
    cdef Py_ssize_t i
    for i in range(divide_up(stretch.length, 64)):
        text = readable(stretch.text + 64 * i, end, spare)
        model = stretch.model + 64 * i
        inside = low_bits(stretch.length - 64 * i)
        open = dots = bytes_equal(text, c".") & inside
        if unlikely(any_bit(<lanes>departures(text, model, 0, is_whole=True))):
            cells = bytes_equal(model, c"#") & inside
            open = cells & ~bytes_equal(text, c"#")
            if any_bit(<lanes>departures(text, model, inside & ~cells, is_whole=False)):
                return False
            if not note_ends(ends, text, open & ~dots, stretch.first_cell + 64 * i):
                return False
        words_of(grid, stretch)[i] = open
    return True
