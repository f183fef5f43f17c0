"""The command on images."""

import io
import json
import struct
import subprocess
import sys
from pathlib import Path

import numpy as np
import oracle
import pytest
from grids import maze
from mazes import cells_of, png_of, values_of
from PIL import ExifTags, Image, ImageOps
from running import run

from dungeon_fast import InputError

MAZE = maze(np.random.default_rng(1), (1, 9, 13))[0][0]
VOLUME = maze(np.random.default_rng(2), (5, 7, 9))[0]
CUT_EXIF = b"Exif\0\0II*\0\x08\0\0\0\x05\0\x0f\x01"


def painted(mask, open, rock, dtype=np.uint8):
    return Image.fromarray(np.array([rock, open], dtype)[mask.astype(int)])


def with_palette(open, rock):
    """The open cells have the lower index, so that only the colours tell which is lighter."""
    image = painted(MAZE, 0, 1)
    image.putpalette([*open, *rock])
    return image


def saved(image, format, **options):
    file = io.BytesIO()
    image.save(file, format, **options)
    return file.getvalue()


def as_pages(format, **options):
    first, *rest = (painted(level, 200, 30) for level in VOLUME)
    return saved(first, format, save_all=True, append_images=rest, **options)


def with_a_clear_16_bit_grey():
    rows = b"".join(b"\0" + row.tobytes() for row in np.where(MAZE, 0, 900).astype(">u2"))
    return png_of(*MAZE.shape[::-1], rows, bits=16, others=[b"tRNS\0\0"])


FORMS = {
    "1-bit": lambda: saved(painted(MAZE, True, False, bool), "PNG"),
    "1-bit PBM": lambda: saved(painted(MAZE, True, False, bool), "PPM"),
    "grey": lambda: saved(painted(MAZE, 255, 30), "BMP"),
    "dim": lambda: saved(painted(MAZE, 11, 10), "PNG"),
    "pale": lambda: saved(painted(MAZE, 255, 254), "PNG"),
    "palette": lambda: saved(with_palette((250, 240, 0), (0, 0, 90)), "GIF"),
    "padded GIF": lambda: saved(painted(MAZE, 255, 0), "GIF") + b"\n",
    "16-bit": lambda: saved(painted(MAZE, 40001, 40000, np.uint16), "PNG"),
    "16-bit TIFF": lambda: saved(painted(MAZE, 513, 258, ">u2"), "TIFF"),
    "floats": lambda: saved(painted(MAZE, 0.2, -0.1, np.float32), "TIFF"),
    "colour": lambda: saved(painted(MAZE, (0, 200, 0), (0, 0, 255)), "PNG"),
    "CMYK": lambda: saved(painted(MAZE, 255, 0).convert("CMYK"), "TIFF"),
    "JPEG": lambda: saved(painted(MAZE, 255, 0), "JPEG", quality=90),
    "WebP": lambda: saved(painted(MAZE, 255, 0), "WEBP", lossless=True),
    "black on nothing": lambda: saved(painted(MAZE, (0, 0, 0, 0), (0, 0, 0, 255)), "PNG"),
    "grey and alpha": lambda: saved(painted(MAZE, (0, 0), (90, 255)), "PNG"),
    "a clear index": lambda: saved(with_palette((0, 0, 0), (9, 9, 9)), "PNG", transparency=0),
    "a clear grey": lambda: saved(painted(MAZE, 0, 90), "PNG", transparency=0),
    "a clear 16-bit": with_a_clear_16_bit_grey,
    "cut EXIF": lambda: saved(painted(MAZE, 255, 0), "JPEG", quality=90, exif=CUT_EXIF),
    "junk for EXIF": lambda: saved(painted(MAZE, 255, 0), "PNG", exif=b"Exif\0\0junk"),
}


