"""TIFFs as scientific programs write them."""

import io
import re
import struct

import numpy as np
import pytest
import tifffile
from grids import maze
from mazes import cells_of, values_of
from PIL import Image

from dungeon_fast import InputError

VOLUME = maze(np.random.default_rng(2), (5, 7, 9))[0]
MAZE = maze(np.random.default_rng(1), (1, 9, 13))[0][0]
GREYS = np.where(VOLUME, 200, 30).astype(np.uint8)
IN_LEVELS = {"metadata": {"axes": "ZYX"}}


def tiff_of(data, **options):
    file = io.BytesIO()
    tifffile.imwrite(file, data, **options)
    return file.getvalue()


def written_in_turn(*writes, **options):
    file = io.BytesIO()
    with tifffile.TiffWriter(file, **options) as writer:
        for data, own_options in writes:
            writer.write(data, **own_options)
    return file.getvalue()


def planes_out_of_order():
    order = [3, 0, 4, 1, 2]  # the level on each page
    in_order = tiff_of(GREYS, ome=True, **IN_LEVELS)
    description = tifffile.TiffFile(io.BytesIO(in_order)).pages[0].description
    planes = "".join(
        f'<TiffData IFD="{at}" FirstZ="{z}" PlaneCount="1"/>' for at, z in enumerate(order)
    )
    return tiff_of(
        GREYS[order], description=re.sub("<TiffData[^>]*>", planes, description), metadata=None
    )


def linking_to_itself():
    data = bytearray(tiff_of(GREYS[0], metadata=None))
    (tags,) = struct.unpack_from("<H", data, 8)
    struct.pack_into("<I", data, 10 + 12 * tags, 8)
    return bytes(data)


def one_channel_of_two():
    both = tiff_of(np.stack([GREYS, GREYS]), ome=True, metadata={"axes": "CZYX"})
    description = tifffile.TiffFile(io.BytesIO(both)).pages[0].description
    return tiff_of(GREYS, description=description, metadata=None)


@pytest.mark.parametrize("byteorder", "<>")
@pytest.mark.parametrize("compression", [None, "lzw", "zlib", "packbits"])
@pytest.mark.parametrize("dtype", ["i1", "u1", "i2", "u2", "i4", "u4", "i8", "f2", "f4", "f8"])
def test_every_type_of_number(dtype, compression, byteorder):
    values = np.where(VOLUME, 100, 3 if dtype[0] == "u" else -90).astype(dtype)
    for photometric, light in (("minisblack", VOLUME), ("miniswhite", ~VOLUME)):
        data = tiff_of(
            values, compression=compression, byteorder=byteorder, photometric=photometric
        )
        assert np.array_equal(values_of(data), values)
        assert np.array_equal(cells_of(data), light)


STACKS = {
    "ImageJ": lambda: tiff_of(GREYS, imagej=True, **IN_LEVELS),
    "ImageJ with one page of tags": lambda: tiff_of(GREYS, imagej=True, truncate=True, **IN_LEVELS),
    "one page of tags": lambda: tiff_of(GREYS, truncate=True),
    "OME": lambda: tiff_of(GREYS, ome=True, **IN_LEVELS),
    "one channel of two": one_channel_of_two,
    "no metadata": lambda: tiff_of(GREYS, metadata=None),
    "BigTIFF": lambda: tiff_of(GREYS, bigtiff=True),
    "page by page": lambda: written_in_turn(*((level, {}) for level in GREYS)),
    "in two parts": lambda: written_in_turn((GREYS[:2], {}), *((level, {}) for level in GREYS[2:])),
    "tiles in 3D": lambda: tiff_of(GREYS, volumetric=True, tile=(2, 16, 16)),
    "colour": lambda: tiff_of(np.stack([GREYS] * 3, -1)),
    "16-bit colour": lambda: tiff_of(np.stack([GREYS * np.uint16(257)] * 3, -1)),
    "planes of colour": lambda: tiff_of(
        np.stack([GREYS] * 3, 1), photometric="rgb", planarconfig="separate"
    ),
    "tiles": lambda: tiff_of(GREYS, tile=(16, 16)),
    "OME, with its planes out of order": planes_out_of_order,
    "JPEG": lambda: tiff_of(np.stack([GREYS] * 3, -1), compression="jpeg"),
    "4-bit": lambda: tiff_of(GREYS >> 4, bitspersample=4),
    "black on nothing": lambda: tiff_of(
        np.stack([0 * GREYS, np.uint8(255) * ~VOLUME], -1),
        photometric="minisblack",
        extrasamples=["unassalpha"],
    ),
}


