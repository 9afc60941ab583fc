"""Writes the table of coordinate systems from the EPSG and ESRI data in PROJ's database.

Usage: coordinate_table.py impl/import/src/crs/table.tsv.gz

`table.rs`, beside the table, names the columns.
"""

import gzip
import math
import re
import sqlite3
import sys
import warnings
from collections.abc import Iterator
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pyproj import CRS, Transformer, datadir
from pyproj.aoi import AreaOfInterest
from pyproj.exceptions import CRSError, ProjError
from pyproj.transformer import TransformerGroup

Floats = NDArray[np.float64]
Bounds = tuple[float, float, float, float]

DATABASE = sqlite3.connect(f"{datadir.get_data_dir()}/proj.db")
WGS84 = CRS("EPSG:4326")
# NAD83, ETRS89 and their like drift from WGS84 by less than this, and count as WGS84.
DRIFT_M = 2.5
NOT_PROJECTION = re.compile(
    r" \+(datum|ellps|pm|towgs84|nadgrids|units|to_meter|vunits|type|no_defs|wktext)\b\S*"
)
SHIFTS: dict[str, int] = {}


def radii(crs: CRS) -> tuple[float, float]:
    assert crs.ellipsoid
    return crs.ellipsoid.semi_major_metre, crs.ellipsoid.semi_minor_metre


def meridian(crs: CRS) -> float:
    assert crs.prime_meridian
    radians = float(crs.prime_meridian.unit_conversion_factor)
    return math.degrees(crs.prime_meridian.longitude * radians)


def geocentric(crs: CRS, lon: Floats, lat: Floats) -> Floats:
    a, b = radii(crs)
    scaled = np.c_[
        a * np.cos(lat) * np.cos(lon), a * np.cos(lat) * np.sin(lon), b * np.sin(lat)
    ]
    return np.asarray(
        scaled * [a, a, b] / np.linalg.norm(scaled, axis=1, keepdims=True)
    )


def samples(base: CRS, bounds: Bounds) -> tuple[Floats, Floats, Floats, Floats]:
    """Places across an area, in radians from Greenwich and then as the system writes them."""
    west, south, east, north = bounds
    across = np.linspace(west - 0.5, west + ((east - west) % 360 or 360) + 0.5, 6)
    up = np.linspace(max(south - 0.5, -89), min(north + 0.5, 89), 6)
    lon, lat = (np.radians(grid.ravel()) for grid in np.meshgrid(across, up))
    unit = base.axis_info[0].unit_conversion_factor
    own_lon = (lon - math.radians(meridian(base)) + math.pi) % math.tau - math.pi
    return lon, lat, own_lon / unit, lat / unit


def helmert(base: CRS, operation: Transformer, bounds: Bounds) -> str:
    """One `towgs84` that moves places as an operation does, whatever its steps are."""
    lon, lat, x, y = samples(base, bounds)
    to_lon, to_lat = np.radians(operation.transform(x, y))
    start = geocentric(base, lon, lat)
    step = geocentric(WGS84, to_lon, to_lat) - start
    east = np.c_[-np.sin(to_lon), np.cos(to_lon), 0 * to_lon]
    north = np.cross(
        np.c_[
            east[:, 1] * np.cos(to_lat), -east[:, 0] * np.cos(to_lat), np.sin(to_lat)
        ],
        east,
    )
    along, start, step = np.r_[east, north], np.r_[start, start], np.r_[step, step]
    wanted = (along * step).sum(axis=1)
    if (
        math.dist(radii(base), radii(WGS84)) < 1
        and np.hypot(*wanted.reshape(2, -1)).max() < DRIFT_M
    ):
        return "none"
    turn, scale = (
        np.cross(start, along) * math.radians(1 / 3600),
        (along * start).sum(axis=1) / 1e6,
    )
    for count in (3, 6, 7):
        effects = np.c_[along, turn, scale][:, :count]
        terms = np.linalg.lstsq(effects, wanted, rcond=1e-6)[0].round(4)
        miss_m = abs(effects @ terms - wanted).max()
        if miss_m < 0.005:
            break
    if miss_m > 2:
        print(f"{operation.description} is fitted to {miss_m:.1f} m", file=sys.stderr)
    return ",".join(
        f"{term + 0:.10g}" for term in [*terms, 0][: 3 if count == 3 else 7]
    )


def operations(base: CRS, bounds: Bounds) -> list[Transformer]:
    # The stubs of pyproj have two classes of this name.
    area: Any = AreaOfInterest(*bounds) if base.area_of_use else None
    group = TransformerGroup(base, WGS84, always_xy=True, area_of_interest=area)
    found: list[Transformer] = list(group.transformers)
    if group.unavailable_operations and all(
        "Ballpark" in one.description for one in found
    ):
        # Only when grid files are all that it lacks does PROJ go by way of other datums.
        chooser = Transformer.from_crs(base, WGS84, always_xy=True)
        for x, y in zip(*samples(base, bounds)[2:]):
            chooser.transform(x, y)
            is_single = chooser.name != "unknown"
            used = chooser if is_single else chooser.get_last_used_operation()
            if all(used.description != one.description for one in found):
                found.insert(0, used)
    return found


@cache
def shifts(text: str, bounds: Bounds) -> tuple[str, ...]:
    """The shifts among which PROJ chooses for a system that is used in some area, in its order."""
    base, rows = CRS(text), []
    for one in operations(base, bounds):
        area = one.area_of_use
        box = area.bounds if area else (-180, -90, 180, 90)
        terms = "none" if "Ballpark" in one.description else helmert(base, one, box)
        ground = "sea" if area and "- offshore" in area.name else "land"
        rows.append(
            f"{' '.join(f'{edge:g}' for edge in box)}\t{one.accuracy:g}\t{ground}\t{terms}"
        )
    return tuple(rows) if any(not row.endswith("none") for row in rows) else ()


