"""Hands a table to the window as a file, which it maps into memory instead of reading."""

import uuid
from pathlib import Path
from typing import TYPE_CHECKING

from dfarchitect.designer.worker.protocol import Task

if TYPE_CHECKING:
    import pyarrow as pa


def arrow_file(rows: "pa.Table", task: Task) -> Path:
    import pyarrow as pa

    file = task.folder / f"{uuid.uuid4().hex}.arrow"
    with pa.ipc.new_file(str(file), rows.schema) as writer:
        writer.write_table(rows)
    return file


def with_cluster_numbers(rows: "pa.Table", clustered: "pa.ChunkedArray | None" = None) -> "pa.Table":
    """`clustered` tells which rows share a cluster, where some of its rows may have been filtered out."""
    import numpy as np
    import pyarrow as pa

    clusters = rows["cluster_id"].combine_chunks().dictionary_encode(null_encoding="encode").indices.to_numpy()
    several = np.bincount(clusters) > 1
    if clustered is not None:
        several[clusters] = clustered.to_numpy()
    return rows.append_column("", pa.array((np.cumsum(several) * several)[clusters], pa.int64()))
