"""The column profile, beside plain DuckDB queries that only count each column's values and patterns.

Both are whole processes that read the same CSV file, taking turns, with no cache.
"""

import argparse
import csv
import sys
import tempfile
from pathlib import Path

import duckdb
import names

from benchmarks.processes import PRODUCT, compile_product, in_turns
from dfarchitect.job.file import save
from dfarchitect.job.model import Job, JobNode
from dfarchitect.profiling.profile_columns import PROFILE_COLUMNS

# It finds each distinct value's pattern once, which is faster than finding each row's.
_PLAIN_DUCKDB = r"""
import csv, duckdb, sys
db = duckdb.connect(config={"preserve_insertion_order": False})
db.read_csv(sys.argv[1], all_varchar=True).create("t")
pattern = r"regexp_replace(regexp_replace(regexp_replace(v, '\p{Lu}', 'A', 'g'), '\p{Ll}', 'a', 'g'), '\d', '9', 'g')"
with open(sys.argv[2], "w", newline="", encoding="utf-8") as file:
    for column in db.table("t").columns:
        db.execute(f"CREATE OR REPLACE TABLE counts AS SELECT {column} AS v, count(*) AS n FROM t GROUP BY 1")
        for query in ("FROM counts", f"SELECT {pattern} AS v, sum(n) AS n FROM counts GROUP BY 1"):
            found = db.sql(f"{query} ORDER BY n DESC, v LIMIT 20").fetchall()
            csv.writer(file).writerows((column, *row) for row in found)
"""
_MACROS = """
CREATE MACRO draw(i, seed, n) AS CAST(hash(hash(i) // 7 + seed) % n AS BIGINT);
CREATE MACRO pick(i, seed, items) AS items[1 + draw(i, seed, len(items))];
CREATE MACRO skewed(i, seed, n) AS CAST(floor(n * (draw(i, seed, 1000000) / 1e6) ** 4) AS BIGINT);
CREATE MACRO money(i, seed) AS exp(3 + draw(i, seed, 100000) / 25000 + draw(i, seed + 1, 100000) / 25000);
CREATE MACRO moment(i, seed) AS TIMESTAMP '2015-01-01' + to_seconds(draw(i, seed, 315000000));
"""
_CUSTOMERS = {
    "customer_id": "printf('C%07d', i)",
    "name": "given || ' ' || family",
    "email": "lower(given || '.' || family) || draw(i, 3, 100) || pick(i, 4, ['@example.com', '@mail.example.org'])",
    "phone": """CASE WHEN draw(i, 5, 20) > 0 THEN printf(pick(i, 6, ['(%d) %d-%04d', '%d-%d-%04d', '%d.%d.%04d']),
                     200 + draw(i, 7, 800), 200 + draw(i, 8, 800), draw(i, 9, 10000)) END""",
    "street": "(1 + skewed(i, 10, 9999)) || ' ' || road || pick(i, 11, [' St', ' Ave', ' Road', ' Lane'])",
    "zip": "printf('%05d', 1000 + 3 * draw(i, 12, 32000))",
    "birth_date": "strftime(DATE '1940-01-01' + draw(i, 13, 24000)::INT, '%m/%d/%Y')",
    "balance": "printf('%.2f', money(i, 14))",
    "orders": "skewed(i, 16, 200)",
    "segment": "pick(i, 17, ['Retail', 'Retail', 'Trade', 'Wholesale', 'Online', 'n/a'])",
}
_ORDERS = {
    "order_id": "10000000 + i",
    "customer_id": "1 + draw(i, 3, 200000)",
    "ordered": "strftime(moment(i, 4), '%d/%m/%Y %H:%M')",
    "shipped": "strftime(moment(i, 4) + to_seconds(draw(i, 5, 900000)), '%Y-%m-%d %H:%M:%S')",
    "sku": "printf('P-%04d', skewed(i, 6, 5000))",
    "quantity": "1 + skewed(i, 7, 50)",
    "price": "format('${:,.2f}', money(i, 8))",
    "net": "replace(printf('%.2f', money(i, 10)), '.', ',')",
    "weight": "printf('%.3f', draw(i, 12, 900000) / 1000)",
    "status": "pick(i, 13, ['open', 'paid', 'paid', 'paid', 'returned'])",
}
_ANSWERS = {f"q{n}": f"pick(i, {n + 3}, ['1', '2', '3', '4', '5', NULL])" for n in range(5)} | {
    f"q{n}": f"pick(i, {n + 3}, ['agree', 'disagree', 'no opinion', NULL])" for n in range(5, 10)
}
_TABLES = {"customers": _CUSTOMERS, "orders": _ORDERS, "answers": _ANSWERS}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", type=int, nargs="?", default=1_000_000)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--tables", nargs="+", choices=_TABLES, default=list(_TABLES))
    arguments = parser.parse_args()
    compile_product()
    for table in arguments.tables:
        with tempfile.TemporaryDirectory() as scratch:
            write_table(source := Path(scratch, "source.csv"), table, arguments.rows)
            plain = (sys.executable, "-c", _PLAIN_DUCKDB, source, source.with_name("plain.csv"))
            commands = {"dfarchitect": _profile(source), "duckdb": plain}
            medians = in_turns(commands, arguments.rounds)
            _require_the_same_counts(Path(scratch))
        for name, (wall, cpu, memory) in medians.items():
            print(f"{table:<10} {name:<12} {wall:.2f} s  {cpu:.2f} CPU s  {memory:,.0f} MB")
        wall, cpu, _ = (one / other for one, other in zip(*medians.values(), strict=True))
        print(f"{table:<10} Against DuckDB: {wall:.2f} times its time, {cpu:.2f} times its CPU time.", flush=True)