def bounds_of(crs: CRS) -> Bounds:
    assert crs.area_of_use
    return crs.area_of_use.bounds


@cache
def shifts_without_code(code: str, name: str | None = "Custom") -> tuple[str, ...]:
    """Unless PROJ knows a system by its name, it also tries shifts by way of other datums."""
    crs = CRS(code)
    text = crs.to_2d().to_wkt("WKT1_ESRI")
    own = text.split('"')[1]
    return shifts(text.replace(own, name or own, 1), bounds_of(crs))


def shifts_of(crs: CRS, base: str) -> tuple[str, ...]:
    has_any = shifts_without_code(base) or shifts(base, bounds_of(CRS(base)))
    return shifts(base, bounds_of(crs)) if has_any else ()


def numbered(rows: tuple[str, ...]) -> str:
    return " ".join(str(SHIFTS.setdefault(row, len(SHIFTS))) for row in rows)


def names(table: str, code: str, own: str) -> str:
    query = "select alt_name from alias_name where table_name = ? and auth_name = ? and code = ?"
    query += "" if table == "geodetic_datum" else " and source like 'ESRI%'"
    aliases = [name for (name,) in DATABASE.execute(query, (table, *code.split(":")))]
    plain = (
        re.sub("[^a-z0-9+]", "", name.lower().removeprefix("d_"))
        for name in [own, *aliases]
    )
    return " ".join(dict.fromkeys(name.removesuffix("ensemble") for name in plain))


def rows() -> Iterator[list[str]]:
    bases: dict[str, str] = {}
    earthly = """
        select c.auth_name || ':' || c.code, d.auth_name || ':' || d.code, d.name
        from geodetic_crs c
        join geodetic_datum d on (d.auth_name, d.code) = (c.datum_auth_name, c.datum_code)
        join ellipsoid e on (e.auth_name, e.code) = (d.ellipsoid_auth_name, d.ellipsoid_code)
        where c.auth_name in ('EPSG', 'ESRI') and c.type like 'geographic%'
        and e.celestial_body_code = 'EARTH' order by c.auth_name, c.deprecated, c.type, c.code"""
    for code, datum, name in DATABASE.execute(earthly).fetchall():
        crs = CRS(code)
        # Angles in such units as DDD.MMSS are no numbers to scale.
        if not re.fullmatch("degree|grad", crs.axis_info[0].unit_name, re.IGNORECASE):
            continue
        own, custom = shifts_of(crs, code), shifts_without_code(code)
        if datum not in bases.values():
            shape = " ".join(f"{value:.11g}" for value in [*radii(crs), meridian(crs)])
            yield [
                "datum",
                datum,
                names("geodetic_datum", datum, name),
                shape,
                numbered(custom),
            ]
        bases[code] = datum
        unit = math.degrees(crs.axis_info[0].unit_conversion_factor)
        is_named = own != custom and set(own) == set(shifts_without_code(code, None))
        known_as = names("geodetic_crs", code, crs.name) if is_named else ""
        yield ["system", code, known_as, datum, f"{unit:.12g}", "", numbered(own)]
    projected = """select auth_name || ':' || code, geodetic_crs_auth_name || ':' || geodetic_crs_code
        from projected_crs order by auth_name, deprecated, code"""
    for code, base in DATABASE.execute(projected).fetchall():
        if base not in bases:
            continue
        crs = CRS(code)
        try:
            terms, numbers = (
                NOT_PROJECTION.sub("", crs.to_proj4()),
                numbered(shifts_of(crs, base)),
            )
        except (CRSError, ProjError):
            print(f"PROJ cannot use {code}", file=sys.stderr)
            continue
        if (
            crs.axis_info[0].direction == "south"
            and crs.axis_info[1].direction == "west"
        ):
            terms = terms.replace(" +axis=swu", "") + " +axis=swu"
        if "+proj=nsper" in terms:  # proj4rs misses PROJ by 11 m in a view from space.
            continue
        # A name tells where a system is used, which matters only if its datum has shifts.
        known_as = (
            names("projected_crs", code, crs.name) if shifts_without_code(base) else ""
        )
        unit = crs.axis_info[0].unit_conversion_factor
        yield ["system", code, known_as, bases[base], f"{unit:.12g}", terms, numbers]
    compound = """select auth_name || ':' || code, horiz_crs_auth_name || ':' || horiz_crs_code
        from compound_crs where auth_name = 'EPSG' order by code"""
    yield from (["compound", *codes] for codes in DATABASE.execute(compound))
    vertical = "select code from vertical_crs where auth_name = 'EPSG' order by code"
    for (number,) in DATABASE.execute(vertical).fetchall():
        axis = CRS(f"EPSG:{number}").axis_info[0]
        unit = axis.unit_conversion_factor * (1 if axis.direction == "up" else -1)
        yield ["vertical", str(number), f"{unit:.12g}"]
    yield from (["shift", row] for row in SHIFTS)


if __name__ == "__main__":
    warnings.simplefilter("ignore")  # pyproj warns of each grid file that is missing.
    table = "".join("\t".join(row) + "\n" for row in rows())
    with gzip.GzipFile(sys.argv[1], "wb", mtime=0) as file:
        file.write(table.encode())
