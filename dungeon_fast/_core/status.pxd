"""What a core function returns in place of the minutes."""

cdef enum:
    TRAPPED = -1
    NO_MEMORY = -2
    BAD_INPUT = -3
    STOPPED = -4  # the caller's pulse asked for it
    UNDECIDED = -5  # the search goes on, perhaps in another engine
