"""The table of calls by which the bindings and capi.pyx reach the engines, and what they pass.

The engines are compiled once for each instruction set, but their callers only once. So no struct
here may depend on the size of a vector. targets/engines.pyx fills in the table.
"""

from libc.stdint cimport int32_t, int64_t, int8_t, uint8_t

from ..grid.bitmap cimport Grid
from ..grid.cells cimport Cells, Indices, Triple
from ..grid.memory cimport Block, List, release
from ..grid.weights cimport CostRange, CostType
from ..grid.work cimport Work
from ..loaders.header cimport Sides
from ..loaders.text cimport Loader, release_loader
from ..model.map cimport Map, release_map
from ..model.query cimport FAILED, FIELD, Outcome, Query, Result, new_query
from ..model.scratch cimport Scratch
from .tables cimport Plan

cdef enum:
    MOST_ANSWERS = 4096  # that a Reader collects before Python takes them


cdef enum Sharing:
    # As in contract.py.
    UNSORTED
    BY_START
    BY_EXIT


cdef struct Batch:
    Plan* plan
    Scratch* scratch
    Map* map  # for a stack, the one that each mask is loaded into
    const uint8_t* masks  # the cells of each map of a stack; else NULL
    const void* costs  # of all its maps, one after the other; or NULL
    Triple shape
    Py_ssize_t count  # of queries; each takes an equal share of the starts and of the exits
    Indices starts, exits
    void* out  # for each item: its minutes, its route's count of cells, or a survey; or NULL
    List* routes  # one after the other; NULL unless they are wanted
    List* own_starts  # of the item in hand
    List* own_exits


cdef struct Labels:
    # What is wanted of each item of a batch, besides its `out`. Any of the arrays may be NULL.
    Query query  # for a FIELD, without its sources. They are the exits if it is backward.
    double fill
    Py_ssize_t axes  # of the user's shape
    char* fields
    int8_t* moves  # the number of each cell's best move, or -1. They need `fields`.
    int8_t* directions  # that move's offset along each of the axes
    uint8_t* on_route


cdef inline Labels new_labels(bint is_backward, double fill, Py_ssize_t axes) noexcept nogil:
    cdef Query query = new_query(FIELD, Cells(NULL, 0), Cells(NULL, 0))
    query.is_backward = is_backward
    return Labels(query, fill, axes, fields=NULL, moves=NULL, directions=NULL, on_route=NULL)


cdef struct Chosen:
    # Cells that replace a dungeon's own starts or exits, if there are any.
    const int32_t* coordinates  # three for each
    Py_ssize_t count


cdef struct TextTask:
    # As Task in contract.py.
    bint wants_routes, keeps_shapes
    Chosen starts, exits
    Py_ssize_t most_levels
    bint is_strict


cdef struct Reader:
    Plan* plan
    Scratch* scratch
    TextTask task
    Map map  # each dungeon in turn
    Loader loader
    Sides sides
    bint takes_tiny_text  # see answer_tiny(); it gives only minutes, with straight moves
    void* tiny_groups  # lockstep's, or NULL until the first tiny dungeon

    const uint8_t* at
    const uint8_t* end
    Py_ssize_t lines  # that lie before `at`

    # The minutes that the last call of read_some() found.
    Py_ssize_t count
    int32_t[MOST_ANSWERS] answers
    Block real_answers  # doubles, in their place if the map has weights
    # These grow over all calls, if the task asks. They may end with a dungeon that then failed.
    List shapes  # three sides for each dungeon
    List lengths  # the cells in each route
    List routes  # the Index of each cell, one route after the other


cdef inline void release_reader(Reader* reader) noexcept nogil:
    release_loader(&reader.loader)
    release_map(&reader.map)
    release(&reader.real_answers)
    release(&reader.shapes.block)
    release(&reader.lengths.block)
    release(&reader.routes.block)


cdef struct Calls:
    int (*write_plan)(Plan*) except -1
    int (*load_mask)(Map*, Triple, const uint8_t*, const uint8_t*, Work*) except -1 nogil
    void (*write_mask)(const Grid*, uint8_t*) noexcept nogil
    int (*copy_map)(Map*, Map*) except -1 nogil
    bint (*build_dissection)(Map*, double, Scratch*) except -1 nogil
    CostRange (*range_of_costs)(const void*, CostType, const uint8_t*, Py_ssize_t) noexcept nogil
    Outcome (*answer)(Plan*, Map*, const Query*, Scratch*, Result*) except FAILED nogil
    int (*answer_one)(const Batch*, Query, Result*) except -1 nogil
    Py_ssize_t (*answer_pairs)(Batch*, Sharing) except -1 nogil
    int (*label_items)(Batch*, const Labels*) except -1 nogil
    int (*find_graph_directions)(const Batch*, Query, Py_ssize_t) except -1 nogil
    int (*label_nearest)(
        const Map*, const int64_t*, const int64_t*, Py_ssize_t, const void*, int32_t*, Scratch*
    ) except -1 nogil
    int (*find_regions)(const Batch*, int32_t*) except -1 nogil
    int (*find_farthest_pairs)(const Batch*) except -1 nogil
    int (*read_some)(Reader*) except -1 nogil
    int (*read_board)(Reader*, Triple*) except -1 nogil


cdef struct Backend:
    # What capi.pyx gets of a Core, or of one of its grids.
    const Calls* calls
    Plan* plan
    Map* map  # if it comes from a grid; else NULL
