"""`dfarchitect dedupe` beside Splink on generated people: whole processes, taking turns, with no cache."""

import argparse
import sys
import tempfile
from pathlib import Path

from benchmarks.pair_scores import score
from benchmarks.people import people
from benchmarks.processes import PRODUCT, in_turns


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", type=int, nargs="?", default=1_000_000)
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    folder = people(arguments.rows)
    with tempfile.TemporaryDirectory() as scratch:
        records = folder / "records.csv"
        commands = {
            "dfarchitect": (*PRODUCT, "dedupe", records, "--quiet", "-o", Path(scratch, "dfarchitect.csv")),
            "splink": (sys.executable, "-m", "benchmarks.splink_people", records, Path(scratch, "splink.csv")),
        }
        medians = in_turns(commands, arguments.rounds)
        for name, (wall, cpu, memory) in medians.items():
            scores = score(folder / "truth.csv", Path(scratch) / f"{name}.csv")
            print(f"{name:<12} {wall:.1f} s  {cpu:.1f} CPU s  {memory:,.0f} MB  {scores}")
    wall, _, memory = (ours / theirs for ours, theirs in zip(*medians.values(), strict=True))
    print(f"Against Splink: {wall:.2f} of its time, {memory:.2f} of its peak memory.")


if __name__ == "__main__":
    main()
