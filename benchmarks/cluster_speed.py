"""The job that `dedupe` sets up, run locally and on Dask, on generated people: whole processes, taking turns."""

import argparse
import filecmp
import subprocess
import tempfile
from pathlib import Path

from benchmarks.people import people
from benchmarks.processes import PRODUCT, Usage, measure, medians_of


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", type=int, nargs="?", default=1_000_000)
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    records = people(arguments.rows) / "records.csv"
    runs: dict[str, list[Usage]] = {"local": [], "dask": []}
    with tempfile.TemporaryDirectory() as scratch:
        job, output, expected = (Path(scratch) / name for name in ("dedupe.dfjob", "out.csv", "expected.csv"))
        subprocess.run([*PRODUCT, "dedupe", records, "--quiet", "-o", output, "--save-job", job], check=True)
        output.rename(expected)
        for _ in range(arguments.rounds):
            for name, options in (("local", ()), ("dask", ("--scheduler", "local"))):
                runs[name].append(measure(*PRODUCT, "run", job, "--quiet", *options))
                if not filecmp.cmp(output, expected, shallow=False):
                    raise SystemExit(f"The {name} run wrote other bytes.")
                output.unlink()
    medians = medians_of(runs)
    for name, (wall, cpu, memory) in medians.items():
        print(f"{name:<6} {wall:.1f} s  {cpu:.1f} CPU s  {memory:,.0f} MB")
    ratio = medians["dask"].cpu_seconds / medians["local"].cpu_seconds
    print(f"The same bytes. Dask, with a worker for each core, takes {ratio:.2f} times the CPU.")


if __name__ == "__main__":
    main()
