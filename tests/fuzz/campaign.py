"""Builds the core with clang's coverage and AddressSanitizer, and fuzzes each target.

An input that fails is saved in build/fuzz/. Turn it into a test.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import atheris
import planted

ROOT = Path(__file__).resolve().parents[2]
# Two run at a time, each for its share of the time.
SHARES = {
    "engines": 1,
    "graphs": 0.3,
    "text": 0.2,
    "loader": 0.15,
    "movingai": 0.1,
    "readers": 0.25,
}
TARGET_OF_BUG = {"loader": "loader"} | dict.fromkeys(planted.GRAPH_BUGS, "graphs")
PATIENCE = 600  # seconds for a planted bug


class Outcome(NamedTuple):
    inputs: int
    report: str  # empty unless an input failed
    answers: dict[str, int]  # by engine, if the target counts them


def build(work, with_bugs):
    shutil.rmtree(work / "source", ignore_errors=True)
    ignored = shutil.ignore_patterns("*.so")
    shutil.copytree(ROOT / "dungeon_fast", work / "source/dungeon_fast", ignore=ignored)
    for name in ("setup.py", "pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, work / "source")
    if with_bugs:
        planted.plant(work / "source/dungeon_fast/_core")
    flags = "-w -gline-tables-only -DDUNGEON_FAST_SANITIZE -fsanitize=address"
    flags += " -fsanitize-coverage=inline-8bit-counters,pc-table"
    tools = {"CC": "clang", "LDSHARED": "clang -shared", "CFLAGS": flags}
    command = [sys.executable, "setup.py", "--quiet", "build_ext", "--inplace"]
    subprocess.run(command, cwd=work / "source", env=os.environ | tools, check=True)


@contextmanager
def sanitizer_library():
    """A link to it in a temporary folder, since a path in LD_PRELOAD cannot hold a space."""
    with tempfile.TemporaryDirectory() as folder:
        link = Path(folder, "asan_with_fuzzer.so")
        link.symlink_to(Path(atheris.path(), link.name).resolve())
        yield str(link)


def fuzz(work, target, corpus, seconds, **variables):
    variables |= {
        "PYTHONPATH": f"{work / 'source'}:{ROOT / 'tests/support'}",
        "ASAN_OPTIONS": "detect_leaks=0:malloc_context_size=0:quarantine_size_mb=16",
    }
    command = [sys.executable, ROOT / "tests/fuzz/run_target.py", target, work / corpus]
    command += [f"-max_total_time={round(seconds)}", f"-artifact_prefix={work}/{target}-"]
    command += ["-print_final_stats=1", "-timeout=30", "-rss_limit_mb=4096", "-len_control=0"]
    command += ["-entropic=0"]  # its bookkeeping takes longer than most inputs
    output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "errors": "replace"}
    with sanitizer_library() as library:
        variables["LD_PRELOAD"] = library
        done = subprocess.run(command, env=os.environ | variables, **output)
    # After a failed input, the process may end before its final figures. Each "#" line counts too.
    counts = re.findall(r"^(?:#|stat::number_of_executed_units: )(\d+)", done.stdout, re.M)
    if not counts:  # it never began
        sys.exit(done.stdout)
    report = done.stdout[-6000:] if done.returncode != 0 else ""
    tallies = re.findall(r"answers: (\{.*\})", done.stdout)
    answers = json.loads(tallies[-1]) if tallies else {}
    return Outcome(int(counts[-1]), report, answers)


def search(work, seconds):
    def run(target):
        outcome = fuzz(work, target, f"corpus/{target}", SHARES[target] * seconds)
        print(f"{target:12}{outcome.inputs:12,} inputs\n{outcome.report}", end="", flush=True)
        return outcome

    with ThreadPoolExecutor(2) as pool:
        outcomes = dict(zip(SHARES, pool.map(run, SHARES), strict=True))
    inputs = sum(outcome.inputs for outcome in outcomes.values())
    findings = sum(1 for outcome in outcomes.values() if outcome.report)
    print(f"{inputs:24,} inputs, and {findings} findings\n")

    answers = outcomes["engines"].answers
    for engine, count in answers.items():
        print(f"{engine:12}{count:12,} answers")
    idle = [engine for engine, count in answers.items() if count == 0]
    if idle:
        print("never answered:", ", ".join(idle))
    return bool(findings or idle or not answers)


def find_planted(work):
    """Each from the seeds alone. The seconds include starting up."""

    def run(number, name, seconds=PATIENCE):
        shutil.rmtree(work / f"corpus-{number}", ignore_errors=True)
        target = TARGET_OF_BUG.get(name, "engines")
        began = time.monotonic()
        count, report, _ = fuzz(work, target, f"corpus-{number}", seconds, PLANTED=str(number))
        figures = f"{time.monotonic() - began:6.0f} s{count:10,} inputs"
        print(f"{name:12}{'found' if report else 'not found':10}{figures}", flush=True)
        return bool(report)

    with ThreadPoolExecutor(2) as pool:
        control = pool.submit(run, 0, "no bug", 30)
        found = list(pool.map(run, range(1, len(planted.BUGS) + 1), planted.BUGS))
    return control.result() or not all(found)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=600)
    parser.add_argument("--planted", action="store_true", help="time the search for planted bugs")
    options = parser.parse_args()
    if not shutil.which("clang"):
        sys.exit("this needs clang and its sanitizers: install Debian's clang and libclang-rt-dev")
    work = ROOT / "build" / ("planted" if options.planted else "fuzz")
    build(work, options.planted)
    return find_planted(work) if options.planted else search(work, options.seconds)


if __name__ == "__main__":
    sys.exit(main())
