"""Asks the CPU, before any module that it might not be able to run is loaded."""

cdef extern from "simd/cpu.h":
    bint runs_avx2()
    bint runs_avx512()

VECTOR_SETS = ("avx512",) * runs_avx512() + ("avx2",) * runs_avx2() + ("portable",)
