"""Adds 1% new records to a result, as a batch and by a full run: whole commands, taking turns, with no cache."""

import argparse
import os
import shutil
import tempfile
from collections import Counter
from collections.abc import Hashable, Mapping
from math import comb
from pathlib import Path

from benchmarks.csv_files import read_rows
from benchmarks.pair_scores import score
from benchmarks.people import people
from benchmarks.processes import PRODUCT, Usage, measure, medians_of


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", type=int, nargs="?", default=1_000_000, help="in the earlier result")
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    folder = people(arguments.rows + arguments.rows // 100)
    with tempfile.TemporaryDirectory() as name:
        scratch, everyone = Path(name), folder / "records.csv"
        header, *lines = everyone.read_bytes().splitlines(keepends=True)
        (scratch / "earlier.csv").write_bytes(b"".join([header, *lines[: arguments.rows]]))
        (scratch / "new.csv").write_bytes(b"".join([header, *lines[arguments.rows :]]))
        kept, used = scratch / "kept.sqlite", scratch / "used.sqlite"
        _dedupe(scratch / "first.csv", scratch / "earlier.csv", "--memory", kept, "--key", "id", "--keep-records")
        commands: dict[str, tuple[object, ...]] = {
            "full run": (everyone,),
            "full run, keeping ids": (everyone, "--memory", used, "--key", "id", "--no-keep-records"),
            "full run, keeping records": (everyone, "--memory", used, "--key", "id", "--keep-records"),
            "batch": (scratch / "new.csv", "--memory", used, "--batch"),
        }
        runs: dict[str, list[Usage]] = {name: [] for name in commands}
        for _ in range(arguments.rounds):
            for name, command in commands.items():
                shutil.copyfile(kept, used)
                with used.open("ab") as copy:  # Or the command would wait for the copy to reach the disk.
                    os.fsync(copy.fileno())
                runs[name].append(_dedupe(scratch / f"{name}.csv", *command))
        new = {row["id"] for row in read_rows(scratch / "batch.csv")}
        with (scratch / "batch.csv").open("ab") as batch:
            batch.write((scratch / "first.csv").read_bytes().partition(b"\n")[2])
        medians = medians_of(runs)
        for name, (wall, cpu, memory) in medians.items():
            print(f"{name:<26} {wall:5.1f} s  {cpu:5.1f} CPU s  {memory:6,.0f} MB")
        for name in ("full run", "batch"):
            result = scratch / f"{name}.csv"
            of_new = _f1_with(new, folder / "truth.csv", result)
            print(f"{name:<26} {score(folder / 'truth.csv', result)}; F1 of the pairs with a new record {of_new:.3f}")
        print(f"The memory file has {kept.stat().st_size / 1e6:,.0f} MB.")
    batch_usage = medians.pop("batch")
    for name, usage in medians.items():
        wall, cpu, _ = (ours / theirs for ours, theirs in zip(batch_usage, usage, strict=True))
        print(f"Against the {name}: {wall:.2f} of its time, {cpu:.2f} of its CPU time.")


def _dedupe(output: Path, *words: object) -> Usage:
    return measure(*PRODUCT, "dedupe", *words, "--quiet", "-o", output)


def _f1_with(new: set[str], truth_file: Path, clusters_file: Path) -> float:
    truth = {row["id"]: row["entity"] for row in read_rows(truth_file)}
    found = {row["id"]: row["cluster_id"] for row in read_rows(clusters_file)}

    def pairs(labels: Mapping[str, Hashable]) -> int:
        sizes, earlier = Counter(labels.values()), Counter(label for key, label in labels.items() if key not in new)
        return sum(comb(size, 2) - comb(earlier[label], 2) for label, size in sizes.items())

    return 2 * pairs({key: (truth[key], found[key]) for key in truth}) / (pairs(found) + pairs(truth))


if __name__ == "__main__":
    main()
