"""Which engine finds the minutes from the starts to every cell."""

from ..engines.ring.general cimport breadth_first
from ..engines.ring.corridors cimport corridor_field
from ..engines.tiles.flood cimport can_flood
from ..engines.tiles.times cimport write_field
from ..grid.field cimport Field
from ..grid.moves cimport has_diagonals
from ..grid.status cimport TRAPPED, UNDECIDED
from .sampling cimport MOSTLY
from .workspace cimport FLOOD, RING, SHARED, WALK, Workspace, corridors_in, may_run, run_flood


cdef inline int fill_field(Workspace* space, Field field) noexcept nogil:
    """Returns 0 or a status."""
    cdef int status = UNDECIDED  # with no exits, a search ends as TRAPPED
    space.ends.exits.count = 0
    if not has_diagonals(space.moves) and may_run(space, SHARED, corridors_in(space) == MOSTLY):
        status = corridor_field(
            &space.shared, &space.grid, &space.ends.starts, space.choice.engines & WALK, field,
            NULL, &space.pulse,
        )
    if status == UNDECIDED and can_flood(&space.grid, space.moves) and may_run(space, FLOOD, True):
        status = run_flood(space, &space.ends.starts, &space.ends.exits, &space.times, field.limit)
        if status == TRAPPED:
            return write_field(&space.times, &space.tiling, &space.grid, field, &space.pulse)
    if status == UNDECIDED and may_run(space, RING, True):
        status = breadth_first(
            &space.ring, &space.grid, space.moves, &space.ends, field, &space.pulse
        )
    return 0 if status == TRAPPED else status
