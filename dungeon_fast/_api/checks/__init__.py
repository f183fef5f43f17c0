"""Checks what callers pass, and makes of it what the core takes."""
