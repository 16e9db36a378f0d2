"""Scores `dfarchitect dedupe` and `dfarchitect link`, run with no settings, on labelled sets.

A set is a folder with records.csv, which has an `id` column, and truth.csv (id, entity). A `source` column
marks a set of two files, which are linked one to one. The product sees neither the set's name nor its truth.
"""

import argparse
import subprocess
import tempfile
import time
from collections import defaultdict
from pathlib import Path

from benchmarks.csv_files import read_rows, write_rows
from benchmarks.pair_scores import score
from benchmarks.processes import PRODUCT


def write_inputs(records: Path, scratch: Path, *, hide_headers: bool) -> list[Path]:
    rows = read_rows(records)
    columns = [name for name in rows[0] if name != "source"]
    # The scores need `id`, which says nothing about the other columns.
    header = [f"c{n}" if hide_headers and name != "id" else name for n, name in enumerate(columns, 1)]
    by_source = defaultdict(list)
    for row in rows:
        by_source[row.get("source", "")].append([row[name] for name in columns])
    paths = [scratch / f"input{n}.csv" for n in range(len(by_source))]
    for path, source in zip(paths, sorted(by_source), strict=True):
        write_rows(path, [header, *by_source[source]])
    return paths


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path, help="a folder of sets")
    parser.add_argument("sets", nargs="*", help="the names of some of them")
    parser.add_argument("--hide-headers", action="store_true", help="name the columns c1, c2 ...")
    arguments = parser.parse_args()
    for name in arguments.sets or sorted(path.parent.name for path in arguments.folder.glob("*/truth.csv")):
        folder = arguments.folder / name
        with tempfile.TemporaryDirectory() as scratch:
            files = write_inputs(folder / "records.csv", Path(scratch), hide_headers=arguments.hide_headers)
            verb = ["dedupe"] if len(files) == 1 else ["link", "--one-to-one"]
            output = Path(scratch, "clusters.csv")
            command = [*PRODUCT, *verb, *map(str, files), "-o", str(output), "--quiet"]
            start = time.perf_counter()
            subprocess.run(command, check=True)
            seconds = time.perf_counter() - start
            print(f"{name:<20} {score(folder / 'truth.csv', output)}  {seconds:.1f} s", flush=True)


if __name__ == "__main__":
    main()
