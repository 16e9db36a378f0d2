"""Keeps a table as Parquet for the engine itself, and gives it back with exactly the types that it had."""

import glob
import json
import re
from collections.abc import Mapping
from pathlib import Path

from duckdb import DuckDBPyConnection

from dfarchitect.columns import TEXT
from dfarchitect.engine.database import types_of
from dfarchitect.engine.sql import cast, identifier, literal

_HARMED_BY_PARQUET = re.compile(r"\b(?:U?HUGEINT|INTERVAL|TIME WITH TIME ZONE|BIT|UNION)\b")


def save_view(cursor: DuckDBPyConnection, view: str, path: Path) -> None:
    """Parquet would round some types, so these go as text, and the file notes every column's true type."""
    types = types_of(cursor.table(view))
    select = _select_as(
        types, {name: TEXT if _HARMED_BY_PARQUET.search(kind) else kind for name, kind in types.items()}
    )
    options = f"FORMAT parquet, COMPRESSION lz4, KV_METADATA {{types: {literal(json.dumps(types))}}}"
    cursor.execute(f"COPY (SELECT {select} FROM {view}) TO {literal(str(path))} ({options})")


def saved_location(cursor: DuckDBPyConnection, path: Path) -> str:
    """What a query can name after FROM, to read a file that `save_view` wrote."""
    pattern = glob.escape(str(path))
    location = f"read_parquet({literal(pattern)}, hive_partitioning = false)"
    [(noted,)] = cursor.execute("SELECT value FROM parquet_kv_metadata(?) WHERE key = 'types'", [pattern]).fetchall()
    stored, types = types_of(cursor.sql(f"FROM {location}")), json.loads(noted)
    return location if stored == types else f"(SELECT {_select_as(stored, types)} FROM {location})"


def _select_as(types: Mapping[str, str], wanted: Mapping[str, str]) -> str:
    return ", ".join(f"{cast(identifier(name), types[name], wanted[name])} AS {identifier(name)}" for name in types)
