"""The local back end for a request's few rows, where planning a query takes longer than running it."""

from collections.abc import Sequence

import pyarrow as pa

from dfarchitect.columns import Column
from dfarchitect.engine.local import LocalSteps
from dfarchitect.engine.lookups import extended_query, keys_of
from dfarchitect.engine.steps import Anyhow, ValueMap, Whole
from dfarchitect.engine.table import ROW, Table
from dfarchitect.engine.value_batches import apply

_FEW_ROWS = 1_000


class RequestSteps(LocalSteps):
    def map_distinct(self, table: Table, maps: Sequence[ValueMap], then: str = "FROM t") -> Table:
        """In two queries, however many maps there are."""
        if not (maps and 0 < table.rows <= _FEW_ROWS):
            return super().map_distinct(table, maps, then)
        keys = [key for one in maps for key in keys_of(table, one)]
        outputs = [column for one in maps for column in one.outputs]
        cells = [*keys, *(f"CAST(NULL AS {column.type})" for column in outputs)]
        select = ", ".join(f"{cell} AS cell_{n}" for n, cell in enumerate(cells))
        given = self.collect(f"SELECT {select}, {ROW} FROM t", t=Anyhow(table))
        results, key_at, output_at = {ROW: given[ROW]}, 0, len(keys)
        for one in maps:
            self._cancellation.check()
            nulls = given.select(range(output_at, output_at := output_at + len(one.outputs)))
            mapped = _mapped(one, given.select(range(key_at, key_at := key_at + len(one.inputs))), nulls.schema)
            results |= dict(zip(mapped.column_names, mapped.columns, strict=True))
        added: dict[Column, str] = {
            column: f"CAST(results.cell_{n} AS {column.type})" for n, column in enumerate(outputs, len(keys))
        }
        query = extended_query(table, added, f"JOIN results USING ({ROW})", then)
        return self.step(query, given=Anyhow(table), results=Whole(pa.table(results)))


def _mapped(value_map: ValueMap, keys: pa.Table, outputs: pa.Schema) -> pa.Table:
    """The function's results for each row of `keys`. It sees each distinct one once."""
    rows = list(map(repr, keys.to_pylist()))  # A list cannot be hashed.
    firsts = {row: n for n, row in reversed(list(enumerate(rows)))}
    places = {row: n for n, row in enumerate(firsts)}
    [distinct] = keys.take(list(firsts.values())).combine_chunks().to_batches()
    return apply(value_map.function, outputs, distinct).select(outputs.names).take([places[row] for row in rows])
