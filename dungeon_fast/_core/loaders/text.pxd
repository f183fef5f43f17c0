"""Loads a map from plain text, 64 bytes at a time, and checks every byte.

The text of a level is already laid out like the padded grid, with line ends for the padding. So
each 64 bytes become one word of the bitmap. They are checked against a model, which is the text
of some rows of solid rock: a byte must be the model's own, or an open cell where that has rock.

These functions return False at a fault. Python then reads the dungeon, and names the cause.
"""

from libc.stdint cimport UINT64_MAX, uint8_t, uint64_t
from libc.string cimport memset

from ..grid.bitmap cimport Grid
from ..grid.cells cimport Cell
from ..grid.memory cimport Block, release, reserve_lines
from ..grid.work cimport Work, count_work
from ..model.map cimport Map, reset_to_rock
from ..simd.simd cimport (
    VECTOR_BYTES, any_bit, bits_to_bytes, byte_lanes, bytes_alike, bytes_equal, every_byte,
    inlined_int, lanes, likely, loose_word, noinline_int, prefetch_at, replace_bytes, unlikely,
)
from .header cimport Extent, is_line_end
from .mask cimport readable
from .rows cimport READ_AHEAD, Ends, load_column, load_rows, note_ends

cdef enum:
    MODEL_BYTES = 4096  # unless eight rows take more
    KEPT_MODEL = 1 << 16  # bytes; a larger one is freed before the search
    MODELS = 64


cdef struct Model:
    # The text of some rows of solid rock, and 64 bytes more.
    Block block
    const uint8_t* text
    Py_ssize_t columns, line_end, size


cdef struct Stretches:
    # Some levels, or parts of one. Each is whole rows, and begins on a byte of the bitmap. Before
    # each stands a line end: that of a row, of the header, or of a blank line.
    const uint8_t* text  # of the first
    const uint8_t* model
    Cell first_cell
    Py_ssize_t count
    Py_ssize_t length  # of each, in bytes
    Py_ssize_t text_stride, cell_stride  # from each to the next
    Py_ssize_t line_end


cdef struct Loader:
    # A zeroed one is ready for use.
    Ends ends  # of the last dungeon
    Block packed  # for load_column()
    Model[MODELS] models  # by columns % MODELS: making one takes as long as a small dungeon


cdef inline void release_loader(Loader* loader) noexcept nogil:
    cdef int i
    release(&loader.ends.starts.block)
    release(&loader.ends.exits.block)
    release(&loader.packed)
    for i in range(MODELS):
        release(&loader.models[i].block)


cdef inline bint load_text(
    Loader* loader, Map* map, const Extent* extent, const uint8_t* end, Work* work
) except -1 nogil:
    """Fill the map and `loader.ends`. Everything before `end` may be read."""
    cdef bint is_sound
    loader.ends.starts.count = 0
    loader.ends.exits.count = 0
    loader.ends.letters = 0
    if extent.line_end and extent.shape.row > 1 and extent.shape.column > 1:
        reset_to_rock(map, extent.shape, row_padding=extent.line_end)
        is_sound = load_levels(loader, &map.grid, extent, end, work)
        drop_if_large(&loader.models[extent.shape.column % MODELS])
    elif extent.line_end and extent.shape.column == 1:
        reset_to_rock(map, extent.shape, row_padding=1)
        is_sound = load_column(&map.grid, &loader.ends, extent, &loader.packed, work)
    else:
        reset_to_rock(map, extent.shape, row_padding=1)
        is_sound = load_rows(&map.grid, &loader.ends, extent, end, work)
    return is_sound and loader.ends.starts.count == 1


cdef inline const uint8_t* model_for(
    Loader* loader, const Extent* extent, Py_ssize_t size
) except NULL nogil:
    """The text of at least `size` bytes of solid rock, in rows like the dungeon's."""
    cdef Model* model = &loader.models[<size_t>extent.shape.column % MODELS]
    if unlikely(
        model.columns != extent.shape.column or model.line_end != extent.line_end
        or model.size < size
    ):
        make_model(model, extent.shape.column, extent.line_end, size)
    return model.text


