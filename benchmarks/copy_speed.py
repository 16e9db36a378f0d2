"""Copying a CSV file through a job, beside plain DuckDB: whole processes, taking turns, with no cache."""

import argparse
import sys
import tempfile
from pathlib import Path

from benchmarks.jobs import write_chain
from benchmarks.people import people
from benchmarks.processes import PRODUCT, compile_product, in_turns, measure
from dfarchitect.engine.database import default_megabytes

_PLAIN_DUCKDB = "import duckdb, sys; duckdb.read_csv(sys.argv[1], all_varchar=True).write_csv(sys.argv[2])"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", type=int, nargs="?", default=1_000_000)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--large", type=int, default=10, help="how many times the rows to copy for peak memory, or 0")
    arguments = parser.parse_args()
    source = people(arguments.rows) / "records.csv"
    compile_product()
    with tempfile.TemporaryDirectory() as scratch:
        ours, theirs, large = (Path(scratch, name) for name in ("ours.csv", "theirs.csv", "large.csv"))
        commands = {"dfarchitect": _copy(source, ours), "duckdb": (sys.executable, "-c", _PLAIN_DUCKDB, source, theirs)}
        medians = in_turns(commands, arguments.rounds)
        for name, (wall, cpu, memory) in medians.items():
            print(f"{name:<12} {wall:.2f} s  {cpu:.2f} CPU s  {memory:,.0f} MB")
        wall, cpu, _ = (one / other for one, other in zip(*medians.values(), strict=True))
        print(f"Against DuckDB: {wall:.2f} times its time, {cpu:.2f} times its CPU time.")
        if ours.read_bytes() != source.read_bytes().replace(b"\r\n", b"\n"):
            raise SystemExit("The copy differs from its source.")
        if arguments.large:
            header, rows = source.read_bytes().split(b"\n", 1)
            with large.open("wb") as file:
                file.writelines([header, b"\n", *[rows] * arguments.large])
            wall, _, memory = measure(*_copy(large, ours))
            count = arguments.rows * arguments.large
            print(f"{count:,} rows: {wall:.1f} s, {memory:,.0f} MB. The engine's limit is {default_megabytes():,} MB.")


def _copy(source: Path, target: Path) -> tuple[object, ...]:
    read, write = ("text_input", {"path": str(source)}), ("text_output", {"path": str(target)})
    return *PRODUCT, "run", write_chain(target.with_name(f"{source.stem}.dfjob"), read, write), "--quiet"


if __name__ == "__main__":
    main()
