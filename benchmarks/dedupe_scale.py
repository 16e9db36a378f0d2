"""`dfarchitect dedupe` on 1,000,000 and 10,000,000 generated people: as they are, and with a tenth in one crowd."""

import argparse
import tempfile
from pathlib import Path

import duckdb

from benchmarks.many_people import many_people, skewed_people
from benchmarks.pair_scores import Scores
from benchmarks.processes import PRODUCT, measure

_CASES = {"even": many_people, "skewed": skewed_people}


def score(truth_file: Path, clusters_file: Path) -> Scores:
    """As `pair_scores.score` does, for more rows than Python's dictionaries hold in comfort."""
    with duckdb.connect() as database:
        truth = database.read_csv(str(truth_file)).set_alias("truth")
        truth.join(database.read_csv(str(clusters_file)).select("id, cluster_id"), "id", "outer").create("found")
        check = "SELECT count(*) = count(DISTINCT id) AND count(*) = count(entity + cluster_id) FROM found"
        if not database.sql(check).fetchall()[0][0]:
            raise SystemExit(f"{clusters_file}: every input row must come out once, with a cluster_id")
        pairs = "SELECT sum(n * (n - 1) // 2) FROM (SELECT count(*) AS n FROM found GROUP BY {})"
        right, claimed, real = (
            database.sql(pairs.format(key)).fetchall()[0][0] for key in ("entity, cluster_id", "cluster_id", "entity")
        )
    return Scores(right / max(claimed, 1), right / real, 2 * right / (claimed + real))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--case", choices=_CASES, nargs="+", default=list(_CASES))
    parser.add_argument("--rows", type=int, nargs="+", default=[1_000_000, 10_000_000])
    arguments = parser.parse_args()
    for case in arguments.case:
        first = None
        for rows in arguments.rows:
            folder = _CASES[case](rows)
            with tempfile.TemporaryDirectory() as scratch:
                output = Path(scratch) / "clusters.csv"
                command = (*PRODUCT, "dedupe", folder / "records.csv", "--quiet", "-o", output)
                wall, cpu, memory = usage = measure(*command)
                scores = score(folder / "truth.csv", output)
            print(f"{case:<7} {rows:>11,} rows  {wall:.1f} s  {cpu:.1f} CPU s  {memory:,.0f} MB  {scores}", flush=True)
            if first:
                print(f"{wall / first.wall_seconds:.1f} times the time, {cpu / first.cpu_seconds:.1f} times the CPU.")
            first = first or usage


if __name__ == "__main__":
    main()
