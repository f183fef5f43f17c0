"""Runs the command on a file in this process, and makes files for it."""

import json
import re
import shlex
import struct
import zlib
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from dungeon_fast import InputError
from dungeon_fast._cli.main import _output_for
from dungeon_fast._cli.options import IMAGE, parse_options
from dungeon_fast._cli.readings import read_image, read_maze
from dungeon_fast._cli.streams import Input, Progress, failure_in

ENDS = "--start=0,0", "--exit=0,2"


def minutes(name, *flags):
    options = parse_options([name, "--json", *flags])
    return json.loads("".join(_output_for(name, 1, options, Progress([]))))["minutes"]


def refusal(name, *flags):
    with pytest.raises(InputError) as caught:
        minutes(name, *flags)
    return str(failure_in(name, caught.value))


def offers(name, *flags):
    """The answers that a refusal lists, by their flags. Each is checked by following it."""
    listed = refusal(name, *flags).partition("several ways: ")[2]
    found = {}
    for own, result in re.findall(r"(--.*?) gives (no way out|an end in rock|[\d.]+)", listed):
        if result != "an end in rock":
            found[own] = None if result == "no way out" else float(result)
            assert minutes(name, *flags, *own.split()) == found[own]
    return found


def cure_of(name, *flags):
    """The last flag that a refusal gives."""
    return shlex.split(refusal(name, *flags).rpartition(" give ")[2])


def save(name, content, dtype=np.uint8):
    """Bytes, text with " / " between its lines, or numbers in the form that the suffix says."""
    if isinstance(content, str):
        content = (content.replace(" / ", "\n") + "\n").encode()
    if isinstance(content, bytes):
        Path(name).write_bytes(content)
    elif name.endswith(".npy"):
        np.save(name, content)
    elif name.endswith(".csv"):
        np.savetxt(name, content, "%g", ",")
    else:
        Image.fromarray(np.array(content, dtype)).save(name)
    return name


def values_of(image):
    with Input(save("image.png", image)) as file:
        return np.array(read_image(file).values)


def cells_of(data, open=None, kind=IMAGE):
    options = parse_options([] if open is None else [f"--open={open}"])
    with Input(save("cells", data)) as file:
        return read_maze(kind, file, options).passable


def png_of(width, height, rows, bits=8, colour_type=0, others=()):
    """Each of the rows begins with the byte that names its filter."""
    header = struct.pack(">IIBB3x", width, height, bits, colour_type)
    png = b"\x89PNG\r\n\x1a\n"
    for chunk in (b"IHDR" + header, *others, b"IDAT" + zlib.compress(rows), b"IEND"):
        png += struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
    return png
