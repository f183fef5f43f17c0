"""Builds the core with clang's coverage and AddressSanitizer, and fuzzes each target in turn.

An input that fails is saved in build/fuzz/. Turn it into a test.
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
import time
from pathlib import Path

import atheris
import planted

ROOT = Path(__file__).resolve().parents[2]
SHARES = {"engines": 0.5, "text": 0.35, "movingai": 0.15}  # of the time
PATIENCE = 600  # seconds for a planted bug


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


def fuzz(work, target, corpus, seconds, **variables):
    """The number of inputs, and the report if one failed."""
    variables |= {
        "PYTHONPATH": f"{work / 'source'}:{ROOT / 'tests/support'}",
        "LD_PRELOAD": f"{atheris.path()}/asan_with_fuzzer.so",
        "ASAN_OPTIONS": "detect_leaks=0:malloc_context_size=0:quarantine_size_mb=16",
    }
    command = [sys.executable, ROOT / "tests/fuzz/run_target.py", target, work / corpus]
    command += [f"-max_total_time={round(seconds)}", f"-artifact_prefix={work}/{target}-"]
    command += ["-print_final_stats=1", "-timeout=30", "-rss_limit_mb=4096", "-len_control=0"]
    output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "errors": "replace"}
    done = subprocess.run(command, env=os.environ | variables, **output)
    if not (count := re.search(r"number_of_executed_units: (\d+)", done.stdout)):
        sys.exit(done.stdout)
    return int(count[1]), done.stdout[-6000:] * (done.returncode != 0)


def search(work, seconds):
    total = 0
    for target, share in SHARES.items():
        count, report = fuzz(work, target, f"corpus/{target}", share * seconds)
        print(f"{target:10}{count:12,} inputs\n{report}", end="", flush=True)
        if report:
            return 1
        total += count
    print(f"{total:22,} inputs in {seconds} s, and no finding")
    return 0


def find_planted(work):
    """Each from the seeds alone. The seconds include starting up."""
    if report := fuzz(work, "engines", "corpus", 20, PLANTED="0")[1]:
        sys.exit(f"{report}\nit fails with no bug planted")
    missed = 0
    for number, name in enumerate(planted.BUGS, 1):
        shutil.rmtree(work / "corpus")
        began = time.monotonic()
        count, report = fuzz(work, "engines", "corpus", PATIENCE, PLANTED=str(number))
        verdict, missed = "found" if report else "MISSED", missed + (not report)
        print(
            f"{name:10}{verdict:7}{time.monotonic() - began:6.0f} s{count:10,} inputs", flush=True
        )
    return bool(missed)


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
