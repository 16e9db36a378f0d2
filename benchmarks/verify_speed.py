"""Times verifying beside parsing, and against a directory 100 times larger."""

import argparse
import csv
import gc
import tempfile
import time
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

import qkb
from benchmarks.csv_files import read_rows, write_rows
from benchmarks.jobs import write_file_job
from benchmarks.processes import PRODUCT, measure
from dfarchitect.postal import street_keys, street_words
from dfarchitect.postal.directory.importing import import_files
from dfarchitect.postal.directory.opening import release
from dfarchitect.postal.verifying import by_country, numbers, postal_form, street_index, verifier
from dfarchitect.postal.verifying.fields import columns_of
from nodes.enrichment.verify_address import VerifyAddressSettings

TIMES_LARGER = 100
BATCH_ROWS = 8_192
ROUNDS = 5
JOB_ROUNDS = 2
FIELDS = VerifyAddressSettings(address="address").fields
Work = Callable[[], float]


def enlarged(source: Path, target: Path) -> None:
    """The same streets again in invented towns of the same state, each with a ZIP code of its own."""
    rows = read_rows(source)
    with target.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
        for town in range(1, TIMES_LARGER):
            name = f"Fern{chr(97 + town // 26)}{chr(97 + town % 26)}by"
            writer.writerows(row | {"city": name, "zip": f"{300 + town:05}"} for row in rows)


def cpu_seconds(work: Callable[..., object], *columns: list[str] | None) -> float:
    """In batches, with the garbage collector off, as the engine runs them."""
    gc.collect()
    gc.disable()
    started = time.process_time()
    for start in range(0, len(columns[0] or ()), BATCH_ROWS):
        work(*(column and column[start : start + BATCH_ROWS] for column in columns))
    seconds = time.process_time() - started
    gc.enable()
    return seconds


def parsing(lines: list[str]) -> float:
    return cpu_seconds(qkb.load()["address"].parse_columns, lines)


def verifying(directory: Path, *columns: list[str] | None) -> float:
    """With nothing remembered of the directory or of earlier addresses, up to the node's usual columns."""
    release(directory)
    remembered = (verifier.verifier_for, postal_form.postal_form, street_index.written, numbers.read_number)
    for cache in (*remembered, street_keys.street_parts, street_words.word_key):
        cache.cache_clear()
    verify = partial(by_country.verify_all, directory=directory)
    return cpu_seconds(lambda *batch: columns_of(FIELDS, (), False, None, verify(*batch)), *columns)


def job(folder: Path, node_type: str, **settings: str) -> float:
    return measure(*PRODUCT, "run", write_file_job(folder, (node_type, settings)), "--quiet").cpu_seconds


def compare(title: str, rounds: int, works: Mapping[str, Work]) -> None:
    """In turns, so that a busy machine slows all alike. The best round counts."""
    turns = [[work() for work in works.values()] for _ in range(rounds)]
    parse, small, large, *others = best = [min(times) for times in zip(*turns, strict=True)]
    print(f"{title}, CPU seconds: {', '.join(f'{name} {s:.3f}' for name, s in zip(works, best, strict=True))}")
    ratios = ", ".join(f"{seconds / parse:.2f}" for seconds in (small, *others))
    print(f"  verifying / parsing: {ratios} (at most 3); larger / small directory: {large / small:.2f} (at most 1.5)")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="the folder with the Cambridge ranges and addresses")
    data = parser.parse_args().folder
    rows = list(dict.fromkeys(tuple(row.values()) for row in read_rows(data / "addresses_cambridge_ma.csv")))
    streets, cities, states = map(list, zip(*rows, strict=True))
    lines = [", ".join(row) for row in rows]
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        small, large = folder / "small.dfdir", folder / "large.dfdir"
        enlarged(data / "streets_cambridge_ma.csv", folder / "large.csv")
        import_files(small, [data / "streets_cambridge_ma.csv"])
        import_files(large, [folder / "large.csv"])
        write_rows(folder / "in.csv", [("id", "address"), *enumerate(lines)])
        print(f"{len(lines):,} distinct addresses")
        in_process = {
            "parse": partial(parsing, lines),
            "verify": partial(verifying, small, lines),
            "larger directory": partial(verifying, large, lines),
            "verify from three columns": partial(verifying, small, streets, None, cities, states),
        }
        compare("In one process", ROUNDS, in_process)
        jobs = {
            "parse": partial(job, folder, "parse", column="address", definition="address"),
            "verify": partial(job, folder, "verify_address", address="address", directory=small.name),
            "larger directory": partial(job, folder, "verify_address", address="address", directory=large.name),
        }
        compare("As whole jobs", JOB_ROUNDS, jobs)


if __name__ == "__main__":
    main()
