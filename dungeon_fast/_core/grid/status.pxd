"""What a search returns where it has no minutes. capi.pxd publishes the first three."""

cdef enum:
    TRAPPED = -1
    NO_MEMORY = -2
    BAD_INPUT = -3
    STOPPED = -4  # by the pulse
    UNDECIDED = -5  # another engine must answer
    LATER = -6  # the shared ring queue will write the answer
