"""Generated people by the ten million, and a skewed version of them, as records.csv and truth.csv."""

import csv
import tempfile
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import count, islice
from pathlib import Path

import duckdb

from benchmarks.people import COLUMNS, KEPT, Population, people

_PART_ROWS = 1_000_000
_CROWD = {"last_name": "Smith", "city": "Springfield", "state": "IL", "zip": "62704"}


def many_people(rows: int) -> Path:
    """A folder with that many rows, kept between benchmarks. All cores write them, a million at a time."""
    if rows <= _PART_ROWS:
        return people(rows)
    folder = KEPT / f"many-people-{rows}"
    if not (folder / "truth.csv").exists():
        with tempfile.TemporaryDirectory() as scratch:
            starts = range(0, rows, _PART_ROWS)
            files = [f"{scratch}/{start}.csv" for start in starts]
            with ProcessPoolExecutor() as pool:
                list(pool.map(_write_part, files, starts, [rows] * len(files)))
            _write(folder, f"FROM read_csv({files}, all_varchar = true) ORDER BY hash(id)")
    return folder


def skewed_people(rows: int) -> Path:
    """The same people, but a tenth of them have one surname and live in one ZIP code."""
    folder = KEPT / f"skewed-people-{rows}"
    if not (folder / "truth.csv").exists():
        even = many_people(rows)
        # The members of a household have consecutive numbers, so they mostly move together.
        moved = (f"if(entity // 100 % 10 = 0, '{value}', {name}) AS {name}" for name, value in _CROWD.items())
        _write(
            folder,
            f"""SELECT * REPLACE ({", ".join(moved)}) FROM read_csv('{even}/records.csv', all_varchar = true)
                POSITIONAL JOIN (SELECT entity FROM '{even}/truth.csv')""",
        )
    return folder


def _write_part(path: str, start: int, rows: int) -> None:
    population, entities = Population(), count(start)
    population.random.seed(start)

    def endless() -> Iterator[tuple[int, list[str]]]:
        while True:
            yield from population.household(entities)

    with Path(path).open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["id", "entity", *COLUMNS])
        found = enumerate(islice(endless(), min(_PART_ROWS, rows - start)), start + 1)
        writer.writerows([number, entity, *values] for number, (entity, values) in found)


def _write(folder: Path, query: str) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    with duckdb.connect() as database:
        database.execute(f"CREATE TABLE people AS {query}")
        database.sql("SELECT * EXCLUDE entity FROM people").to_csv(str(folder / "records.csv"))
        database.sql("SELECT id, entity FROM people").to_csv(str(folder / "truth.csv"))
