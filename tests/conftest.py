"""Runs tests on every backend that this CPU can run. A missing extension fails the run."""

import os
import platform

import pytest

from dungeon_fast import _backend, _dungeon, _solve, _stack
from dungeon_fast._core.cpu import VECTOR_SETS

# The fallback has no C to check, and is slow under a sanitizer.
BACKENDS = [*VECTOR_SETS, *["python"] * (os.environ.get("DUNGEON_FAST_SANITIZE") != "1")]


def pytest_report_header():
    return f"backends on {platform.machine()}: {', '.join(BACKENDS)}"


def use(name, monkeypatch):
    core = _backend._import(name)
    assert name == core.NAME
    for module in (_dungeon, _solve, _stack):
        monkeypatch.setattr(module, "core", core)
    monkeypatch.setattr(_dungeon, "_COMMON_POOL", [])
    monkeypatch.setenv("DUNGEON_FAST_BACKEND", name)
    return name


@pytest.fixture(params=BACKENDS)
def backend(request, monkeypatch):
    """Puts a backend to use, here and in subprocesses."""
    return use(request.param, monkeypatch)


@pytest.fixture(params=VECTOR_SETS)
def compiled_backend(request, monkeypatch):
    return use(request.param, monkeypatch)


@pytest.fixture(autouse=True)
def away_from_the_checkout(tmp_path, monkeypatch):
    """From the checkout, a subprocess would import the source, not what is under test."""
    monkeypatch.chdir(tmp_path)
