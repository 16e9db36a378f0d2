"""The peak memory of every node, on inputs of about twice the engine's limit or more.

A node has the settings and the inputs of the first example job that uses it. Each input row is copied many times,
with its words and whole numbers made to differ, and gets a long remark. A source reads a file of as many bytes.
"""

import argparse
import json
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import duckdb

from benchmarks.processes import measure
from dfarchitect.columns import TEXT
from dfarchitect.engine.executor import Executor, Options
from dfarchitect.engine.local import LocalSteps
from dfarchitect.engine.run import run_plan
from dfarchitect.engine.sql import identifier
from dfarchitect.engine.steps import Anyhow, Steps, Whole
from dfarchitect.engine.table import ROW, Table
from dfarchitect.job.file import load, loads
from dfarchitect.job.model import Job, JobNode
from dfarchitect.job.plan import make_plan
from dfarchitect.job.planned import Plan
from dfarchitect.node.registry import node_types
from dfarchitect.staging import Staging

_EXAMPLES = Path(__file__).parents[1] / "resources/examples"
_FILES = {
    "text_input": ("rows.csv", "text_output"),
    "fixed_width_input": ("rows.fwf", "fixed_width_output"),
    "json_lines_input": ("rows.jsonl", "json_lines_output"),
    "parquet_input": ("rows.parquet", "parquet_output"),
    "excel_input": ("rows.xlsx", "excel_output"),
    "database_input": ("rows.sqlite", "database_output"),
    "sas_input": ("rows.xpt", None),
}
"""By source: its file, and the node that writes it."""
_FILE_COLUMNS = 6
_TYPED = "table_input"
"""Its rows are part of the job, whose size is limited, so it runs as its example has it."""


class Size(NamedTuple):
    rows: int
    remark_bytes: int
    limit: str


def enlarged(steps: Steps, table: Table, rows: int, remark_bytes: int) -> Table:
    def varied(cell: str) -> str:
        return f"""CASE WHEN regexp_full_match({cell}, '[0-9]+') THEN {cell} || copy
                        WHEN regexp_matches({cell}, '[a-z]{{3}}') THEN {cell} || ' ' || copy_word ELSE {cell} END"""

    cells = (
        f"{varied(identifier(n)) if kind == TEXT else identifier(n)} AS {identifier(n)}" for n, kind in table.columns
    )
    remark = f"repeat(hash(copy, {ROW})::VARCHAR, {remark_bytes // 19})"
    return steps.step(
        f"""SELECT copy * {table.rows} + nth_row AS {ROW}, {", ".join(cells)}, {remark} AS long_remark
            FROM (SELECT range AS copy, translate(range::VARCHAR, '0123456789', 'abdeiklmor') AS copy_word
                  FROM range({rows // max(table.rows, 1)})),
                 (SELECT *, row_number() OVER (ORDER BY {ROW}) AS nth_row FROM t)""",
        t=Anyhow(table),
    )


def run_enlarged(type_name: str, size: Size, folder: Path) -> None:
    path, job, node = _first_use(type_name)
    plan = make_plan(job, path, {"output": str(folder)})
    feeders = {wire.source for wire in node.wires()}
    with Staging() as staging, LocalSteps(size.limit) as steps:
        for done, result in Executor(plan, steps, staging, Options(), only_wired=True).compute(job.upstream(node.id)):
            for source in (source for source in feeders if source.node == done.id):
                port = next(port for port in done.outputs if port.name == source.port)
                if not port.counts:
                    table = enlarged(steps, result.tables[source.port], size.rows, size.remark_bytes)
                    result.tables[source.port] = table
                    plan.nodes[node.id].output_columns = {}
        for _, effect in staging.postponed:
            effect()


def write_input(type_name: str, size: Size, folder: Path) -> None:
    """The file that a source will read."""
    name, writer = _FILES[type_name]
    cells = (
        f"repeat(md5(range || '-{n}'), {size.remark_bytes // _FILE_COLUMNS // 32}) AS c{n}"
        for n in range(_FILE_COLUMNS)
    )
    rows = duckdb.connect().sql(f"SELECT {', '.join(cells)} FROM range({size.rows})")
    if not writer:
        import pyreadstat

        pyreadstat.write_xport(rows.df(), str(folder / name))
        return
    rows.to_parquet(str(folder / "made.parquet"))
    read = {"id": "read", "type": "parquet_input", "settings": {"path": "made.parquet"}}
    write = {"id": "write", "type": writer, "inputs": {"in": "read"}, "settings": _file_settings(type_name)}
    run_plan(_plan_of([read, write], folder), Options())


def read_input(type_name: str, size: Size, folder: Path) -> None:
    plan = _plan_of([{"id": "read", "type": type_name, "settings": _file_settings(type_name)}], folder)
    with Staging() as staging, LocalSteps(size.limit) as steps:
        [(_, result)] = Executor(plan, steps, staging, Options()).compute(["read"])
        # A query brings the rows into the engine, as the next node would.
        [found] = steps.collect("SELECT count(*) FROM t", t=Whole(result.tables["out"]))[0].to_pylist()
    if found != size.rows:
        raise SystemExit(f"{found:,} of {size.rows:,} rows were read.")


def without_a_case() -> list[str]:
    used = {node.type for path in _EXAMPLES.glob("*.dfjob") for node in load(path).nodes}
    return [name for name, kind in node_types().items() if name not in (used if kind.inputs else {*_FILES, _TYPED})]


def _first_use(type_name: str) -> tuple[Path, Job, JobNode]:
    jobs = ((path, load(path)) for path in sorted(_EXAMPLES.glob("*.dfjob")))
    return next((path, job, node) for path, job in jobs for node in job.nodes if node.type == type_name)


def _file_settings(type_name: str) -> dict[str, str]:
    return {"path": _FILES[type_name][0]} | ({"table": "rows"} if type_name == "database_input" else {})


def _plan_of(nodes: Sequence[object], folder: Path) -> Plan:
    return make_plan(loads(json.dumps({"format": 1, "nodes": nodes})), folder / "job.dfjob", {})


def _passes(type_name: str, size: Size) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        if type_name in _FILES:
            write_input(type_name, size, Path(folder))
        options = ("--in-folder", folder, "--rows", size.rows, "--remark-bytes", size.remark_bytes)
        try:
            _, cpu, memory = measure(sys.executable, "-m", __spec__.name, type_name, *options, "--limit", size.limit)
        except SystemExit:
            print(f"{type_name:<26} failed", flush=True)
            return False
    print(f"{type_name:<26} {cpu:5.1f} CPU s  {memory:6,.0f} MB", flush=True)
    return True


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("types", nargs="*", default=list(node_types()))
    parser.add_argument("--rows", type=int, default=200_000)
    parser.add_argument("--remark-bytes", type=int, default=1_000)
    parser.add_argument("--limit", default="100MB")
    parser.add_argument("--in-folder", type=Path, help="run in this process and folder, and measure nothing")
    arguments = parser.parse_args()
    size = Size(arguments.rows, arguments.remark_bytes, arguments.limit)
    if unknown := [name for name in arguments.types if name not in node_types()]:
        parser.error(f"There is no node of the type {', '.join(unknown)}.")
    if arguments.in_folder:
        for name in arguments.types:
            (read_input if name in _FILES else run_enlarged)(name, size, arguments.in_folder)
    elif missing := without_a_case():
        raise SystemExit(f"No case for {', '.join(missing)}. Use the node in an example job, or give a source a file.")
    elif failed := [name for name in arguments.types if not _passes(name, size)]:
        raise SystemExit(f"Failed: {', '.join(failed)}.")


if __name__ == "__main__":
    main()
