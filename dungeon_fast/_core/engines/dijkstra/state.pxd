"""What Dijkstra's search knows of each cell, and the moves as it needs them."""

from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.stdlib cimport llabs

from ...grid.bitmap cimport cell_at, index_of, volume
from ...grid.cells cimport Cell, Index, Triple, index_step
from ...grid.moves cimport COLUMNS, CUBE, LEVELS, ROWS, axes_of, offset_of
from ...grid.weights cimport Shares, Weights
from ...model.map cimport Map
from ...model.neighbours cimport Neighbour, list_neighbours
from ...priority.tentative cimport flipped, infinity_bits
from ...simd.simd cimport noinline_int


cdef enum Kind:
    # The loops are compiled once for each.
    INTO_FIELD  # Dijkstra's search, with its minutes in the user's field
    TO_TARGETS  # the same in memory of its own, up to the nearest target if there is any
    A_STAR  # the same with an estimate, for a few targets
    BOTH_ENDS  # one of two searches that meet


cdef struct Search:
    Weights weights
    Shares shares
    double* minutes  # by Index; see stored()
    uint8_t* arrivals  # by Index, the move that came to each cell; or NULL
    uint32_t* reached  # where the next Index that gets minutes is listed, to be cleared later
    double limit
    const Triple* targets  # if it is aimed
    Py_ssize_t target_count
    Triple origin  # for BOTH_ENDS, as is the estimate between the two
    double between_ends


cdef struct MoveRow:
    # Three moves whose ends lie side by side, and a fourth that only fills the vector.
    Py_ssize_t index_step  # of the first
    double[4] lengths
    uint64_t[4] bits  # of each in a set of moves


cdef struct MoveTable:
    Py_ssize_t[CUBE] steps, index_steps
    double[CUBE] lengths
    Triple[CUBE] offsets
    MoveRow[9] rows  # those that hold a permitted move
    Py_ssize_t row_count
    # Only the moves from an Index between these are sifted. There, every row lies in the array.
    Py_ssize_t first_inner, end_inner


cdef inline void make_table(MoveTable* table, const Map* map) noexcept nogil:
    cdef Triple shape = map.grid.shape
    cdef MoveRow* row
    cdef int first, move
    table.row_count = 0
    for first in range(0, CUBE, 3):
        if (map.moves.permitted >> first) & 0b111 == 0:
            continue
        row = &table.rows[table.row_count]
        table.row_count += 1
        for move in range(first, first + 3):
            table.offsets[move] = offset_of(move)
            table.steps[move] = cell_at(&map.grid, table.offsets[move])
            table.index_steps[move] = index_step(shape, table.offsets[move])
            table.lengths[move] = map.weights.lengths[axes_of(move)]
            row.lengths[move - first] = table.lengths[move]
            row.bits[move - first] = 1 << move
        row.index_step = table.index_steps[first]
        row.lengths[3] = 0
        row.bits[3] = 0
    cdef Triple farthest_move = Triple(min(shape.level - 1, 1), min(shape.row - 1, 1), 1)
    table.first_inner = index_step(shape, farthest_move)
    table.end_inner = volume(&map.grid) - table.first_inner - 1
    if map.seams:  # across which the ends of three moves do not lie side by side
        table.end_inner = 0


cdef inline noinline_int adapt_to_seam(MoveTable* table, const Map* map, Cell cell) noexcept nogil:
    """Give a copy of the table the steps from this cell. Returns the moves that it can make."""
    cdef Neighbour[CUBE] neighbours
    cdef Neighbour near
    cdef Py_ssize_t i, index = index_of(&map.grid, cell).value
    cdef uint32_t ways = 0
    for i in range(list_neighbours(map, cell, neighbours)):
        near = neighbours[i]
        table.steps[near.move] = near.cell - cell
        table.index_steps[near.move] = index_of(&map.grid, near.cell).value - index
        ways |= 1 << near.move
    return ways


cdef inline uint64_t storage_mask(Kind kind) noexcept nogil:
    return 0 if kind == INTO_FIELD else infinity_bits()


cdef inline double stored(double minutes, Kind kind) noexcept nogil:
    """Convert minutes to the form in which they are stored, or back."""
    return flipped(minutes, storage_mask(kind))


cdef inline double minutes_at(const Search* search, Index index, Kind kind) noexcept nogil:
    return stored(search.minutes[index.value], kind)


cdef inline bint is_aimed(Kind kind) noexcept nogil:
    return kind == A_STAR or kind == BOTH_ENDS


cdef inline double key_of(
    const Search* search, double minutes, Triple at, Kind kind
) noexcept nogil:
    """The priority of a cell with these minutes. Only A*'s heuristic needs its position `at`."""
    if not is_aimed(kind):
        return minutes
    cdef double ahead = estimate_ahead(search, at)
    if kind == A_STAR:
        return minutes + ahead
    cdef double behind = estimate(&search.weights, at, search.origin)
    return minutes + (ahead - behind + search.between_ends) / 2


cdef inline double estimate_ahead(const Search* search, Triple at) noexcept nogil:
    """A lower bound on the minutes from a position to the nearest target of an aimed search."""
    cdef double least = estimate(&search.weights, at, search.targets[0])
    cdef Py_ssize_t i
    for i in range(1, search.target_count):
        least = min(least, estimate(&search.weights, at, search.targets[i]))
    return least


cdef inline int set_of_axes(bint columns, bint rows, bint levels) noexcept nogil:
    return COLUMNS * columns | ROWS * rows | LEVELS * levels  # in A*'s inner loop, so no branches


cdef inline double flat_length(
    const Weights* weights, Py_ssize_t rows, Py_ssize_t columns
) noexcept nogil:
    """The length of the shortest way across so many rows and columns."""
    cdef Py_ssize_t diagonals = min(rows, columns)
    return (
        diagonals * weights.lengths[<int>(ROWS | COLUMNS)]
        + (rows - diagonals) * weights.lengths[<int>ROWS]
        + (columns - diagonals) * weights.lengths[<int>COLUMNS]
    )


cdef inline double estimate(const Weights* weights, Triple at, Triple target) noexcept nogil:
    """A*'s heuristic: the minutes to the target over the cheapest ground and with no rock.

    That route goes along three axes while it can, then along two, and then along one.
    """
    cdef const double* lengths = &weights.lengths[0]
    cdef Py_ssize_t levels = llabs(at.level - target.level)
    cdef Py_ssize_t rows = llabs(at.row - target.row)
    cdef Py_ssize_t columns = llabs(at.column - target.column)
    if levels == 0:
        return weights.cheapest * flat_length(weights, rows, columns)
    cdef Py_ssize_t least = min(levels, rows, columns)
    cdef Py_ssize_t most = max(levels, rows, columns)
    cdef Py_ssize_t middle = levels + rows + columns - least - most
    return weights.cheapest * (
        least * lengths[LEVELS | ROWS | COLUMNS]
        + (middle - least) * lengths[set_of_axes(columns > least, rows > least, levels > least)]
        + (most - middle) * lengths[set_of_axes(columns == most, rows == most, levels == most)]
    )
