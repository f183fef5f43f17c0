"""Asks the CPU, before any module that it might not be able to run is loaded."""

cdef extern from "simd/cpu.h":
    bint runs_avx2()
    bint runs_avx512()


cdef tuple usable_vector_sets():
    """The quickest first."""
    names = []
    if runs_avx512():
        names.append("avx512")
    if runs_avx2():
        names.append("avx2")
    names.append("portable")
    return tuple(names)


VECTOR_SETS = usable_vector_sets()