@pytest.mark.parametrize("form", FORMS)
def test_the_lighter_cells_are_open(form):
    data = FORMS[form]()
    assert np.array_equal(cells_of(data), MAZE)
    assert np.array_equal(cells_of(data, "dark"), ~MAZE)


@pytest.mark.parametrize("format", ["PNG", "TIFF"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_an_image_is_turned_as_a_viewer_does(format, orientation):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    image = painted(MAZE, 255, 0)
    shown = ImageOps.exif_transpose(Image.open(io.BytesIO(saved(image, "PNG", exif=exif))))
    assert np.array_equal(values_of(saved(image, format, exif=exif)), shown)


VALUES = {
    "PGM up to 100": (b"P5 3 1 100\n\x01\x21\x64", [1, 33, 100]),
    "plain PGM up to 1000": (b"P2 3 1 1000\n1 333 999\n", [1, 333, 999]),
    "16-bit PGM": (b"P5 2 1 65535\n\x01\x02\xff\xfe", [258, 65534]),
    "PBM": (b"P1 2 1\n1 0\n", [1, 0]),
    "1-bit PNG": (png_of(2, 1, b"\0\x80", bits=1), [1, 0]),
    "2-bit PNG": (png_of(3, 1, b"\0\x6c", bits=2), [1, 2, 3]),
    "4-bit PNG": (png_of(2, 1, b"\0\x1e", bits=4), [1, 14]),
    "16-bit PNG with alpha": (png_of(1, 1, b"\0\1\2\3\4", bits=16, colour_type=4), [258]),
    "colour": (png_of(2, 1, b"\0\xff\0\0\0\0\xff", colour_type=2), [76, 29]),
    "half transparent": (png_of(1, 1, b"\0\x10\x80", colour_type=4), [16]),
}


@pytest.mark.parametrize("form", VALUES)
def test_a_value_is_the_number_in_the_file(form):
    data, values = VALUES[form]
    assert values_of(data).tolist() == [values]


def test_with_a_palette_the_value_is_the_brightness():
    data = saved(with_palette((255, 0, 0), (0, 0, 255)), "PNG")
    assert np.array_equal(values_of(data), np.where(MAZE, 76, 29))


@pytest.mark.parametrize("form", [name for name in FORMS if "clear" in name or "no" in name])
def test_what_is_transparent_matches_no_number(form):
    assert np.array_equal(cells_of(FORMS[form](), "0.."), ~MAZE)


def test_the_default_image_of_an_apng_is_no_level():
    levels = [painted(level, 200, 30) for level in VOLUME]
    cover = painted(~VOLUME[0], 200, 30)
    data = saved(cover, "PNG", save_all=True, append_images=levels, default_image=True)
    assert np.array_equal(cells_of(data), VOLUME)


def test_the_midpoint_itself_is_dark():
    data = saved(Image.fromarray(np.uint8([[10, 19, 20, 21, 30]])), "PNG")
    assert cells_of(data).tolist() == [[False, False, False, True, True]]


@pytest.mark.parametrize("format", ["TIFF", "GIF", "PNG"])
def test_pages_are_levels(format):
    assert np.array_equal(cells_of(as_pages(format)), VOLUME)


def test_all_pages_share_one_midpoint():
    first, second = (Image.fromarray(np.uint8([row])) for row in ([0, 50], [200, 250]))
    data = saved(first, "TIFF", save_all=True, append_images=[second])
    assert cells_of(data).tolist() == [[[False, False]], [[True, True]]]


@pytest.mark.parametrize(
    ("format", "options"),
    [("TIFF", {}), ("TIFF", {"compression": "tiff_lzw"}), ("PNG", {}), ("GIF", {})],
)
def test_a_cut_image_never_loses_cells(format, options):
    whole = as_pages(format, **options)
    refused = 0
    for length in range(len(whole)):
        try:
            assert np.array_equal(cells_of(whole[:length]), VOLUME), length
        except InputError:
            refused += 1
    assert refused > len(whole) * 0.9


def test_a_scan_from_the_shell():
    Path("scan.TIF").write_bytes(as_pages("TIFF"))
    rock = [tuple(cell) for cell in np.argwhere(~VOLUME).tolist()]
    ends = ["--start", ",".join(map(str, rock[0])), "--exit", ",".join(map(str, rock[-1]))]
    done = run("scan.TIF", "--open", "dark", *ends, "--connectivity=26", "--true-lengths", "--json")
    world = oracle.World(~VOLUME, connectivity=26, spacing=(1, 1, 1))
    assert json.loads(done.stdout)["minutes"] == pytest.approx(world.field(rock[:1])[rock[-1]])


def jpeg_that_claims(side):
    data = FORMS["JPEG"]()
    return data.replace(struct.pack(">HH", *MAZE.shape), struct.pack(">HH", side, side), 1)


def damaged_tiff():
    data = bytearray(saved(painted(MAZE, 255, 0), "TIFF", compression="tiff_adobe_deflate"))
    data[10:30] = bytes(20)
    return bytes(data)


def gif_with_a_far_frame():
    frame = b"\1\0\1\0\0\2\2\x44\1\0"  # one pixel
    start = b"GIF89a\1\0\1\0\x80\0\0" + bytes(3) + b"\xff" * 3 + b"," + bytes(4) + frame
    return start + b"," + struct.pack("<HH", 22000, 22000) + frame + b";"


def uneven_pages():
    return saved(painted(MAZE, 9, 0), "TIFF", save_all=True, append_images=[painted(MAZE.T, 9, 0)])


FAULTS = {
    "text": (lambda: b"1 1 2\nSE\n", "no image"),
    "cut": (lambda: FORMS["colour"]()[:60], "cut off or damaged"),
    "damaged": (damaged_tiff, "cut off or damaged"),
    "oversized": (lambda: png_of(100_000, 100_000, bytes(9)), "limit of 2^30; crop it"),
    "a huge claim": (lambda: png_of(32768, 32768, bytes(32769)), "too little data"),
    "a lacking row": (lambda: png_of(2, 2, b"\0\0\xff"), "too little data for 2 x 2"),
    "a JPEG's huge claim": (lambda: jpeg_that_claims(32768), "too little data"),
    "uneven pages": (uneven_pages, "page 2 has another size"),
    "one shade": (lambda: saved(painted(MAZE, (255, 0), (255, 255)), "PNG"), "one shade"),
    "infinity": (lambda: saved(painted(MAZE, 1, np.inf, np.float32), "TIFF"), "infinite"),
    "a far frame": (gif_with_a_far_frame, "cut off or damaged"),
    "an end in rock": (lambda: saved(painted(MAZE, 0, 255), "PNG"), "give --open"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_bad_image_is_one_line(fault):
    make, cause = FAULTS[fault]
    Path("maze.png").write_bytes(make())
    done = run("maze.png", "--start", "0,0", "--exit", "8,12")
    (line,) = done.stderr.decode().splitlines()
    assert (done.returncode, done.stdout) == (1, b"")
    assert line.startswith("maze.png: ")
    assert cause in line


@pytest.mark.parametrize(
    ("name", "missing", "extra"),
    [("a.tif", "tifffile", "[images]"), ("a.asc", "rasterio", "[gis]")],
)
def test_a_missing_extra_is_named(name, missing, extra):
    Path(name).write_bytes(FORMS["16-bit TIFF"]())
    program = f"import sys; sys.modules[{missing!r}] = None; import dungeon_fast._cli.main as cli"
    command = [sys.executable, "-c", f"{program}; sys.exit(cli.main())", name]
    done = subprocess.run(command, capture_output=True, text=True)
    (line,) = done.stderr.splitlines()
    assert done.returncode == 1
    assert line.startswith(f"{name}: this needs the module {missing}: install dungeon_fast{extra}")
