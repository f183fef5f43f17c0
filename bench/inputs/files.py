"""Keeps generated text for the next run, in files that the rival programs can map."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

from . import families, unusual

SCRATCH = Path(__file__).resolve().parents[2] / "build" / "bench"
CLOSING_LINE = b"0 0 0\n"
COUNT = dict.fromkeys(families.FAMILIES, 800) | {"maze": 400, "mixed": 6000, "tiny": 60000}


def scratch(name: str) -> Path:
    SCRATCH.mkdir(parents=True, exist_ok=True)
    return SCRATCH / name


def saved(name: str, make: Callable[[], bytes]) -> Path:
    path = scratch(f"{name}.in")
    if not path.exists():
        scratch("unfinished").write_bytes(make() + CLOSING_LINE)
        scratch("unfinished").rename(path)
    return path


def dungeons_in(path: Path) -> bytes:
    return path.read_bytes().removesuffix(CLOSING_LINE)


def batch(family: str, seed: int, count: int = 0) -> Path:
    count = count or COUNT[family]
    return saved(f"{family}-{count}-{seed}", partial(families.batch, family, count, seed))


def sized(family: str, side: int, seed: int, count: int = 1) -> Path:
    def make() -> bytes:
        rng, draw = np.random.default_rng(seed), families.FAMILIES[family]
        return b"".join(families.as_text(draw(rng, side)) for _ in range(count))

    return saved(f"{family}-{count}-of-{side}-{seed}", make)


def unusual_batch(family: str, seed: int) -> Path:
    return saved(f"{family}-{seed}", partial(unusual.batch, unusual.FAMILIES[family], seed))
