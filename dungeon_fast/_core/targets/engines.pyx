"""The engines and all that calls them, behind the table of queries/calls.pxd.

setup.py compiles this module once for each instruction set, as `portable`, `avx2` and `avx512`.
"""

from cpython.pycapsule cimport PyCapsule_New

from ..engines.dissection.fill cimport build_dissection
from ..engines.nearest cimport label_nearest
from ..grid.weights cimport range_of_costs
from ..loaders.mask cimport load_mask, write_mask
from ..queries.answer cimport answer
from ..queries.batches cimport answer_one
from ..queries.calls cimport Calls
from ..queries.directions cimport find_graph_directions
from ..queries.facts cimport copy_sampled_map
from ..queries.labels cimport label_items
from ..queries.plan cimport write_plan
from ..queries.reading cimport read_board, read_some
from ..queries.shared_ends cimport answer_pairs
from ..queries.surveys cimport find_farthest_pairs, find_regions


cdef Calls calls = Calls(
    write_plan=write_plan, load_mask=load_mask, write_mask=write_mask, copy_map=copy_sampled_map,
    range_of_costs=range_of_costs, answer=answer, answer_one=answer_one, answer_pairs=answer_pairs,
    label_items=label_items, find_graph_directions=find_graph_directions,
    label_nearest=label_nearest, find_regions=find_regions, find_farthest_pairs=find_farthest_pairs,
    read_some=read_some, read_board=read_board, build_dissection=build_dissection,
)
CALLS = PyCapsule_New(&calls, "calls", NULL)
