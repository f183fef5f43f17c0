"""The core for any CPU."""

include "module.pxi"
