"""How the pairs of a batch are ordered, which tells a backend where they can share a search."""

from enum import IntEnum


class Sharing(IntEnum):
    # The compiled core casts these numbers to its own enum, in queries/shared_ends.pxd.
    UNSORTED = 0
    BY_START = 1  # pairs with the same start stand together
    BY_EXIT = 2  # pairs with the same exit stand together