def write_table(path: Path, table: str, rows: int) -> None:
    """Invented rows, with the US Census's names, the commoner ones more often."""
    with duckdb.connect() as db:
        db.execute(_MACROS)
        for view, key in (("givens", "first:female"), ("families", "last")):
            words = [line.split()[0].title() for line in Path(names.FILES[key]).read_text("ascii").splitlines()]
            db.execute(f"CREATE TABLE {view} AS SELECT unnest(?) AS word, unnest(range(?)) AS k", [words, len(words)])
        people = f"""SELECT i, g.word AS given, f.word AS family, r.word AS road FROM range({rows}) AS rows(i)
                     JOIN givens AS g ON g.k = skewed(i, 0, 4000) JOIN families AS f ON f.k = skewed(i, 1, 80000)
                     JOIN families AS r ON r.k = skewed(i, 2, 5000)"""
        columns = ", ".join(f"{value} AS {name}" for name, value in _TABLES[table].items())
        db.sql(f"SELECT {columns} FROM ({people}) ORDER BY i").write_csv(str(path))


def _profile(source: Path) -> tuple[object, ...]:
    nodes = [
        JobNode(id="read", type="text_input", settings={"path": str(source)}),
        JobNode(id="profile", type="column_profile", inputs={"in": "read"}),
    ]
    for port in PROFILE_COLUMNS:
        settings = {"path": str(source.with_name(f"{port}.csv"))}
        nodes.append(JobNode(id=port, type="text_output", inputs={"in": f"profile.{port}"}, settings={**settings}))
    save(Job(nodes=tuple(nodes)), job := source.with_suffix(".dfjob"))
    return *PRODUCT, "run", job, "--quiet"


def _require_the_same_counts(folder: Path) -> None:
    def rows(name: str) -> list[list[str]]:
        return list(csv.reader((folder / name).read_text("utf-8").splitlines()))

    ours = {(row[0], row[1], row[-3]) for name in ("values.csv", "patterns.csv") for row in rows(name)}
    if differing := set(map(tuple, rows("plain.csv"))) - ours:
        raise SystemExit(f"The profile lacks {min(differing)}.")


if __name__ == "__main__":
    main()
