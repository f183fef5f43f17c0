"""GeoTIFFs and ESRI grids. In each, a wall of no data makes the way 6 moves long, not 2."""

import numpy as np
import pytest
import rasterio
from mazes import ENDS, minutes, refusal, save

pytestmark = pytest.mark.filterwarnings("ignore:::rasterio", "ignore:::affine")
IS_WALL = np.array([[0, 1, 0], [0, 1, 0], [0, 0, 0]], bool)


def geotiff(bands, height=1, mask=None, **options):
    bands = np.array(bands, ndmin=3)
    count, rows, columns = bands.shape
    transform = rasterio.Affine(1, 0, 500, 0, -height, 900)
    place = {"crs": "EPSG:32633", "transform": transform, "dtype": bands.dtype}
    with rasterio.open("map.tif", "w", "GTiff", columns, rows, count, **place, **options) as file:
        file.write(bands)
        if mask is not None:
            file.write_mask(mask)
    return "map.tif"


def with_wall(wall, floor=1, dtype=np.float32):
    return np.where(IS_WALL, wall, floor).astype(dtype)


def with_mask(is_internal):
    with rasterio.Env(GDAL_TIFF_INTERNAL_MASK=is_internal):
        return geotiff(with_wall(1, dtype=np.uint8), mask=~IS_WALL)


RASTERS = {
    "nodata": lambda: geotiff(with_wall(9999, dtype=np.int16), nodata=9999),
    "rounded nodata": lambda: geotiff(with_wall(-3.4e38), nodata=-3.4e38),
    "NaN": lambda: geotiff(with_wall(np.nan)),
    "NaN under LERC": lambda: geotiff(with_wall(np.nan), compress="lerc"),
    "nodata in colour": lambda: geotiff([with_wall(255, 1, np.uint8)] * 3, nodata=255),
    "a mask": lambda: with_mask(is_internal=True),
    "a mask beside it": lambda: with_mask(is_internal=False),
}


@pytest.mark.parametrize("flags", [[], ["--costs"], ["--open=0.."]])
@pytest.mark.parametrize("form", RASTERS)
def test_no_data_is_rock(form, flags):
    assert minutes(RASTERS[form](), *ENDS, *flags) == 6


def test_an_empty_tile_of_a_sparse_file_is_rock():
    values = np.ones((32, 48), np.float32)
    values[:16, 16:32] = -9999
    geotiff(values, nodata=-9999, tiled=True, blockxsize=16, blockysize=16, sparse_ok=True)
    assert minutes("map.tif", "--start=0,0", "--exit=0,47", "--costs") == 47 + 2 * 16


def test_the_scale_and_the_offset_apply():
    with rasterio.open(geotiff(np.int16([[1, 2, 3]])), "r+") as file:
        file.scales, file.offsets = [0.5], [10]
    assert minutes("map.tif", *ENDS, "--costs") == 22.5


def test_oblong_cells_need_their_spacing():
    flags = geotiff(with_wall(np.nan), height=10), *ENDS, "--costs"
    assert minutes(*flags) == 6
    assert "--spacing 10,1" in refusal(*flags, "--true-lengths")
    assert minutes(*flags, "--spacing=10,1") == 42


def test_several_bands_are_refused():
    assert "2 bands" in refusal(geotiff([with_wall(0)] * 2), *ENDS)


def test_an_esri_grid():
    header = "ncols 3 / nrows 3 / xllcorner 0 / yllcorner 0 / cellsize 5 / NODATA_value -9999"
    save("map.asc", f"{header} / 1 -9999 1 / 1 -9999 1 / 1 1 0.1")
    assert minutes("map.asc", *ENDS, "--costs") == pytest.approx(5.1, rel=1e-12)
    save("map.asc", f"{header} / 1 -9999 1 / 1 -9999")
    assert "cut off" in refusal("map.asc", *ENDS, "--costs")


def test_nodata_beside_a_plain_tiff():
    band = '<PAMRasterBand band="1"><NoDataValue>9</NoDataValue></PAMRasterBand>'
    save("plain.tif.aux.xml", f"<PAMDataset>{band}</PAMDataset>")
    assert minutes(save("plain.tif", with_wall(9)), *ENDS, "--open=1..") == 6


def test_the_spacing_of_cells_in_degrees_is_offered_in_metres():
    with rasterio.open(geotiff(with_wall(np.nan)), "r+") as file:
        file.crs, file.transform = "EPSG:4326", rasterio.Affine(0.004, 0, 10, 0, -0.001, 60.0015)
    assert "--spacing 111.195,222.39" in refusal("map.tif", *ENDS, "--costs", "--true-lengths")
