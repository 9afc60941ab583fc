"""Writes the binary samples with GDAL 3.6's ogr2ogr, geopandas and pyarrow: `python make.py`.

Each has a field A of 9,900 m² with a hole, a field B in two parts, a pond, and two empty rows.
"""

import json
import os
import subprocess
import tempfile
from decimal import Decimal
from pathlib import Path

import geopandas
import pyarrow
import pyarrow.parquet
import shapely

os.chdir(Path(__file__).parent)
LOCAL = "+proj=aeqd +lon_0=11 +lat_0=50 +datum=WGS84"


def square(x, y, side):
    return shapely.box(x, y, x + side, y + side)


shapes = [
    square(0, 0, 100) - square(10, 10, 10),
    square(200, 0, 60) | square(300, 0, 50),
    shapely.Point(150, 50),
    None,
    shapely.Polygon(),
]
columns = {
    "name": ["Ä", "B", "Pond", "Null", "Empty"],
    "fieldproof": [None, None, "obstacle", None, None],
    "height": [None, None, 2.5, None, None],
}
farm = geopandas.GeoDataFrame(columns, geometry=shapes, crs=LOCAL).to_crs(4326)


def parquet(name, wkb, column, **options):
    """As fiboa has it: with nested columns, and with the system left to its default."""
    heights = [height and Decimal(str(height)) for height in columns["height"]]
    more = {"height": heights, "bbox": [{"xmin": 0.0}] * 5, "crops": [["rye"]] * 5}
    geo = {"version": "1.1.0", "primary_column": "shape", "columns": {"shape": {"encoding": "WKB", **column}}}
    with pyarrow.parquet.ParquetWriter(
        name, (table := pyarrow.table(columns | more | {"shape": wkb})).schema, store_schema=False, **options
    ) as out:
        out.write_table(table, row_group_size=3)
        out.add_key_value_metadata({"geo": json.dumps(geo)})


raised, metres = farm.force_3d(300), farm.to_crs(25832)
metres.to_parquet("snappy.parquet")
parquet("zstd.parquet", raised.to_wkb(flavor="iso"), {}, compression="zstd", data_page_version="2.0")
parquet("gzip.parquet", raised.to_wkb(flavor="extended"), {"crs": None}, compression="gzip")
parquet("brotli.parquet", farm.geometry.to_wkb(byte_order=0), {}, compression="brotli", use_dictionary=False)
deltas = {"name": "DELTA_BYTE_ARRAY", "fieldproof": "DELTA_BYTE_ARRAY", "shape": "DELTA_LENGTH_BYTE_ARRAY"}
parquet("deltas.parquet", farm.geometry.to_wkb(), {}, compression="none", use_dictionary=False, column_encoding=deltas)
parquet("undefined.parquet", metres.geometry.to_wkb(), {"crs": None})
parquet("bomb.parquet", [bytes(300 << 20), None, None, None, None], {}, compression="brotli", write_statistics=False)

with tempfile.TemporaryDirectory() as folder:
    source, package = f"{folder}/farm.geojson", f"{folder}/farm.gpkg"
    farm.to_file(source)

    def ogr(target, *options):
        subprocess.run(["ogr2ogr", target, source, *options], check=True)

    for name in ["indexed.fgb", "stream.fgb", "gpkg.zip"]:
        Path(name).unlink(missing_ok=True)
    ogr("indexed.fgb", "-t_srs", "EPSG:25832", "-dim", "XYZM")
    ogr("stream.fgb", "-lco", "SPATIAL_INDEX=NO")
    ogr(package, "-nln", "fields", "-where", "name <> 'Pond'", "-t_srs", "EPSG:25832", "-dim", "XYZM")
    ogr(package, "-update", "-nln", "obstacles", "-where", "name = 'Pond'", "-select", "name,height")
    ogr(package, "-update", "-nln", "yields", "-nlt", "NONE")
    subprocess.run(["python3", "-m", "zipfile", "-c", "gpkg.zip", package], check=True)
