"""Which engine finds the minutes from the starts to every cell."""

from ..engines.ring.general cimport breadth_first
from ..engines.ring.shared cimport corridor_field
from ..engines.tiles.flood cimport flood_minutes
from ..engines.tiles.times cimport write_field
from ..grid.field cimport Field
from ..grid.moves cimport has_diagonals
from ..grid.status cimport TRAPPED, UNDECIDED
from .workspace cimport FLOOD, RING, SHARED, WALK, Workspace, has_corridors, may_run


cdef inline int fill_field(Workspace* space, Field field) noexcept nogil:
    """Returns 0 or a status."""
    cdef int status = UNDECIDED  # with no exits, a search ends as TRAPPED
    cdef bint is_straight = not has_diagonals(space.moves)
    space.ends.exits.count = 0
    if is_straight and may_run(space, SHARED, has_corridors(space)):
        status = corridor_field(
            &space.shared, &space.grid, &space.ends, space.choice.engines & WALK, field, &space.pulse
        )
    if status == UNDECIDED and is_straight and may_run(space, FLOOD, True):
        status = flood_minutes(
            &space.flood, &space.tiling, &space.grid, &space.ends.starts, &space.ends.exits,
            &space.times, field.limit, &space.pulse,
        )
        if status == TRAPPED:
            return write_field(&space.times, &space.tiling, &space.grid, field, &space.pulse)
    if status == UNDECIDED and may_run(space, RING, True):
        status = breadth_first(
            &space.ring, &space.grid, space.moves, &space.ends, field, &space.pulse
        )
    return 0 if status == TRAPPED else status
