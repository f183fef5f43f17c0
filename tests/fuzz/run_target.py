"""Runs one target under libFuzzer: its name, a corpus folder, and libFuzzer's own flags."""

import importlib
import json
import sys
import time
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["dungeon_fast"], exclude=["dungeon_fast._core"]):
    if sys.argv[1] in ("text", "movingai"):  # the others' coverage comes from the C
        for module in ("_text.reader", "movingai"):
            importlib.import_module(f"dungeon_fast.{module}")
    if sys.argv[1] == "readers":
        for module in ("readings", "images", "tiffs"):
            importlib.import_module(f"dungeon_fast._cli.{module}")

target, corpus = importlib.import_module(f"fuzz_{sys.argv[1]}"), Path(sys.argv[2])
corpus.mkdir(parents=True, exist_ok=True)
for number, seed in enumerate(target.seeds()):
    (corpus / f"seed-{number}").write_bytes(seed)
last_report = 0.0


def check_and_report(data):
    """libFuzzer ends the process without Python's clean-up, so this reports once a second."""
    global last_report
    target.check(data)
    if time.monotonic() > last_report + 1:
        print("answers:", json.dumps(target.ANSWERS), flush=True)
        last_report = time.monotonic()


check = check_and_report if sys.argv[1] == "engines" else target.check
atheris.Setup([sys.argv[0], *sys.argv[2:], f"-max_len={target.LONGEST}"], check)
atheris.Fuzz()