@pytest.mark.parametrize("form", STACKS)
def test_a_stack(form):
    if form == "4-bit":
        pytest.importorskip("imagecodecs", "2026.3.6")  # earlier ones cannot write it
    assert np.array_equal(cells_of(STACKS[form]()), VOLUME)


@pytest.mark.parametrize(
    "form", ["ImageJ", "ImageJ with one page of tags", "one page of tags", "OME", "tiles"]
)
def test_a_cut_stack_never_loses_levels(form):
    whole = STACKS[form]()
    refused = 0
    for length in range(0, len(whole), 3):
        try:
            assert np.array_equal(cells_of(whole[:length]), VOLUME), length
        except InputError:
            refused += 3
    assert refused > len(whole) / 2


@pytest.mark.parametrize("compression", ["group4", "tiff_lzw", "packbits"])
def test_one_bit(compression):
    if compression == "group4":
        pytest.importorskip("tifffile", "2026.3.3")  # earlier ones decode no fax
        pytest.importorskip("imagecodecs", "2026.3.3")
    file = io.BytesIO()
    Image.fromarray(MAZE).save(file, "TIFF", compression=compression)
    assert np.array_equal(cells_of(file.getvalue()), MAZE)
    assert np.array_equal(cells_of(file.getvalue(), "1"), MAZE)


def test_with_a_palette_the_value_is_the_index():
    colours = np.zeros((3, 256), np.uint16)
    colours[:, 3] = 65535
    data = tiff_of(np.where(MAZE, 3, 7).astype(np.uint8), colormap=colours)
    assert np.array_equal(cells_of(data), MAZE)
    assert np.array_equal(cells_of(data, "7"), ~MAZE)


def test_overviews_and_masks_are_no_levels():
    pytest.importorskip("rasterio")
    greys = np.full(MAZE.shape, 9, np.uint8)
    data = written_in_turn(
        (greys, {"metadata": None}),
        (MAZE, {"metadata": None, "subfiletype": 4, "photometric": "mask"}),
        (greys[::2, ::2], {"metadata": None, "subfiletype": 1}),
    )
    assert np.array_equal(cells_of(data, "9"), MAZE)


TWO_VOLUMES = np.stack([GREYS, GREYS])
REFUSED = [
    (linking_to_itself, "links back|damaged"),
    (lambda: tiff_of(GREYS[:2], metadata={"axes": "CYX"}), "2 channels"),
    (lambda: tiff_of(TWO_VOLUMES.swapaxes(0, 1), imagej=True), "2 channels.*Split Channels"),
    (lambda: tiff_of(GREYS[:2], imagej=True, metadata={"axes": "CYX"}), "2 channels"),
    (lambda: tiff_of(TWO_VOLUMES, ome=True, metadata={"axes": "CZYX"}), "2 channels"),
    (lambda: tiff_of(TWO_VOLUMES, imagej=True, metadata={"axes": "TZYX"}), "several volumes"),
    (lambda: tiff_of(TWO_VOLUMES), "several volumes"),
    (lambda: written_in_turn((GREYS, IN_LEVELS), (GREYS, IN_LEVELS), ome=True), "several volumes"),
    (lambda: tiff_of(GREYS, photometric="minisblack", planarconfig="separate"), "5 bands"),
    (lambda: tiff_of(np.ones((4, 5, 3), np.float32), photometric="rgb"), "colours of float32"),
    (lambda: tiff_of(np.ones((4, 5), np.complex64)), "real numbers"),
]


@pytest.mark.parametrize(("make", "cause"), REFUSED)
def test_what_is_not_one_volume_is_refused(make, cause):
    with pytest.raises(InputError, match=cause):
        values_of(make())