cdef inline noinline_int make_model(
    Model* model, Py_ssize_t columns, Py_ssize_t line_end, Py_ssize_t size
) except -1 nogil:
    cdef Py_ssize_t row, pitch = columns + line_end
    model.size = 0  # in case the allocation fails
    cdef uint8_t* text = <uint8_t*>reserve_lines(&model.block, size + 64)
    memset(text, c"#", size + 64)
    for row in range(size // pitch):
        text[row * pitch + columns] = c"\r"  # overwritten if lines end in LF alone
        text[row * pitch + pitch - 1] = c"\n"
    model[0] = Model(model.block, text, columns, line_end, size)
    return 0


cdef inline void drop_if_large(Model* model) noexcept nogil:
    if model.block.size > KEPT_MODEL:
        release(&model.block)
        model.size = 0


cdef inline bint load_levels(
    Loader* loader, const Grid* grid, const Extent* extent, const uint8_t* end, Work* work
) except -1 nogil:
    cdef Py_ssize_t level, size = extent.level_size, stride = size + extent.between_levels
    cdef Stretches levels = Stretches(
        text=extent.body, model=NULL, first_cell=0, count=extent.shape.level, length=size,
        text_stride=stride, cell_stride=grid.level_pitch, line_end=extent.line_end,
    )
    if size <= MODEL_BYTES:
        levels.model = model_for(loader, extent, size)
        return load_stretches(&loader.ends, grid, levels, end, work)

    # A large level is cut up. A multiple of eight rows ends on a byte of the bitmap.
    cdef Py_ssize_t most = max(MODEL_BYTES // grid.row_pitch // 8 * 8, 8) * grid.row_pitch
    most = min(most, size)
    cdef Stretches whole = Stretches(
        text=NULL, model=model_for(loader, extent, most), first_cell=0, count=size // most,
        length=most, text_stride=most, cell_stride=most, line_end=extent.line_end,
    )
    cdef Stretches rest = whole
    rest.length = size % most
    rest.count = rest.length > 0
    for level in range(extent.shape.level):
        whole.text = extent.body + level * stride
        whole.first_cell = level * grid.level_pitch
        rest.text = whole.text + whole.count * most
        rest.first_cell = whole.first_cell + whole.count * most
        if not load_stretches(&loader.ends, grid, whole, end, work):
            return False
        if not load_stretches(&loader.ends, grid, rest, end, work):
            return False
    return True


cdef inline bint load_stretches(
    Ends* ends, const Grid* grid, Stretches left, const uint8_t* end, Work* work
) except -1 nogil:
    """Load some stretches: quickly where they hold only rock and dots, and else with care."""
    cdef uint8_t* bitmap = <uint8_t*>grid.open
    count_work(work, left.count * (left.length // 4 + 16))
    while True:
        skip(&left, load_while_ordinary(&left, bitmap, end))
        if left.count == 0:
            return True
        if not is_line_end(left.text - left.line_end, left.line_end):
            return False
        if not load_stretch(ends, bitmap, left.first_cell, left.text, left.model, left.length, end):
            return False
        skip(&left, 1)


cdef inline void skip(Stretches* stretches, Py_ssize_t count) noexcept nogil:
    stretches.text += count * stretches.text_stride
    stretches.first_cell += count * stretches.cell_stride
    stretches.count -= count


cdef inline noinline_int load_while_ordinary(
    const Stretches* given, uint8_t* bitmap, const uint8_t* end
) noexcept nogil:
    """Load stretches up to the first with S, E or a fault, or too near `end`. Returns how many.

    This loop reads nearly all of a text. So it only collects the differences from the model, and
    tests them once for each stretch.
    """
    cdef Stretches own = given[0]
    cdef Py_ssize_t i, part, done, last = (own.length - 1) >> 6
    cdef uint64_t inside = UINT64_MAX >> (-own.length & 63)
    cdef byte_lanes[4] inside_bytes
    cdef byte_lanes differences
    cdef const uint8_t* text = own.text
    cdef uint8_t* out = bitmap + (own.first_cell >> 3)
    for part in range(64 // VECTOR_BYTES):
        inside_bytes[part] = bits_to_bytes(inside >> part * VECTOR_BYTES)
    for done in range(own.count):
        if end - text < 64 * (last + 1) or not is_line_end(text - own.line_end, own.line_end):
            return done
        differences = every_byte(0)
        for i in range(last):
            prefetch_at(text, 64 * i + READ_AHEAD)
            for part in range(64 // VECTOR_BYTES):
                differences |= difference(text + 64 * i, own.model + 64 * i, part)
            (<loose_word*>out)[i] = bytes_equal(text + 64 * i, c".")
        prefetch_at(text, 64 * last + READ_AHEAD)
        for part in range(64 // VECTOR_BYTES):
            differences |= (
                difference(text + 64 * last, own.model + 64 * last, part) & inside_bytes[part]
            )
        (<loose_word*>out)[last] = bytes_equal(text + 64 * last, c".") & inside
        if unlikely(any_bit(<lanes>differences)):
            return done
        text += own.text_stride
        out += own.cell_stride >> 3
    return own.count


cdef inline inlined_int load_stretch(
    Ends* ends, uint8_t* bitmap, Cell first_cell, const uint8_t* text, const uint8_t* model,
    Py_ssize_t length, const uint8_t* end,
) except -1 nogil:
    """Load `length` bytes of whole rows, with any S or E. They begin on a byte of the bitmap."""
    cdef loose_word* out = <loose_word*>(bitmap + (first_cell >> 3))
    cdef Py_ssize_t i, last = (length - 1) >> 6
    cdef uint64_t open, odd
    for i in range(last):
        prefetch_at(text, READ_AHEAD)
        open = bytes_equal(text, c".")
        if unlikely(has_odd_byte(text, model)):
            odd = odd_bytes(text, model)
            if not note_odd_bytes(ends, text, model, odd, first_cell + 64 * i):
                return False
            open |= odd
        out[i] = open
        text += 64
        model += 64

    cdef uint8_t[64] spare
    cdef uint64_t inside = UINT64_MAX >> (-length & 63)
    prefetch_at(text, READ_AHEAD)
    text = readable(text, end, spare)
    odd = odd_bytes(text, model) & inside
    out[last] = bytes_equal(text, c".") & inside | odd
    return likely(odd == 0) or note_odd_bytes(ends, text, model, odd, first_cell + 64 * last)


cdef inline byte_lanes without_dots(const uint8_t* text, Py_ssize_t part) noexcept nogil:
    return replace_bytes((<const byte_lanes*>text)[part], c".", c"#")


cdef inline byte_lanes difference(
    const uint8_t* text, const uint8_t* model, Py_ssize_t part
) noexcept nogil:
    """For one vector of 64 bytes: 0 in each byte that is the model's, or is a dot for its rock."""
    return without_dots(text, part) ^ (<const byte_lanes*>model)[part]


cdef inline uint64_t odd_bytes(const uint8_t* text, const uint8_t* model) noexcept nogil:
    """A bit for each of 64 bytes that differs from the model, other than by a dot for rock."""
    cdef byte_lanes[4] parts
    cdef Py_ssize_t part
    for part in range(64 // VECTOR_BYTES):
        parts[part] = without_dots(text, part)
    return ~bytes_alike(<const uint8_t*>parts, model)


cdef inline bint has_odd_byte(const uint8_t* text, const uint8_t* model) noexcept nogil:
    """Whether any of 64 bytes differs from the model, other than by a dot for rock.

    On narrow vectors this is quicker than to find out which.
    """
    if VECTOR_BYTES == 64:
        return odd_bytes(text, model) != 0
    cdef byte_lanes differences = every_byte(0)
    cdef Py_ssize_t part
    for part in range(64 // VECTOR_BYTES):
        differences |= difference(text, model, part)
    return any_bit(<lanes>differences)


cdef inline noinline_int note_odd_bytes(
    Ends* ends, const uint8_t* text, const uint8_t* model, uint64_t odd, Cell first_cell
) except -1 nogil:
    """List the `odd` bytes as ends. False unless each is a start or an exit in a cell's place."""
    return (odd & ~bytes_equal(model, c"#")) == 0 and note_ends(ends, text, odd, first_cell)
