"""Brings the results of value maps to the rows that they are for.

A look-up is a table of distinct keys, key_0, key_1 …, beside a function's results, out_0, out_1 …
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from dfarchitect.columns import HIDDEN_PREFIX, Column, Columns
from dfarchitect.engine.sql import cast, identifier, select_extended
from dfarchitect.engine.steps import Anyhow, ByKey, Input, Steps, ValueMap, Whole
from dfarchitect.engine.table import Table

_KEY, _RESULT = f"{HIDDEN_PREFIX}lookup_key", f"{HIDDEN_PREFIX}lookup_result"


@dataclass(frozen=True)
class Lookup:
    table: Table
    keys: Sequence[str]
    """SQL for each key of a row of `t`."""
    outputs: Columns


def keys_of(table: Table, value_map: ValueMap) -> list[str]:
    types = dict(table.columns)
    return [cast(f"t.{identifier(name)}", types.get(name, ""), kind) for name, kind in value_map.inputs]


def named_keys(keys: Sequence[str]) -> str:
    return ", ".join(f"{key} AS key_{n}" for n, key in enumerate(keys))


def named_results(value_map: ValueMap) -> Columns:
    return tuple(Column(f"out_{n}", column.type) for n, column in enumerate(value_map.outputs))


def joined_at_once(table: Table, lookups: Sequence[Lookup], then: str) -> tuple[str, dict[str, Input]]:
    """A query and its inputs. It is the fastest way, but needs room for all the look-ups together."""
    added = {c: f"lookup_{n}.out_{at}" for n, lookup in enumerate(lookups) for at, c in enumerate(lookup.outputs)}
    joins = (f"LEFT JOIN lookup_{n} ON {_equal(lookup.keys, f'lookup_{n}')}" for n, lookup in enumerate(lookups))
    inputs: dict[str, Input] = {f"lookup_{n}": Whole(lookup.table) for n, lookup in enumerate(lookups)}
    return extended_query(table, added, " ".join(joins), then), {"given": Anyhow(table), **inputs}


def joined_in_turn(steps: Steps, table: Table, lookups: Sequence[Lookup], then: str) -> Table:
    """The same rows, with one join to a step, both sides of which may be split."""
    columns = {f"t.{identifier(name)}": name for name, _ in table.columns}
    # A step is split by columns, so a key that is cast becomes one.
    casts = dict.fromkeys(key for lookup in lookups for key in lookup.keys if key not in columns)
    hidden = {key: f"{_KEY}_{n}" for n, key in enumerate(casts)}
    rows, added = table, dict[Column, str]()
    if hidden:
        rows = steps.step(f"SELECT *, {', '.join(f'{k} AS {n}' for k, n in hidden.items())} FROM t", t=Anyhow(rows))
    for n, lookup in enumerate(lookups):
        key = [(columns | hidden)[one] for one in lookup.keys]
        results = ", ".join(f"l.out_{at} AS {_RESULT}_{n}_{at}" for at in range(len(lookup.outputs)))
        rows = steps.step(
            f"SELECT t.*, {results} FROM t LEFT JOIN l ON {_equal([f't.{identifier(name)}' for name in key], 'l')}",
            t=ByKey(rows, key),
            l=ByKey(lookup.table, [f"key_{at}" for at in range(len(key))]),
        )
        added |= {column: f"t.{_RESULT}_{n}_{at}" for at, column in enumerate(lookup.outputs)}
    return steps.step(extended_query(table, added, "", then), given=Anyhow(rows))


def _equal(keys: Sequence[str], alias: str) -> str:
    return " AND ".join(f"{key} IS NOT DISTINCT FROM {alias}.key_{n}" for n, key in enumerate(keys))


def extended_query(table: Table, added: Mapping[Column, str], joins: str, then: str) -> str:
    """The query `then`, in which `t` is the input `given` with the columns that come from the joins."""
    query = f"SELECT {select_extended('t', table.columns, added)} FROM given AS t {joins}"
    return f"WITH t AS NOT MATERIALIZED ({query}) {then}"
