"""Runs tests on every backend that this CPU can run. A missing extension fails the run."""

import platform

import pytest
from engines import forced
from running import IS_SANITIZED

from dungeon_fast._core import backend as backends
from dungeon_fast._core.targets.cpu import VECTOR_SETS

# The fallback has no C to check, and is slow under a sanitizer.
BACKENDS = [*VECTOR_SETS, *["python"] * (not IS_SANITIZED)]


def pytest_report_header():
    return f"backends on {platform.machine()}: {', '.join(BACKENDS)}"


def use(name, monkeypatch):
    monkeypatch.setattr(backends, "core", backends.module_of(name).Core())
    monkeypatch.setenv("DUNGEON_FAST_BACKEND", name)
    assert backends.core.name == name
    return name


@pytest.fixture(params=BACKENDS)
def backend(request, monkeypatch):
    """Puts a backend to use, here and in subprocesses."""
    return use(request.param, monkeypatch)


@pytest.fixture(params=VECTOR_SETS)
def compiled_backend(request, monkeypatch):
    return use(request.param, monkeypatch)


@pytest.fixture
def forced_engines(request, compiled_backend):
    with forced(request.param):
        yield


@pytest.fixture(autouse=True)
def away_from_the_checkout(tmp_path, monkeypatch):
    """From the checkout, a subprocess would import the source, not what is under test."""
    monkeypatch.chdir(tmp_path)
