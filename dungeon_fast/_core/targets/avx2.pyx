"""The core for CPUs with AVX2; setup.py sets the compiler's target."""

include "module.pxi"
