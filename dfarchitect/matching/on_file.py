"""Tells for each row whether a reference has it, from the pairs that a look-up found likely."""

from dfarchitect.columns import INTEGER, NUMBER, Column
from dfarchitect.engine.sql import select_extended
from dfarchitect.engine.steps import ByKey, Steps
from dfarchitect.engine.table import ROW, Table

_VERDICT, _KEY = Column("on_file"), Column("on_file_key")
_PROBABILITY, _MATCHES = Column("on_file_probability", NUMBER), Column("on_file_matches", INTEGER)
VERDICT_COLUMNS = (_VERDICT, _KEY, _PROBABILITY, _MATCHES)


def with_verdicts(steps: Steps, table: Table, likely: Table, keys: Table, cutoff: float) -> Table:
    """`likely` comes from `Reference.look_up`, and `keys` has the `key` of each record on file."""
    named = steps.step(
        f"SELECT p.*, probability >= {cutoff} AND NOT kept_apart AS sure, key FROM p JOIN keys ON {ROW} = on_file",
        p=ByKey(likely, ["on_file"]),
        keys=ByKey(keys, [ROW]),
    )
    added = {
        _VERDICT: "CASE WHEN best.sure THEN 'yes' WHEN NOT best.sure THEN 'maybe' ELSE 'no' END",
        _KEY: "best.key",
        _PROBABILITY: "round(best.probability, 4)",
        _MATCHES: "coalesce(best.matches, 0)",
    }
    query = f"""SELECT {select_extended("t", table.columns, added)} FROM t LEFT JOIN (
                    SELECT *, count(*) FILTER (sure) OVER (PARTITION BY asked) AS matches FROM p
                    QUALIFY row_number() OVER (PARTITION BY asked ORDER BY sure DESC, weight DESC, key) = 1
                ) AS best ON best.asked = t.{ROW}"""
    return steps.step(query, t=ByKey(table, [ROW]), p=ByKey(named, ["asked"]))
