"""A cleansing job, beside rapidfuzz's extractOne over the distinct values.

The job is a whole process that reads a CSV file, loads the domain and writes the result. rapidfuzz is timed on a
sample of the distinct values and scaled up; it pays for no reading or writing, and its choices are prepared once.

uv run python -m benchmarks.cleanse_speed [--rows N] [--mistyped SHARE]
"""

import argparse
import csv
import random
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA
from rapidfuzz.utils import default_process

from benchmarks.domain_values import distinct, firm, mistyped, town
from benchmarks.jobs import write_file_job
from benchmarks.processes import PRODUCT, measure
from qkb.domains.draft import DomainDraft
from qkb.domains.model import Domain, Value

_NEW_SHARE = 0.01
# ratio is rapidfuzz's fastest scorer, and the cutoff lets it skip choices. Its default, WRatio, is far slower.
_SCORERS = {"ratio, cutoff 80": (fuzz.ratio, 80), "OSA, cutoff 0.7": (OSA.normalized_similarity, 0.7)}


def compare(kind: str, make: Callable[[random.Random], str], arguments: argparse.Namespace, folder: Path) -> None:
    rng = random.Random(7)
    values = distinct(make, arguments.values + arguments.values // 10, rng)
    values, new = values[: arguments.values], values[arguments.values :]
    meant: dict[str, str] = {}
    with (folder / "in.csv").open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(["id", "value"])
        for number in range(arguments.rows):
            chance = rng.random()
            text = value = rng.choice(new if chance < _NEW_SHARE else values)
            if chance > 1 - arguments.mistyped:
                text = mistyped(value, rng)
            meant.setdefault(text, "" if chance < _NEW_SHARE else value)
            writer.writerow([number, text])
    with DomainDraft(folder / "knowledge") as draft:
        draft.put(Domain("values", values=tuple(map(Value, values))))
        draft.publish()
    settings = {"knowledge": "knowledge", "fields": [{"column": "value", "domain": "values"}]}
    usage = measure(*PRODUCT, "run", write_file_job(folder, ("cleanse", settings)), "--quiet")

    sample = rng.sample(sorted(meant), min(arguments.sample, len(meant)))
    listed = set(values)
    typos = [text for text in sample if meant[text] and text not in listed]
    with (folder / "out.csv").open(newline="", encoding="utf-8") as file:
        wanted = set(typos)
        rows = {row["value"]: row for row in csv.DictReader(file) if row["value"] in wanted}
    found = sum(_first_answer(rows[text]) == meant[text] for text in typos) / len(typos)
    print(f"{kind}: {arguments.rows:,} rows, {len(meant):,} distinct values, {len(values):,} in the domain")
    print(
        f"  {'the whole job':<30} {usage.wall_seconds:6.1f} s, {usage.cpu_seconds:6.1f} CPU s; "
        f"finds {found:.1%} of {len(typos):,} mistyped values; {usage.peak_megabytes:,.0f} MB"
    )
    choices = list(map(default_process, values))
    for name, (scorer, cutoff) in _SCORERS.items():
        started = time.process_time()
        best: dict[str, Any] = {
            text: process.extractOne(default_process(text), choices, scorer=scorer, score_cutoff=cutoff)
            for text in sample
        }
        seconds = (time.process_time() - started) * len(meant) / len(sample)
        found = sum(bool(best[text]) and values[best[text][2]] == meant[text] for text in typos) / len(typos)
        print(
            f"  {'extractOne, ' + name:<30} {'':10}{seconds:6.1f} CPU s; finds {found:.1%}; the job is "
            f"{seconds / usage.wall_seconds:.1f} times as fast, {seconds / usage.cpu_seconds:.1f} times by CPU"
        )


def _first_answer(row: dict[str, str]) -> str:
    """The correction, or the first suggestion, which the reason quotes."""
    return row["value_Reason"].split("'")[1] if row["value_Status"] == "Suggested" else row["value_Output"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--values", type=int, default=50_000, help="in the domain")
    parser.add_argument("--mistyped", type=float, default=0.1, help="the share of rows")
    parser.add_argument("--sample", type=int, default=2_000, help="distinct values on which rapidfuzz is timed")
    arguments = parser.parse_args()
    for kind, make in (("towns", town), ("firms", firm)):
        with tempfile.TemporaryDirectory() as folder:
            compare(kind, make, arguments, Path(folder))


if __name__ == "__main__":
    main()
