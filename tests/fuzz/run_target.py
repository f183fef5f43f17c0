"""Runs one target under libFuzzer: its name, a corpus folder, and libFuzzer's own flags."""

import importlib
import sys
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["dungeon_fast"], exclude=["dungeon_fast._core"]):
    if sys.argv[1] in ("text", "movingai"):  # the others' coverage comes from the C
        for module in ("_text.grammar.preamble", "_text.grammar.strict", "_text.tidy", "movingai"):
            importlib.import_module(f"dungeon_fast.{module}")
        importlib.import_module("dungeon_fast._text.reader")

target, corpus = importlib.import_module(f"fuzz_{sys.argv[1]}"), Path(sys.argv[2])
corpus.mkdir(parents=True, exist_ok=True)
for number, seed in enumerate(target.seeds()):
    (corpus / f"seed-{number}").write_bytes(seed)
atheris.Setup([sys.argv[0], *sys.argv[2:], f"-max_len={target.LONGEST}"], target.check)
atheris.Fuzz()
