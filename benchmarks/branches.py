"""What running branches at once gains: one job of two branches, with one node at a time and with one for each core."""

import argparse
import statistics
import tempfile
import time
from pathlib import Path

from benchmarks.jobs import write_job
from benchmarks.people import people
from dfarchitect.engine.executor import Options
from dfarchitect.engine.report import sha256
from dfarchitect.engine.run import run_plan
from dfarchitect.job.file import load
from dfarchitect.job.plan import make_plan

_WORK = {
    "parse": {"column": "street", "definition": "address"},
    "sort": {"keys": [{"column": "last_name"}, {"column": "first_name"}]},
}


def _branch(node_type: str, source: Path) -> list[dict[str, object]]:
    read, work, write = (f"{part}_{node_type}" for part in ("read", "work", "write"))
    return [
        {"id": read, "type": "text_input", "settings": {"path": str(source)}},
        {"id": work, "type": node_type, "inputs": {"in": read}, "settings": _WORK[node_type]},
        {"id": write, "type": "text_output", "inputs": {"in": work}, "settings": {"path": f"{node_type}.csv"}},
    ]


def _run(source: Path, threads: int | None) -> tuple[float, float, tuple[str, ...]]:
    """The seconds on the clock and of this process's CPU, and the outputs' checksums."""
    with tempfile.TemporaryDirectory() as folder:
        path = write_job(Path(folder, "branches.dfjob"), (one for work in _WORK for one in _branch(work, source)))
        started, used = time.perf_counter(), time.process_time()
        report = run_plan(make_plan(load(path), path), Options(threads=threads), delivers=False)
        seconds, cpu = time.perf_counter() - started, time.process_time() - used
        return seconds, cpu, tuple(sha256(Path(output.path)) for output in report.outputs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", type=int, nargs="?", default=1_000_000)
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    source = people(arguments.rows) / "records.csv"
    *_, expected = _run(source, 1)  # Loads the knowledge base, and starts the pool.
    rounds = [(_run(source, 1), _run(source, None)) for _ in range(arguments.rounds)]
    medians = []
    for label, runs in zip(("In turn", "At once"), zip(*rounds, strict=True), strict=True):
        seconds, cpu, checksums = zip(*runs, strict=True)
        if set(checksums) != {expected}:
            raise SystemExit(f"{label}, the outputs differ from those of the first run.")
        medians.append(statistics.median(seconds))
        print(f"{label}: {medians[-1]:.2f} s, with {statistics.median(cpu):.2f} s of CPU in the main process.")
    print(f"At once takes {medians[1] / medians[0]:.2f} of the time, and gives the same bytes.")


if __name__ == "__main__":
    main()
