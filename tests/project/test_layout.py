"""Imports run one way."""

import re
from collections import Counter

import pytest
from running import ROOT

import dungeon_fast

PACKAGE = ROOT / "dungeon_fast"
SOURCES = [
    path.relative_to(PACKAGE)
    for path in sorted(PACKAGE.rglob("*"))
    if path.suffix in (".py", ".pyx", ".pxd", ".pxi", ".h")
]
IMPORT = re.compile(r"^\s*from (\.+)([\w.]*) c?import \(?\s*(\w+)", re.M)
# A folder may import from those of a lower rank, and from itself.
RANKS = {"_core": 0, "_text": 1, "_draw": 2, "_grids": 3, "_cli": 4}
CORE_RANKS = {
    "simd": 0,
    "grid": 1,
    "model": 2,
    "loaders": 3,
    "priority": 3,
    "engines": 4,
    "queries": 5,
    "targets": 6,
    "python": 6,
}


def imports_of(source):
    """The modules of the package that a file imports or cimports."""
    for dots, module, first_name in IMPORT.findall((PACKAGE / source).read_text("utf-8")):
        parts = (*source.parts[: -len(dots)], *filter(None, module.split(".")))
        is_folder = PACKAGE.joinpath(*parts).is_dir()
        yield (*parts, first_name) if is_folder else parts


EDGES = [(s.with_suffix("").parts, target) for s in SOURCES for target in imports_of(s)]


@pytest.mark.parametrize(("depth", "ranks"), [(0, RANKS), (1, CORE_RANKS)], ids=["package", "core"])
def test_imports_run_one_way(depth, ranks):
    crossing = [
        (source, target)
        for source, target in EDGES
        if min(len(source), len(target)) > depth + 1
        and source[depth] != target[depth]
        and {source[depth], target[depth]} <= ranks.keys()
    ]
    assert len(crossing) > 20
    upwards = {a for a, b in crossing if ranks[a[depth]] <= ranks[b[depth]]}
    assert upwards == set()


def test_engines_do_not_import_one_another():
    within = [(a, b) for a, b in EDGES if a[:2] == b[:2] == ("_core", "engines")]
    assert within
    assert [(a, b) for a, b in within if a[2] != b[2]] == []


def test_no_modules_import_each_other_in_a_circle():
    edges = set(EDGES)
    while leaves := {target for _, target in edges} - {source for source, _ in edges}:
        edges = {edge for edge in edges if edge[1] not in leaves}
    assert edges == set()


def test_no_two_pxd_files_have_one_name():
    """Cython would silently leave out the functions of one of them."""
    assert max(Counter(path.name for path in SOURCES if path.suffix == ".pxd").values()) == 1


def test_the_command_is_built_on_public_names():
    """Besides those, it has only the text layer and the pictures."""
    allowed = {"_cli", "_text", "_draw", "movingai", *dungeon_fast.__all__}
    assert {target[0] for source, target in EDGES if source[0] == "_cli"} <= allowed


def test_nothing_warns():
    """Doubtful input is read rightly, or refused."""
    texts = [(PACKAGE / source).read_text("utf-8") for source in SOURCES]
    assert not any(re.search(r"\bwarn\(|warning:", text) for text in texts)
