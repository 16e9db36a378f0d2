"""Scores Verify Phone on real offices, and times it: python -m benchmarks.phones POSTAL_DATA_FOLDER"""

import argparse
import random
import time
from collections import Counter
from pathlib import Path

import psutil

from benchmarks.csv_files import read_rows
from dfarchitect.postal.phones.verifying import verify_all

USUAL = ("std", "valid", "status", "changes", "type", "fit")
EVERY = (*USUAL, "country", "area_code", "place", "time_zone", "extension", "note", "international", "e164")
TIMED_ROWS = 20_000


def verified(fields: tuple[str, ...], **columns: list[str]) -> list[list[object]]:
    return [list(values) for values in verify_all("US", "national", fields, list(columns), *columns.values())]


def show(title: str, values: list[object]) -> None:
    shares = (f"{value}: {count:,} ({count / len(values):.1%})" for value, count in Counter(values).most_common())
    print(f"{title}: {', '.join(shares)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="the folder with offices_us.csv")
    offices = [row for row in read_rows(parser.parse_args().folder / "offices_us.csv") if row["phone"]]
    phones, zips, states = ([row[name] for row in offices] for name in ("phone", "zip", "state"))
    whole, status, fit = verified(("std", "status", "fit"), phone=phones, postal_code=zips, state=states)
    show("Status", status)
    show("Fit by ZIP and state", fit)
    show("Fit by state", verified(("fit",), phone=phones, state=states)[0])
    chance = random.Random(1)
    show(
        "Fit with another office's ZIP", verified(("fit",), phone=phones, postal_code=chance.sample(zips, len(zips)))[0]
    )
    completed, valid = verified(("std", "valid"), phone=[phone[-8:] for phone in phones], postal_code=zips)
    outcomes = zip(completed, valid, whole, strict=True)
    show("Area code removed", [("right" if got == true else "wrong") if ok else "left" for got, ok, true in outcomes])
    rows = chance.choices(offices, k=TIMED_ROWS)
    distinct = [f"{row['phone'][:8]}{chance.randrange(10_000):04}" for row in rows]
    for title, fields in (("Usual fields", USUAL), ("Every field", EVERY)):
        start = time.process_time()
        verified(fields, phone=distinct, postal_code=[row["zip"] for row in rows])
        speed = TIMED_ROWS / (time.process_time() - start)
        print(f"{title}: {speed:,.0f} rows per CPU second, {psutil.Process().memory_info().rss / 1e6:.0f} MB")


if __name__ == "__main__":
    main()
