"""The manual's examples run as written, and its links and picture are current."""

import doctest
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from running import ROOT, SAMPLE, needs_posix, run

from dungeon_fast import parse_text

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```$", page.read_text("utf-8"), re.M | re.S)


def pages_with(language):
    pages = [page for page in PAGES if blocks(page, language)]
    assert pages
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


@pytest.fixture(autouse=True)
def examples(away_from_the_checkout):
    shutil.copytree(ROOT / "examples", "examples")


@pages_with("pycon")
@pytest.mark.usefixtures("backend")
def test_python_examples(page):
    session = "\n".join(blocks(page, "pycon"))
    if np.dtype(int) == np.int32:  # which NumPy 1 on Windows then leaves out
        session = session.replace(", dtype=int32", "")
    test = doctest.DocTestParser().get_doctest(session, {}, page.name, None, 0)
    failed, attempted = doctest.DocTestRunner(verbose=False).run(test)
    assert attempted and not failed


@needs_posix
@pages_with("console")
def test_shell_examples(page, monkeypatch):
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    monkeypatch.setenv("COLUMNS", "80")
    unchecked, *examples = re.split(r"^\$ ", "".join(blocks(page, "console")), flags=re.M)
    assert unchecked == "", "a console block must begin with a prompt"
    for example in examples:
        command, _, expected = example.partition("\n")
        done = subprocess.run(
            command, shell=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
        )
        assert done.stdout == expected, command


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\(([\w./-]*)#?([\w-]*)\)", page.read_text("utf-8")):
        text = (page.parent / (path or page.name)).read_text("utf-8")
        headings = re.findall(r"^#+ (.*)", text.lower(), re.M)
        anchors = [re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings]
        assert not anchor or anchor in anchors, (path, anchor)


def test_the_readme_shows_what_its_command_draws():
    run("examples/maze.png", "--start", "0,1", "--exit", "20,59", "--svg", "out")
    assert Path("out/1-maze-0001.svg").read_text() == (ROOT / "docs" / "maze.svg").read_text()


def test_the_manual_shows_what_to_svg_draws():
    assert (ROOT / "docs" / "sample.svg").read_text("utf-8") == parse_text(SAMPLE)[0].to_svg()
