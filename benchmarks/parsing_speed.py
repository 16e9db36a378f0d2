"""Rows per CPU second of a job that parses distinct values, beside usaddress and nameparser."""

import argparse
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from itertools import islice
from pathlib import Path

import nameparser
import usaddress

from benchmarks.csv_files import write_rows
from benchmarks.people import Population
from benchmarks.processes import PRODUCT, measure

JOB = Path(__file__).with_suffix(".dfjob")
PEER_ROWS = 50_000


def invented(rows: int) -> dict[str, list[str]]:
    """Distinct names and whole addresses, in several of the forms that people write."""
    population = Population()
    names: set[str] = set()
    addresses: set[str] = set()
    choose = population.random.choice
    while min(len(names), len(addresses)) < rows:
        for _, (given, family, _, street, city, state, code, *_) in population.household(iter(range(9))):
            initial, unit = choose("ABCDEFGHJKLMNPRSTW"), choose(["", "", "", " Apt 4", " Suite 210"])
            forms = [f"{given} {family}", f"{family}, {given} {initial}", f"Dr. {given} {initial}. {family} Jr."]
            names.add(choose(forms))
            addresses.add(f"{street}{unit}{choose([',', ''])} {city}, {state} {code}".strip(" ,"))
    found = {"name": sorted(names), "address": sorted(addresses)}
    return {kind: population.random.sample(values, rows) for kind, values in found.items()}


def peer_rate(parse: Callable[[str], object], values: list[str]) -> float:
    """In a bare loop, without start-up, reading or writing."""
    sample, started = list(islice(values, PEER_ROWS)), time.process_time()
    for value in sample:
        parse(value)
    return len(sample) / (time.process_time() - started)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", type=int, nargs="?", default=500_000)
    rows = parser.parse_args().rows
    peers = {"name": ("nameparser", nameparser.HumanName), "address": ("usaddress", usaddress.parse)}
    with tempfile.TemporaryDirectory() as scratch:
        for definition, values in invented(rows).items():
            source = Path(scratch) / "values.csv"
            write_rows(source, [("id", "value"), *enumerate(values)])
            variables = {"input": source, "output": Path(scratch) / "parsed.csv", "definition": definition}
            settings = (f"--set={name}={value}" for name, value in variables.items())
            wall, cpu, _ = measure(*PRODUCT, "run", JOB, "--quiet", *settings)
            peer, parse = peers[definition]
            ours, theirs = rows / cpu, peer_rate(parse, values)
            print(
                f"{definition}: {ours:,.0f} rows per CPU second on {cpu / wall:.1f} cores; "
                f"{peer} {theirs:,.0f}; ratio {ours / theirs:.1f}"
            )
    load = "import qkb; kb = qkb.load('en_US')"
    starts = {
        "Load a locale": ([sys.executable], load),
        "Load it and parse": (
            [sys.executable],
            f"{load}; kb['name'].parse('Ada Vask'); kb['address'].parse('5 Elm St')",
        ),
        # Apart from the product, which does not need it, and which Arrow would make import it.
        "Import pandas": (
            ["uv", "run", "--isolated", "--no-project", "--compile-bytecode", "-q", "--with", "pandas", "python"],
            "import pandas",
        ),
    }
    for what, (python, code) in starts.items():
        timed = f"import time; start = time.perf_counter(); {code}; print(time.perf_counter() - start)"
        print(f"{what}: {min(float(subprocess.check_output([*python, '-c', timed])) for _ in range(3)):.2f} s")


if __name__ == "__main__":
    main()
