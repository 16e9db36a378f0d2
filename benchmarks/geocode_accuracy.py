"""How close Geocode comes: uv run python -m benchmarks.geocode_accuracy FOLDER [--misses]

FOLDER holds TIGER/Line EDGES files (tl_*_edges.zip) and offices_us.csv, whose offices have coordinates. The shapefile
is read, and distances are measured, by code of this file's own, so that a fault in the product cannot hide itself.
"""

import argparse
import math
import struct
import tempfile
import zipfile
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

import dfarchitect
from benchmarks.csv_files import read_rows, write_rows
from benchmarks.jobs import write_file_job

Row = dict[str, str]
Line = list[tuple[float, float]]
METRES_PER_DEGREE = 111_195
ON_THE_LINE = 1.0


class Made(NamedTuple):
    """An address made from a range."""

    line: str
    zip_code: str
    shape: Line
    share: float
    """How far through its range the number is."""
    ranges: int
    """How many of the street's ranges in that ZIP code hold the number."""


def dbase_rows(content: bytes) -> Iterator[Row]:
    count, start, length = struct.unpack_from("<IHH", content, 4)
    fields = [struct.unpack_from("11s5xB", content, at) for at in range(32, start - 1, 32)]
    layout = "x" + "".join(f"{size}s" for _, size in fields)
    for at in range(start, start + count * length, length):
        cells = zip(fields, struct.unpack_from(layout, content, at), strict=True)
        yield {name.rstrip(b"\0").decode(): cell.decode(errors="replace").strip() for (name, _), cell in cells}


def polylines(content: bytes) -> Iterator[Line]:
    at = 100
    while at < len(content):
        (words,), (parts, points) = (
            struct.unpack_from(">i", content, at + 4),
            struct.unpack_from("<ii", content, at + 44),
        )
        first = at + 52 + 4 * parts
        yield [(y, x) for x, y in struct.iter_unpack("<dd", content[first : first + 16 * points])]
        at += 8 + 2 * words


def made_from(tiger: Path) -> Iterator[Made]:
    """Both ends of each side of each segment, and the number a third of the way between them."""
    with zipfile.ZipFile(tiger) as archive:
        table, shapes = (archive.read(f"{tiger.stem}.{ending}") for ending in ("dbf", "shp"))
    streets: defaultdict[tuple[str, str], list[tuple[int, int, Line]]] = defaultdict(list)
    for row, shape in zip(dbase_rows(table), polylines(shapes), strict=True):
        for side in "LR":
            ends = row[f"{side}FROMADD"], row[f"{side}TOADD"]
            if row["FULLNAME"] and all(map(str.isdigit, ends)):
                streets[row["FULLNAME"], row[f"ZIP{side}"]].append((int(ends[0]), int(ends[1]), shape))
    for (street, zip_code), ranges in streets.items():
        for first, last, shape in ranges:
            for number in sorted({first, first + 2 * int((last - first) / 6), last}):
                share = (number - first) / (last - first) if last != first else 0.5
                holding = sum(min(a, b) <= number <= max(a, b) and number % 2 in (a % 2, b % 2) for a, b, _ in ranges)
                yield Made(f"{number} {street}", zip_code, shape, share, holding)


def offsets(at: tuple[float, float], made: Made) -> tuple[float, float]:
    """Metres from the segment, and from the place on it where the number belongs, on a plane around the point."""
    east = METRES_PER_DEGREE * math.cos(math.radians(at[0]))
    corners = np.array([complex((lon - at[1]) * east, (lat - at[0]) * METRES_PER_DEGREE) for lat, lon in made.shape])
    legs = [(start, end - start) for start, end in pairwise(corners) if start != end]
    nearest = min(abs(start + leg * np.clip((-start / leg).real, 0, 1)) for start, leg in legs)
    reached = np.concatenate([[0], np.cumsum(abs(np.diff(corners)))])
    return float(nearest), float(abs(np.interp(made.share * reached[-1], reached, corners)))


