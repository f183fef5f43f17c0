"""The regions of each item of a batch, and its two connected cells that are farthest apart.

The farthest pair takes, as a rule, far fewer fields than one from each cell. A survey keeps the
best pair so far, and a bound `upper` for each cell, with this invariant:

    if d(v, w) > best, then d(v, w) <= upper[v] and d(v, w) <= upper[w].

A cell with upper > best is a *candidate*. Both ends of any better pair are candidates, so the best
pair is exact once none is left. At first, `upper` is the size of the region less one. A field from
a source s then lowers it in two ways, which both keep the invariant:

- d(v, w) <= d(s, v) + d(s, w), and w is a candidate. So upper[v] need be no more than d(s, v) plus
  the minutes from s to the farthest candidate.
- The best pair now takes account of all minutes from s, so upper[s] can be 0.

Sources alternate between the cell with the highest `upper`, which is likely to improve the best
pair, and the most central cell, which lowers the bounds most. The former is always a candidate and
then ceases to be one, so the survey ends. One field serves a source in each region.
"""

from libc.stdint cimport INT32_MAX, INT32_MIN, int32_t, uint8_t
from libc.string cimport memset

from ..engines.regions cimport label_regions
from ..grid.cells cimport Indices, volume_of
from ..grid.memory cimport Block, divide_up, release, reserve_lines
from ..grid.work cimport count_work
from ..model.query cimport TRAPPED
from ..model.scratch cimport Loans, borrow_block
from .batches cimport turn_to
from .calls cimport Batch, Labels, new_labels
from .labels cimport label_items

cdef enum:
    SURVEYED_CELLS = 1 << 13  # of so many grids are surveyed together, so that they fill the lanes
    SURVEY_CYCLES = 10  # for a cell in a turn


cdef struct Bounds:
    # Of a cell's minutes to its farthest cell. `lower` is least for the central ones.
    int32_t index, region, upper, lower


cdef struct Region:
    int32_t size
    int32_t source, score  # by which that was chosen
    int32_t farthest, farthest_candidate  # in minutes from the source
    bint has_candidate


cdef struct Survey:
    Bounds* cells  # of the regions that had a candidate, in the order of their Index
    Py_ssize_t count
    Region* regions  # by their labels
    int32_t* best  # two indices and the minutes between them


cdef inline int find_regions(const Batch* batch, int32_t* counts) except -1 nogil:
    cdef Py_ssize_t item, cells = volume_of(batch.shape)
    cdef Loans lent = batch.scratch.lent
    for item in range(batch.count):
        turn_to(batch, item)
        counts[item] = label_regions(batch.map, <int32_t*>batch.out + item * cells, batch.scratch)
        batch.scratch.lent = lent
    return 0


cdef inline int find_farthest_pairs(const Batch* batch) except -1 nogil:
    """Write two indices and their minutes for each item, or three times -1 if it is all rock."""
    cdef Py_ssize_t cells = volume_of(batch.shape), first = 0
    cdef Py_ssize_t most = min(divide_up(SURVEYED_CELLS, cells), batch.count)
    cdef Block* memory = borrow_block(batch.scratch)
    cdef Block* region_memory = borrow_block(batch.scratch)
    cdef size_t per_cell = sizeof(Bounds) + sizeof(int32_t) + sizeof(uint8_t)  # see survey_part()
    cdef Survey* surveys = <Survey*>reserve_lines(
        memory, most * (sizeof(Survey) + sizeof(int32_t) + cells * per_cell)
    )
    cdef Batch part = batch[0]
    while first < batch.count:
        part.count = min(batch.count - first, most)
        if batch.masks != NULL:
            part.masks = batch.masks + first * cells
        survey_part(part, surveys, region_memory, <int32_t*>batch.out + 3 * first)
        first += part.count
    release(memory)  # it is many times the map, so a grid should not keep it
    release(region_memory)
    return 0


