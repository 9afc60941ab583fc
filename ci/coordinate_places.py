"""Writes where PROJ, without grid files, puts some positions of many coordinate systems.

Usage: coordinate_places.py OUT.gz [EPSG | ESRI]

With an authority, all its projected and geographic 2D systems are taken. Without one, the sample
is that of `impl/import/tests/import/places.tsv.gz`. A line holds the code, whether farms commonly use
the system, the spelling, its text, about 100 m in its unit, and `x y longitude latitude` for each
position.
"""

import gzip
import math
import sys
from collections.abc import Iterator

from pyproj import CRS, Transformer
from pyproj.database import query_crs_info
from pyproj.enums import PJType
from pyproj.exceptions import CRSError, ProjError

# National grids, and a system for each unit, axis order, meridian and projection that farms meet.
COMMON = """
2039 2046 2048 2053 2056 2065 2100 2154 2157 2169 2176 2180 2193 2227 2263 2276 2286 2393 2462
2925 2953 2965 3003 3004 3005 3006 3021 3035 3044 3057 3059 3067 3078 3116 3301 3310 3338 3346
3347 3375 3395 3414 3417 3435 3577 3763 3765 3794 3812 3844 3857 3879 3908 3912 3946 4167 4171
4230 4258 4267 4269 4277 4283 4284 4314 4326 4490 4547 4612 4647 4674 4807 5070 5179 5186 5255
5347 5361 5513 5514 5650 5880 6244 6339 6350 6455 6677 6870 7755 7844 7850 7855 8353 9377 20255
20790 21037 21781 22185 22275 22523 23030 23032 23700 24378 25830 25832 25833 26714 26729 26915
26931 27200 27561 27572 27700 28355 28406 28992 29193 29902 29903 31255 31287 31370 31467 31468
31982 31983 32040 32198 32614 32632 32721 32755
""".split()
ONE_IN = 25
SHARES = [(0.5, 0.5), (0.2, 0.3), (0.8, 0.25), (0.3, 0.8), (0.75, 0.7)]


def spellings(code: str, crs: CRS) -> Iterator[tuple[str, str]]:
    yield "code", code
    for version in ("WKT1_ESRI", "WKT1_GDAL", "WKT2_2019"):
        try:
            text = crs.to_wkt(version)
        except CRSError:
            print(f"{code} has no {version}", file=sys.stderr)
            continue
        yield version, text
        if version == "WKT1_ESRI":
            yield "renamed", text.replace(text.split('"')[1], "Custom", 1)


def positions(crs: CRS, text: str) -> Iterator[str]:
    assert crs.area_of_use
    west, south, east, north = crs.area_of_use.bounds
    to_wgs84 = Transformer.from_crs(text, "EPSG:4326", always_xy=True)
    for across, up in SHARES:
        lon = (west + ((east - west) % 360 or 360) * across + 180) % 360 - 180
        x, y = to_wgs84.transform(
            lon, south + (north - south) * up, direction="INVERSE"
        )
        lon, lat = to_wgs84.transform(x, y)
        if math.isfinite(lon + lat):
            yield f"{x:.10g} {y:.10g} {lon:.7f} {lat:.7f}"


def lines(authority: str, number: str) -> Iterator[str]:
    code = f"{authority}:{number}"
    crs = CRS(code)
    side = (100 if crs.is_projected else 100 / 6.4e6) / crs.axis_info[
        0
    ].unit_conversion_factor
    use = "common" if number in COMMON else "rare"
    for spelling, text in spellings(code, crs):
        try:
            found = list(positions(crs, text))
        except ProjError:
            found = []
        if found:
            yield "\t".join([code, use, spelling, text, f"{side:.3g}", *found]) + "\n"
        else:
            print(f"PROJ cannot use {code} as {spelling}", file=sys.stderr)


def main(out: str, authority: str | None = None) -> None:
    kinds = [PJType.PROJECTED_CRS, PJType.GEOGRAPHIC_2D_CRS]
    systems = query_crs_info(authority or "EPSG", kinds)
    numbers = sorted({system.code for system in systems}, key=int)
    if not authority:
        numbers = sorted({*numbers[::ONE_IN], *COMMON}, key=int)
    with gzip.GzipFile(out, "wb", mtime=0) as file:
        for number in numbers:
            file.write("".join(lines(authority or "EPSG", number)).encode())


if __name__ == "__main__":
    main(*sys.argv[1:])
