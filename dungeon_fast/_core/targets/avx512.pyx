"""The core for CPUs with AVX512; setup.py sets the compiler's target."""

include "module.pxi"
