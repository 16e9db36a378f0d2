"""Copying a CSV file through a job, beside plain DuckDB: whole processes, taking turns, with no cache."""

import argparse
import compileall
import statistics
import sys
import tempfile
from pathlib import Path

from benchmarks.people import people
from benchmarks.processes import Usage, measure
from dfarchitect.engine.database import default_megabytes
from dfarchitect.job.file import save
from dfarchitect.job.model import Job, JobNode

_PLAIN_DUCKDB = "import duckdb, sys; duckdb.read_csv(sys.argv[1], all_varchar=True).write_csv(sys.argv[2])"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", type=int, nargs="?", default=1_000_000)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--large", type=int, default=10, help="how many times the rows to copy for peak memory, or 0")
    arguments = parser.parse_args()
    source = people(arguments.rows) / "records.csv"
    for package in ("dfarchitect", "nodes", "qkb"):  # As an install does, and as DuckDB's is.
        compileall.compile_dir(Path(__file__).parents[1] / package, quiet=1)
    with tempfile.TemporaryDirectory() as scratch:
        ours, theirs, large = (Path(scratch, name) for name in ("ours.csv", "theirs.csv", "large.csv"))
        commands = {"dfarchitect": _copy(source, ours), "duckdb": (sys.executable, "-c", _PLAIN_DUCKDB, source, theirs)}
        runs = [[measure(*command) for command in commands.values()] for _ in range(arguments.rounds)]
        medians = [Usage(*map(statistics.median, zip(*found, strict=True))) for found in zip(*runs, strict=True)]
        for name, (wall, cpu, memory) in zip(commands, medians, strict=True):
            print(f"{name:<12} {wall:.2f} s  {cpu:.2f} CPU s  {memory:,.0f} MB")
        wall, cpu, _ = (one / other for one, other in zip(*medians, strict=True))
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
    read = JobNode(id="read", type="text_input", settings={"path": str(source)})
    write = JobNode(id="write", type="text_output", inputs={"in": "read"}, settings={"path": str(target)})
    save(Job(nodes=(read, write)), job := target.with_name(f"{source.stem}.dfjob"))
    return sys.executable, "-m", "dfarchitect", "run", job, "--quiet"


if __name__ == "__main__":
    main()
