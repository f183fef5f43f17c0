"""Fills a grid from plain text, 64 bytes at a time, and checks every byte.

A level's text has the grid's own layout, with line ends for padding. So it is compared with a
model, which is the text of some rows of solid rock.
"""

from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memset

from ..simd.simd cimport (
    VECTOR_BYTES, any_bit, apart_int, bits_to_bytes, byte_lanes, bytes_equal,
    every_byte, lanes, loose_word, prefetch_at, same_bytes, unlikely,
)
from .bitmap cimport Ends, Grid, lay_out, low_bits
from .header cimport Extent, is_line_end
from .mask cimport readable
from .memory cimport Block, release, reserve_dense
from .pulse cimport Pulse, must_stop
from .rows cimport load_column, load_rows, note_ends
from .status cimport BAD_INPUT, NO_MEMORY, STOPPED

cdef enum:
    # How far ahead text is fetched, in bytes. Too near arrives late; too far is evicted.
    READ_AHEAD = 4096
    MODEL_BYTES = 4096  # unless eight rows take more
    KEPT_MODEL = 1 << 20  # a larger one makes way for the search


cdef struct Loader:
    Block bitmap, packed, model


cdef struct Stretch:
    # Rows of one level, which begin on a byte of the bitmap.
    const uint8_t* text
    const uint8_t* model
    Py_ssize_t length, cell


cdef inline void release_loader(Loader* loader) noexcept nogil:
    release(&loader.bitmap)
    release(&loader.packed)
    release(&loader.model)


cdef inline int load_text(
    Loader* loader, Grid* grid, Ends* ends, const Extent* extent, const uint8_t* end, Pulse* pulse
) noexcept nogil:
    """Returns 0 or a status. Everything before `end` may be read."""
    cdef bint is_in_place = extent.line_end and min(extent.shape.row, extent.shape.column) > 1
    cdef int status
    if not lay_out(grid, &loader.bitmap, extent.shape, extent.line_end if is_in_place else 1):
        return NO_MEMORY
    ends.starts.count = ends.exits.count = 0
    if is_in_place:
        status = load_levels(&loader.model, grid, ends, extent, end, pulse)
        if loader.model.size > KEPT_MODEL:
            release(&loader.model)
    elif extent.line_end == 0 or extent.shape.column > 1:
        status = load_rows(grid, ends, extent, end, pulse)
    else:
        status = load_column(&loader.packed, grid, ends, extent, pulse)
    return status or (0 if ends.starts.count == 1 else BAD_INPUT)


cdef inline uint8_t* make_model(Block* block, const Grid* grid, Py_ssize_t rows) noexcept nogil:
    """NULL if memory has run out."""
    cdef Py_ssize_t row, pitch = grid.row_pitch, columns = grid.shape.column
    cdef uint8_t* model = <uint8_t*>reserve_dense(block, rows * pitch + 64)
    if model != NULL:
        memset(model, c"#", rows * pitch + 64)
        for row in range(rows):
            model[row * pitch + columns] = c"\r"
            model[row * pitch + pitch - 1] = c"\n"
    return model


cdef inline apart_int load_levels(
    Block* block, const Grid* grid, Ends* ends, const Extent* extent, const uint8_t* end,
    Pulse* pulse,
) noexcept nogil:
    cdef Py_ssize_t level, done, size = extent.level_size, rows = grid.shape.row
    if size > MODEL_BYTES:
        rows = min(rows, max(MODEL_BYTES // grid.row_pitch & -8, 8))
    cdef const uint8_t* text = extent.body
    cdef const uint8_t* model = make_model(block, grid, rows)
    cdef Py_ssize_t most = rows * grid.row_pitch
    cdef Stretch stretch
    cdef int status
    if model == NULL:
        return NO_MEMORY
    for level in range(extent.shape.level):
        # Where there are no blank lines, this is the line end before, which is checked anyway.
        if not is_line_end(text - extent.line_end, extent.line_end):
            return BAD_INPUT
        done = 0
        while done < size:
            stretch = Stretch(text + done, model, size - done, level * grid.level_pitch + done)
            stretch.length = min(stretch.length, most)
            if unlikely(end - stretch.text < stretch.length + 64 or not load_dots(grid, stretch)):
                status = load_letters(grid, ends, stretch, end)
                if status:
                    return status
            done += most
        if must_stop(pulse, size // 4 + 16):
            return STOPPED
        text += size + extent.between_levels
    return 0


cdef inline loose_word* words_of(const Grid* grid, Stretch stretch) noexcept nogil:
    return <loose_word*>(<uint8_t*>grid.open + (stretch.cell >> 3))


cdef inline byte_lanes departures(
    const uint8_t* text, const uint8_t* model, uint64_t inside, bint is_whole
) noexcept nogil:
    """Not zero if one of 64 bytes differs from the model, other than by a dot for rock."""
    cdef byte_lanes some, found = every_byte(0)
    cdef Py_ssize_t part
    for part in range(64 // VECTOR_BYTES):
        some = (<const byte_lanes*>text)[part]
        some ^= same_bytes(some, c".") & <uint8_t>(c"." ^ c"#") ^ (<const byte_lanes*>model)[part]
        found |= some if is_whole else some & bits_to_bytes(inside >> part * VECTOR_BYTES)
    return found


cdef inline bint load_dots(const Grid* grid, Stretch stretch) noexcept nogil:
    """False if the stretch holds anything else than dots and the model's bytes."""
    cdef loose_word* out = words_of(grid, stretch)
    cdef Py_ssize_t i, last = (stretch.length - 1) >> 6
    cdef uint64_t inside = low_bits(stretch.length - 64 * last)
    cdef byte_lanes found = departures(
        stretch.text + 64 * last, stretch.model + 64 * last, inside, False
    )
    prefetch_at(stretch.text, 64 * last + READ_AHEAD)
    out[last] = bytes_equal(stretch.text + 64 * last, c".") & inside
    for i in range(last):
        prefetch_at(stretch.text, 64 * i + READ_AHEAD)
        found |= departures(stretch.text + 64 * i, stretch.model + 64 * i, 0, True)
        out[i] = bytes_equal(stretch.text + 64 * i, c".")
    return not any_bit(<lanes>found)


cdef inline apart_int load_letters(
    const Grid* grid, Ends* ends, Stretch stretch, const uint8_t* end
) noexcept nogil:
    """The same with care, for a stretch that may hold an end or a fault. Returns 0 or a status."""
    cdef uint8_t[64] spare
    cdef const uint8_t* text
    cdef const uint8_t* model
    cdef uint64_t cells, inside, open, dots
    cdef Py_ssize_t i
    cdef int status = 0
    for i in range((stretch.length + 63) >> 6):
        text, model = readable(stretch.text + 64 * i, end, spare), stretch.model + 64 * i
        inside = low_bits(stretch.length - 64 * i)
        open = dots = bytes_equal(text, c".") & inside
        if unlikely(any_bit(<lanes>departures(text, model, 0, True))):
            cells = bytes_equal(model, c"#") & inside
            open = cells & ~bytes_equal(text, c"#")
            if any_bit(<lanes>departures(text, model, inside & ~cells, False)):
                return BAD_INPUT
            status = status or note_ends(ends, text, open & ~dots, stretch.cell + 64 * i)
        words_of(grid, stretch)[i] = open
    return status
