"""GridGraph: the class, the checks of its moves and portals, and their tables for a backend."""
