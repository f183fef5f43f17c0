"""Runs tests on every backend that this CPU can run. A missing extension fails the run."""

import platform

import pytest
from engines import VECTOR_SETS, under_test
from running import IS_SANITIZED

from dungeon_fast._core import backend as backends

BACKENDS = [*VECTOR_SETS, "bfs"] if VECTOR_SETS else []
if not IS_SANITIZED:  # the fallback has no C to check, and is slow under a sanitizer
    BACKENDS.append("python")

# These test the code around the search, which `bfs` shares with the quickest backend.
WITHOUT_BFS = (
    "tests/api/test_arguments.py",
    "tests/api/test_errors.py",
    "tests/api/test_text.py",
    "tests/cli/",
    "tests/draw/",
    "tests/text/",
)


def pytest_collection_modifyitems(items):
    items[:] = [item for item in items if not is_needless(item)]


def is_needless(item):
    parameters = item.callspec.params if hasattr(item, "callspec") else {}
    return parameters.get("backend") == "bfs" and item.nodeid.startswith(WITHOUT_BFS)


def pytest_report_header():
    return f"backends on {platform.machine()}: {', '.join(BACKENDS)}"


def use(name, monkeypatch):
    monkeypatch.setattr(backends, "core", backends.core_named(name))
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
def forced_core(request, compiled_backend):
    with under_test(request.param) as core:
        yield core


@pytest.fixture(autouse=True)
def pillow_without_a_limit(monkeypatch):
    """The command's reader sets one for the rest of its process."""
    monkeypatch.setattr("PIL.Image.MAX_IMAGE_PIXELS", None)


@pytest.fixture(autouse=True)
def away_from_the_checkout(tmp_path, monkeypatch):
    """From the checkout, a subprocess would import the source, not what is under test."""
    monkeypatch.chdir(tmp_path)
