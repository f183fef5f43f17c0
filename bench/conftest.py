"""Finds the package to be timed, and the user's own solvers."""

import runpy
import sys
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).resolve().parents[1]

# `python -m pytest` puts the checkout first. If that is not built, it hides the installed package.
if not any(CHECKOUT.glob("dungeon_fast/_core/targets/bindings.*-*")):
    sys.path[:] = [folder for folder in sys.path if Path(folder).resolve() != CHECKOUT]


def pytest_addoption(parser):
    described = "add a row to each group of text for FUNCTION(text: bytes) -> list[int | None]"
    parser.addoption("--solver", action="append", metavar="FILE.py:FUNCTION", help=described)


def pytest_configure(config):
    try:
        import dungeon_fast
    except ImportError as error:
        raise pytest.UsageError(f"{error}; run `pip install .`, or `make bench`") from None
    if dungeon_fast.backends() == ("python",):
        raise pytest.UsageError(
            f"the compiled backends are missing from {dungeon_fast.__path__[0]}; install gcc or"
            " clang, and run `DUNGEON_FAST_REQUIRE_BUILD=1 pip install .`, or `make bench`"
        )
    config.solvers = {name: load_solver(name) for name in config.getoption("solver") or ()}


def load_solver(name):
    path, _, function = name.rpartition(":")
    if not Path(path).is_file():
        raise pytest.UsageError(f"--solver {name}: give FILE.py:FUNCTION, with a file that exists")
    sys.path.append(str(Path(path).resolve().parent))  # for the modules beside it
    solver = runpy.run_path(path, run_name=Path(path).stem).get(function)
    if not callable(solver):
        raise pytest.UsageError(f"--solver {name}: {path} has no function {function!r}")
    return solver


def pytest_report_header():
    return f"dungeon_fast: {sys.modules['dungeon_fast'].__path__[0]}"
