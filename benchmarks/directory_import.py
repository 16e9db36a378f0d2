"""`dfarchitect directory import` on generated address points and street ranges: time, memory and size."""

import argparse
import random
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.processes import PRODUCT, measure

_ROWS_PER_STREET = 25
_ROWS_PER_ZIP = 5_000


def _lines(kind: str, rows: int) -> Iterator[str]:
    chance = random.Random(1)
    if kind == "points":
        yield "LON,LAT,NUMBER,STREET,UNIT,CITY,DISTRICT,REGION,POSTCODE,ID,HASH\n"
    else:
        yield "street,from_number,to_number,side,zip,city,state,county_fips,from_lat,from_lon,to_lat,to_lon\n"
    for row in range(rows):
        street, number = f"Kiln {row // _ROWS_PER_STREET} St", 1 + row % _ROWS_PER_STREET * 100
        town, code = f"Town {row // _ROWS_PER_ZIP}", 10_000 + row // _ROWS_PER_ZIP
        lat, lon = f"{41 + chance.random():.6f}", f"{-75 + chance.random():.6f}"
        if kind == "points":
            yield f"{lon},{lat},{number},{street},,{town},,NY,{code},,{chance.getrandbits(64):016x}\n"
        else:
            yield f"{street},{number},{number + 98},L,{code},{town},NY,36001,{lat},{lon},{lat},{lon}\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", type=int, nargs="?", default=1_000_000)
    rows = parser.parse_args().rows
    for kind in ("points", "ranges"):
        with tempfile.TemporaryDirectory() as scratch:
            source, directory = Path(scratch, f"{kind}.csv"), Path(scratch, "all.dfdir")
            with source.open("w", encoding="utf-8") as file:
                file.writelines(_lines(kind, rows))
            wall, cpu, memory = measure(*PRODUCT, "directory", "import", source, "-o", directory)
            size = directory.stat().st_size / 1e6
            print(f"{rows:,} {kind}: {wall:.1f} s, {cpu:.1f} CPU s, {memory:,.0f} MB of memory, {size:,.0f} MB on disk")


if __name__ == "__main__":
    main()