def enriched(rows: Sequence[Row], **settings: Any) -> list[Row]:
    """The rows after Verify Address and Geocode, or after Geocode alone if there is no address."""
    steps = [*(["verify_address"] if "address" in settings else []), "geocode"]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_rows(folder / "in.csv", [rows[0], *(row.values() for row in rows)])
        dfarchitect.run(write_file_job(folder, *((step, settings) for step in steps)))
        return read_rows(folder / "out.csv")


def position(row: Row, prefix: str = "") -> tuple[float, float]:
    return float(row[f"{prefix}latitude"]), float(row[f"{prefix}longitude"])


def measure_streets(tiger: Path, *, misses: bool) -> None:
    made = list(made_from(tiger))
    forms = {
        "street and ZIP columns": ([{"a": m.line, "z": m.zip_code} for m in made], {"postal_code": "z"}),
        "one line": ([{"a": f"{m.line}, {m.zip_code}", "z": "-"} for m in made], {}),
    }
    for form, (rows, columns) in forms.items():
        found = enriched(rows, address="a", directory=str(tiger), **columns)
        placed = [(m, row) for m, row in zip(made, found, strict=True) if row["geocode_precision"] == "street range"]
        away = np.array([offsets(position(row), m) for m, row in placed])
        print(f"{tiger.name}, {form}: {len(made):,} addresses, {sum(m.ranges > 1 for m in made):,} in several ranges")
        print(f"  by match level: {dict(sorted(Counter(row['match_level'] for row in found).items()))}")
        print(f"  by precision: {dict(Counter(row['geocode_precision'] or 'none' for row in found))}")
        for what, metres in zip(("their segment", "their place on it"), away.T, strict=True):
            print(
                f"  within {ON_THE_LINE:g} m of {what}: {(metres <= ON_THE_LINE).sum():,}; at most {metres.max():.2f} m"
            )
        for m, row in zip(made, found, strict=True) if misses else ():
            if row["geocode_precision"] != "street range":
                print(f"    {m.line}, {m.zip_code}, in {m.ranges} ranges: {row['geocode_note']}")
            elif (metres := offsets(position(row), m)[1]) > ON_THE_LINE:
                print(f"    {m.line}, {m.zip_code}: {metres:,.0f} m from its place")


def measure_centroids(offices: Path, *, misses: bool) -> None:
    known = [row for row in read_rows(offices) if abs(float(row["latitude"] or "inf")) <= 90]
    parts = ("city", "state", "zip")
    rows = [{p: row[p] for p in parts} | {f"true_{p}": row[p] for p in ("latitude", "longitude")} for row in known]
    forms = {
        "ZIP alone": {"postal_code": "zip"},
        "city, state and ZIP": {"city": "city", "state": "state", "postal_code": "zip"},
        "city and state": {"city": "city", "state": "state"},
    }
    for form, columns in forms.items():
        errors: defaultdict[str, list[float]] = defaultdict(list)
        found = enriched(rows, **columns)
        print(f"{offices.name}, {form}: {sum(bool(row['latitude']) for row in found):,} of {len(rows):,} located")
        for row in found:
            error = math.inf
            if row["latitude"]:
                (lat, lon), (true_lat, true_lon) = position(row), position(row, "true_")
                degrees = math.hypot(lat - true_lat, (lon - true_lon) * math.cos(math.radians(lat)))
                errors[row["geocode_precision"]].append(error := degrees * METRES_PER_DEGREE / 1000)
            if misses and error > 30:
                print(f"    {error:,.0f} km: {', '.join(filter(None, row.values()))}")
        for precision, km in sorted(errors.items()):
            median, most = np.percentile(km, [50, 95])
            print(
                f"  {precision}: {len(km):,}; median {median:.1f} km, 95% within {most:.1f} km, worst {max(km):,.0f} km"
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--misses", action="store_true", help="list every address that is not placed well")
    arguments = parser.parse_args()
    for tiger in sorted(arguments.folder.resolve().glob("tl_*_edges.zip")):
        measure_streets(tiger, misses=arguments.misses)
    measure_centroids(arguments.folder / "offices_us.csv", misses=arguments.misses)


if __name__ == "__main__":
    main()
