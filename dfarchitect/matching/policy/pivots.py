"""The order in which records are preferred as pivots."""

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from dfarchitect.cleansing.knowledge import Knowledge
from dfarchitect.columns import Column
from dfarchitect.engine.sql import as_text, says_something
from dfarchitect.engine.steps import Anyhow, ByKey, Steps, Whole
from dfarchitect.engine.table import ROW, Table
from dfarchitect.matching.cluster_columns import content_hash
from dfarchitect.matching.fields import Field
from dfarchitect.matching.records import Comparisons
from dfarchitect.matching.sources import ROWS_PER_SOURCE


def preferred_first(
    steps: Steps, rows: Table, wanted: NDArray[np.int64], rule: str, dates: Column | None, knowledge: Knowledge
) -> NDArray[np.int64]:
    """The wanted row ids, best first. What the rule leaves open goes by completeness, length and content."""
    placeholders = knowledge.load().placeholders
    chosen = steps.step(f"FROM t SEMI JOIN wanted USING ({ROW})", t=Anyhow(rows), wanted=Whole(pa.table({ROW: wanted})))
    lengths = ", ".join(
        f"CASE WHEN {says_something(c, placeholders)} THEN length({as_text(c)}) END" for c in rows.columns
    )
    content = f"({content_hash([as_text(column) for column in rows.columns])} >> 65)::BIGINT"
    facts = steps.step(f"SELECT {ROW}, [{lengths}] AS lengths, {content} AS content FROM t", t=Anyhow(chosen))
    date, dated = "0", facts
    if dates:
        reader = Comparisons([Field(dates, "date")], knowledge)
        date, dated = reader.all[0].own(reader.all[0].identity()), reader.prepare(steps, chosen)
    source, complete, long = (f"{ROW} // {ROWS_PER_SOURCE}", "-list_count(t.lengths)", "-list_sum(t.lengths)::BIGINT")
    first = {
        "most_complete": complete,
        "longest": long,
        "newest": f"-{date}",
        "oldest": date,
        "first_source": source,
        "last_source": f"-({source})",
        "first": ROW,
        "last": f"-{ROW}",
    }[rule]
    order = ", ".join(f"{key} AS k{n}" for n, key in enumerate([first, complete, long, "t.content", ROW]))
    found = steps.collect(
        f"SELECT {order} FROM t JOIN dated USING ({ROW})", t=ByKey(facts, [ROW]), dated=ByKey(dated, [ROW])
    )
    ordered: NDArray[np.int64] = found.sort_by([(name, "ascending") for name in found.column_names])[-1].to_numpy()
    return ordered
