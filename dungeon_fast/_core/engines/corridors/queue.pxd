"""One ring queue for the breadth-first searches of up to 16 mazes at once.

The front of a maze is a few cells, and each must wait for its load. With several mazes in one
queue, the CPU overlaps those waits. Each maze has a slot for its *links*: a char for each Cell that
says which of the six ways of list_straight_steps() are open. An entry of the queue is

    (the link's place among all slots) << 10 | slot << 6 | the ways that it may go on by

A step does not branch on each way: it clears the link, and stores a vector with an entry for
each that is open. A cell may thus be queued twice, but its second entry finds the link cleared.

The ring wraps by moving its entries back to its first place, after every LAP of steps.
"""

from libc.stdint cimport int32_t, uint8_t, uint32_t
from libc.string cimport memcmp, memcpy, memset

from ...grid.bitmap cimport Grid, guard_words, index_of, word_count, write_chars
from ...grid.cells cimport Cells
from ...grid.memory cimport Block, reserve
from ...grid.moves cimport list_straight_steps
from ...grid.work cimport Prefetch, prefetch_line
from ...model.query cimport WholeField
from ...simd.simd cimport VECTOR_BYTES, byte_lanes, every_byte, four_lanes, inlined_int, unlikely
from ...simd.system cimport invariant

cdef enum:
    # The bits of a link.
    WAYS = 0b111111
    UNVISITED = 1 << 6
    EXIT = 1 << 7

    SLOTS = 16
    SLOT_SHIFT = 6
    SLOT_BITS = (SLOTS - 1) << SLOT_SHIFT
    LINK_SHIFT = 10
    MOST_LINKS = 1 << (32 - LINK_SHIFT)
    # Steps between two wraps. More notice a dead front later, and fewer copy the fronts more often.
    LAP = 1024
    LINK_CYCLES = 5


cdef inline int ways_but_back(int way) noexcept nogil:
    """The set of ways by which a search may go on after a move along `way`: all but back."""
    return WAYS & ~(1 << (5 - way))


cdef inline Py_ssize_t links_size(const Grid* grid) noexcept nogil:
    return 64 * (word_count(grid) + 3 * guard_words(grid))


