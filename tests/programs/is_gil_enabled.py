"""Prints whether importing the compiled modules has switched the GIL on."""

import sys

import dungeon_fast.capi  # noqa: F401

print(sys._is_gil_enabled())
