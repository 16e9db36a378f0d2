"""Opens DuckDB as every back end needs it: offline, in UTC and within a memory limit."""

import duckdb
import psutil

from dfarchitect.engine.sql import literal
from dfarchitect.errors import JobError


def default_megabytes() -> int:
    return min(2_000, psutil.virtual_memory().total // 2 // 10**6)


def connect(spill_folder: str, memory_limit: str) -> duckdb.DuckDBPyConnection:
    connection = duckdb.connect(
        config={
            "autoinstall_known_extensions": False,
            "autoload_known_extensions": False,
            "python_enable_replacements": False,
            "preserve_insertion_order": False,
            "temp_directory": spill_folder,
            # A checkpoint compresses every table, although each is about to be dropped.
            "checkpoint_threshold": "1000TB",
        }
    )
    try:
        connection.execute(f"SET GLOBAL TimeZone = 'UTC'; SET memory_limit = {literal(memory_limit)}")
    except duckdb.Error as error:
        connection.close()
        raise JobError(f"'{memory_limit}' cannot be the memory limit. Give a size such as 500MB or 4GB.") from error
    return connection


def types_of(relation: duckdb.DuckDBPyRelation) -> dict[str, str]:
    return dict(zip(relation.columns, map(str, relation.types), strict=True))