cdef inline void write_links(const Grid* grid, uint8_t* links) noexcept nogil:
    """Write each open cell's link into `links`, which needs links_size() bytes.

    It first writes plain chars a little further on. Each link then overwrites a char that lies
    more than a step behind, and so is no longer needed. The links of rock mean nothing.
    """
    cdef Py_ssize_t guard = guard_words(grid)
    cdef uint8_t* chars = links + 2 * 64 * guard
    cdef Py_ssize_t[6] steps
    cdef Py_ssize_t i, way
    cdef uint8_t possible = 0
    list_straight_steps(grid, steps)
    for way in range(6):
        if steps[way] != 0:
            possible |= 1 << way
    write_chars(grid, chars, -guard, word_count(grid) + guard, possible)
    cdef byte_lanes link
    for i in range(64 * word_count(grid) // VECTOR_BYTES):
        link = every_byte(UNVISITED)
        for way in range(6):
            link |= (<const byte_lanes*>(chars + steps[way]))[0] & <uint8_t>(1 << way)
        (<byte_lanes*>links)[i] = link
        chars += VECTOR_BYTES


cdef struct Successors:
    # For one slot and one set of open ways. It is stored as two vectors.
    uint32_t[7] offsets  # what each of those ways adds to an entry whose own ways are cleared
    uint32_t count


cdef struct MazeQueue:
    Successors[SLOTS << SLOT_SHIFT] successors  # by the low bits of an entry
    Py_ssize_t[SLOTS][6] steps  # that each slot's successors were made for
    bint has_one_shape  # so the first slot's successors serve all, which spares the cache
    uint8_t* links  # of all slots
    uint32_t* ring
    uint32_t* head
    uint32_t* tail
    Py_ssize_t minutes  # of the entries at the head


cdef inline int slot_of(uint32_t entry) noexcept nogil:
    return (entry & SLOT_BITS) >> SLOT_SHIFT


cdef inline int clear_ring(
    MazeQueue* queue, Block* block, Py_ssize_t links, Py_ssize_t sources
) except -1 nogil:
    """Make an empty ring that is large enough for so many links and sources.

    Between two wraps, each link adds six entries at most. Few of the pages are ever touched.
    """
    reserve(block, sizeof(uint32_t) * (6 * links + sources) + sizeof(Successors))
    queue.ring = queue.head = queue.tail = <uint32_t*>block.memory
    queue.has_one_shape = True
    return 0


cdef inline void set_steps(MazeQueue* queue, int slot, const Py_ssize_t* steps) noexcept nogil:
    """Say what each of the six ways adds to the place of a link in that slot."""
    if queue.head < queue.tail and memcmp(steps, queue.steps[0], sizeof(queue.steps[0])) != 0:
        queue.has_one_shape = False
    if memcmp(steps, queue.steps[slot], sizeof(queue.steps[slot])) == 0:
        return
    memcpy(queue.steps[slot], steps, sizeof(queue.steps[slot]))
    cdef Successors* table = &queue.successors[slot << SLOT_SHIFT]
    cdef Successors* more
    cdef int way, earlier_ways
    memset(table, 0, sizeof(Successors))
    for way in range(6):  # each set of ways is a set of earlier ones, and one more
        memcpy(table + (1 << way), table, sizeof(Successors) << way)
        for earlier_ways in range(1 << way):
            more = &table[earlier_ways | 1 << way]
            more.offsets[more.count] = <uint32_t>steps[way] << LINK_SHIFT | ways_but_back(way)
            more.count += 1


cdef inline void push_sources(
    MazeQueue* queue, int slot, const uint8_t* links, Cells sources
) noexcept nogil:
    cdef Py_ssize_t i, place
    for i in range(sources.count):
        place = links - queue.links + sources.items[i]
        invariant(place < MOST_LINKS, "an entry has room for the place of its link")
        queue.tail[i] = place << LINK_SHIFT | slot << SLOT_SHIFT | WAYS
    queue.tail += sources.count


cdef inline inlined_int advance_mazes(
    MazeQueue* queue, const Grid* grid, const WholeField* field, Prefetch* next_text
) noexcept nogil:
    """Run for about a LAP of steps, in whole minutes. Returns the slots that have reached an exit.

    With a `field`, there is only one maze, in slot 0, and its minutes are written there.
    """
    cdef uint8_t* links = queue.links
    cdef const Successors* table = queue.successors
    cdef uint32_t table_bits = 0 if queue.has_one_shape else SLOT_BITS
    cdef uint32_t* head = queue.head
    cdef uint32_t* tail = queue.tail
    cdef Py_ssize_t lap = LAP + 16 * (tail - head)  # long enough to pay for the wrap
    cdef const uint32_t* front_end
    cdef const Successors* successors
    cdef int32_t* noted
    cdef int32_t nowhere
    cdef uint32_t entry, link, arrived = 0
    cdef Py_ssize_t minutes = queue.minutes
    cdef Prefetch prefetch = next_text[0]
    while head < tail and head - queue.ring < lap and not arrived:
        if field != NULL and minutes > field.limit:
            break
        front_end = tail
        while head < front_end:
            entry = head[0]
            head += 1
            link = links[entry >> LINK_SHIFT]
            links[entry >> LINK_SHIFT] = 0
            if field != NULL:
                noted = field.minutes + index_of(grid, entry >> LINK_SHIFT).value
                # Only a second entry finds a link of 0, without even the bit UNVISITED.
                (noted if link else &nowhere)[0] = minutes
            elif unlikely(link & EXIT):
                arrived |= 1 << slot_of(entry)
            successors = &table[entry & (link & WAYS | table_bits)]
            entry &= ~<uint32_t>WAYS
            (<four_lanes*>tail)[0] = (<const four_lanes*>successors)[0] + entry
            if unlikely(successors.count > 4):
                (<four_lanes*>tail)[1] = (<const four_lanes*>successors)[1] + entry
            tail += successors.count
        minutes += 1
        prefetch_line(&prefetch)
        prefetch_line(&prefetch)
    queue.head = head
    queue.tail = tail
    queue.minutes = minutes
    next_text[0] = prefetch
    return arrived


cdef inline Py_ssize_t cycles_since_wrap(const MazeQueue* queue) noexcept nogil:
    return LINK_CYCLES * (queue.head - queue.ring)


cdef inline uint32_t wrap_queue(MazeQueue* queue, uint32_t dropped) noexcept nogil:
    """Move the entries to the start of the ring, but for those of the `dropped` slots.

    Returns the slots that still have entries.
    """
    cdef uint32_t* kept = queue.ring
    cdef uint32_t slot_bit, alive = 0
    cdef Py_ssize_t i
    for i in range(queue.tail - queue.head):
        kept[0] = queue.head[i]
        slot_bit = 1 << slot_of(kept[0]) & ~dropped
        alive |= slot_bit
        kept += slot_bit != 0  # a branch would be a coin toss
    queue.head = queue.ring
    queue.tail = kept
    return alive
