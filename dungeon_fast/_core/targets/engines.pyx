"""The engines and all that calls them, behind the table of queries/calls.pxd.

setup.py compiles this module once for each instruction set, as `portable`, `avx2` and `avx512`.
"""

from cpython.pycapsule cimport PyCapsule_New

from ..engines.nearest cimport label_nearest
from ..engines.regions cimport label_regions
from ..grid.weights cimport range_of_costs
from ..loaders.mask cimport load_mask, write_mask
from ..queries.answer cimport answer
from ..queries.batches cimport answer_one, find_fields
from ..queries.calls cimport Calls
from ..queries.directions cimport find_directions
from ..queries.facts cimport copy_sampled_map
from ..queries.plan cimport write_plan
from ..queries.reading cimport read_board, read_some
from ..queries.shared_ends cimport answer_batch


cdef Calls calls = Calls(
    write_plan=write_plan, load_mask=load_mask, write_mask=write_mask, copy_map=copy_sampled_map,
    range_of_costs=range_of_costs, answer=answer, answer_one=answer_one, answer_batch=answer_batch,
    find_fields=find_fields, find_directions=find_directions, label_nearest=label_nearest,
    label_regions=label_regions, read_some=read_some, read_board=read_board,
)
CALLS = PyCapsule_New(&calls, "calls", NULL)
