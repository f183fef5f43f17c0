"""The rungs that every pytest-benchmark group compares, and how one is timed."""

from contextlib import nullcontext

from dungeon_fast import backends, use_backend

# From the slowest up. Each group adds its own rivals.
LADDER = ("textbook.py", *reversed(backends()))
SLOW_RUNGS = ("textbook.py", "python")


def on_rung(rung):
    """A context in which dungeon_fast runs on that backend, if the rung is one."""
    if rung in backends():
        return use_backend(rung)
    return nullcontext()


def measure(benchmark, rung, job):
    """Time `job`, and return its answer. A slow rung takes seconds, so it runs only once."""
    if rung in SLOW_RUNGS:
        return benchmark.pedantic(job, rounds=1)
    return benchmark(job)
