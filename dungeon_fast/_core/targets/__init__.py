"""The compiled modules: the engines, once for each instruction set, and their bindings."""
