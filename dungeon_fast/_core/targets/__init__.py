"""One module for each CPU, all built from the same bindings."""
