"""Writes a match to the files that `MatchReview` maps and `explaining` reads."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dfarchitect.columns import names
from dfarchitect.engine.local import LocalSteps
from dfarchitect.engine.report import NodeReport
from dfarchitect.engine.sql import as_text
from dfarchitect.engine.steps import Anyhow, ByKey, Whole
from dfarchitect.engine.table import ROW, Table
from dfarchitect.matching.cluster_columns import RECORD_ID
from dfarchitect.matching.pair_tables import Rows
from dfarchitect.memory.identities import identify
from dfarchitect.review.explaining import save_query
from dfarchitect.review.match_review import RECORD_FACTS, ReviewFiles
from dfarchitect.review.outcome import Outcome
from dfarchitect.review.summary import Summary


def write_review(
    steps: LocalSteps, outcome: Outcome, out: Table, wires: Sequence[str], report: NodeReport, folder: Path
) -> ReviewFiles:
    """`out` is the node's table of clusters, and `folder` an empty one."""
    rows, naming = outcome.rows, outcome.naming
    ids = np.sort(steps.collect(f"SELECT {ROW} FROM t", t=Anyhow(rows))[0].to_numpy())
    cluster_of, sizes = _write_clusters(steps, outcome, outcome.clustered or out, ids, folder)
    columns = tuple(dict.fromkeys([*naming.compared, *rows.columns]))
    values = "".join(f", {as_text(column)} AS v{n}" for n, column in enumerate(columns))
    is_chosen = np.isin(ids, outcome.decided.survivors)
    places = pa.table({ROW: ids, "cluster": pa.array(cluster_of, mask=cluster_of < 0), "chosen": is_chosen})
    records = steps.step(
        f"""SELECT {ROW}, {", ".join(RECORD_FACTS)}, own.* EXCLUDE ({ROW})
            FROM (SELECT {ROW}{values} FROM t) AS own JOIN named USING ({ROW}) JOIN places USING ({ROW})""",
        t=ByKey(rows, [ROW]),
        named=ByKey(identify(steps, rows, naming), [ROW]),
        places=Whole(places),
    )
    select = f"* EXCLUDE ({ROW})"
    schema = steps.collect(f"SELECT {select} FROM t LIMIT 0", t=Anyhow(records)).schema
    _write(folder / "records.arrow", schema, steps.stream(records, select))
    queue = outcome.queue
    for n, end in enumerate(("one", "other")):
        queue = queue.set_column(n, end, pa.array(np.searchsorted(ids, queue[end].to_numpy())))
    _write_table(folder / "queue.arrow", queue)
    save_query(steps, outcome.why, folder)
    summary = Summary(
        columns=tuple(names(columns)),
        compared=len(naming.compared),
        key=naming.key.name if naming.key else None,
        sources=dict(zip(naming.sources, wires, strict=True)),
        charts=outcome.charts,
        sizes=sizes,
        details=dict(report.details),
        notes=tuple(report.notes),
    )
    return ReviewFiles(folder, summary)


def _write_clusters(
    steps: LocalSteps, outcome: Outcome, out: Table, ids: Rows, folder: Path
) -> tuple[Rows, dict[int, int]]:
    """Gives each record's first cluster or -1, and the number of clusters by size."""
    member = f"{RECORD_ID} - 1" if outcome.overlaps else ROW
    found = steps.collect(f"SELECT cluster_id, {member} AS member FROM t", t=Anyhow(out))
    found = found.take(pc.sort_indices(found, [("cluster_id", "ascending"), ("member", "ascending")]))
    members = found["member"].to_numpy() if outcome.overlaps else np.searchsorted(ids, found["member"].to_numpy())
    cluster_ids, starts, sizes = np.unique(found["cluster_id"].to_numpy(), return_index=True, return_counts=True)
    several = sizes > 1
    indices = np.repeat(np.where(several, np.cumsum(several) - 1, -1), sizes)
    cluster_of = np.full(len(ids), -1)
    placed, firsts = np.unique(members[indices >= 0], return_index=True)
    cluster_of[placed] = indices[indices >= 0][firsts]
    weakest = np.full(several.sum() + 1, np.inf)  # The last place takes the pairs of no cluster.
    if (pairs := outcome.strengths) is not None:
        np.fmin.at(weakest, cluster_of[np.searchsorted(ids, pairs["one"].to_numpy())], pairs["weight"].to_numpy())
    clusters = {"start": starts[several], "id": cluster_ids[several], "size": sizes[several]}
    lowest = pa.array(weakest[:-1].round(2), mask=np.isinf(weakest[:-1]))
    _write_table(folder / "clusters.arrow", pa.table({**clusters, "weakest": lowest}))
    _write_table(folder / "members.arrow", pa.table({"position": members}))
    return cluster_of, dict(zip(*(part.tolist() for part in np.unique(sizes, return_counts=True)), strict=True))


def _write_table(path: Path, table: pa.Table) -> None:
    _write(path, table.schema, table.combine_chunks().to_batches())


def _write(path: Path, schema: pa.Schema, batches: Iterable[pa.RecordBatch]) -> None:
    with pa.ipc.new_file(str(path), schema) as writer:
        for batch in batches:
            writer.write_batch(batch)
