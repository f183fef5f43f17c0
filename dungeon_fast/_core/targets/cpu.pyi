VECTOR_SETS: tuple[str, ...]  # those that this CPU runs, the quickest first