cdef inline int survey_part(
    Batch part, Survey* surveys, Block* region_memory, int32_t* out
) except -1 nogil:
    """The other arrays follow the `surveys`."""
    cdef Py_ssize_t item, turn = 0, total = 0, cells = volume_of(part.shape)
    cdef Bounds* bounds = <Bounds*>(surveys + part.count)
    cdef int32_t* fields = <int32_t*>(bounds + part.count * cells)  # at first, the regions' numbers
    cdef int32_t* counts = fields + part.count * cells
    cdef uint8_t* sources = <uint8_t*>(counts + part.count)
    part.out = fields
    find_regions(&part, counts)
    for item in range(part.count):
        total += counts[item] + 1
    cdef Region* regions = <Region*>reserve_lines(region_memory, sizeof(Region) * total)
    memset(regions, 0, sizeof(Region) * total)
    for item in range(part.count):
        surveys[item] = Survey(bounds + item * cells, 0, regions, out + 3 * item)
        begin_survey(&surveys[item], fields + item * cells, cells)
        regions += counts[item] + 1

    cdef Labels labels = new_labels(is_backward=False, fill=TRAPPED, axes=3)
    labels.fields = <char*>fields
    part.starts = Indices(NULL, sources, part.count * cells)
    part.out = NULL
    while True:
        total = 0
        memset(sources, 0, part.count * cells)
        for item in range(part.count):
            total += choose_sources(&surveys[item], turn % 2 == 1, sources + item * cells)
        if total == 0:
            return 0
        label_items(&part, &labels)
        for item in range(part.count):
            lower_the_bounds(&surveys[item], fields + item * cells)
        count_work(&part.scratch.work, SURVEY_CYCLES * total)
        turn += 1


cdef inline void begin_survey(
    Survey* survey, const int32_t* labels, Py_ssize_t cells
) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(cells):  # it always writes, since a branch would be a coin toss
        survey.cells[survey.count] = Bounds(i, labels[i], upper=0, lower=0)
        survey.count += labels[i] != 0
        survey.regions[labels[i]].size += 1
    survey.best[0] = survey.best[1] = survey.cells[0].index if survey.count else -1
    survey.best[2] = 0 if survey.count else -1
    cdef Region* region
    for i in range(survey.count):
        region = &survey.regions[survey.cells[i].region]
        survey.cells[i].upper = region.size - 1
        region.has_candidate = region.size > 1
        region.score = INT32_MIN


cdef inline Py_ssize_t choose_sources(
    Survey* survey, bint wants_centres, uint8_t* sources
) noexcept nogil:
    """Drop the regions with no candidate, and mark a source in each other. Returns their cells."""
    cdef Py_ssize_t i, count = 0
    cdef Bounds cell
    cdef Region* region
    cdef int32_t score
    for i in range(survey.count):
        cell = survey.cells[count] = survey.cells[i]
        region = &survey.regions[cell.region]
        count += region.has_candidate
        score = -cell.lower if wants_centres else cell.upper
        if region.has_candidate and score > region.score:
            sources[region.source] &= region.score == INT32_MIN  # unmark an earlier choice
            sources[cell.index] = 1
            region.source = cell.index
            region.score = score
            region.farthest = region.farthest_candidate = 0
    survey.count = count
    return count


cdef inline void lower_the_bounds(Survey* survey, const int32_t* field) noexcept nogil:
    cdef int32_t minutes, best = survey.best[2]
    cdef Py_ssize_t i
    cdef Bounds* cell
    cdef Region* region
    for i in range(survey.count):
        cell = &survey.cells[i]
        region = &survey.regions[cell.region]
        minutes = field[cell.index]
        region.farthest = max(region.farthest, minutes)
        region.farthest_candidate = max(region.farthest_candidate, minutes * (cell.upper > best))
        region.has_candidate = False
        if minutes > survey.best[2]:
            survey.best[0] = min(region.source, cell.index)
            survey.best[1] = max(region.source, cell.index)
            survey.best[2] = minutes
    for i in range(survey.count):
        cell = &survey.cells[i]
        region = &survey.regions[cell.region]
        minutes = field[cell.index]
        cell.lower = max(cell.lower, minutes, region.farthest - minutes)
        cell.upper = min(cell.upper, minutes + region.farthest_candidate)
        if minutes == 0:  # a second field from this source would tell nothing new
            cell.lower = INT32_MAX
            cell.upper = 0
        region.has_candidate |= cell.upper > survey.best[2]
        region.score = INT32_MIN
