"""The fallback: the core in pure Python."""
