"""The compiled core: one set of Cython sources, built once for each vector set."""
