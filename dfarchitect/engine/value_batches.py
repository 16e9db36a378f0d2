"""Runs a value map's function on one batch. The pool's processes import this, so it imports little."""

import gc
from collections.abc import Callable, Sequence

import pyarrow as pa


def apply(function: Callable[..., Sequence[Sequence[object]]], outputs: pa.Schema, keys: pa.RecordBatch) -> pa.Table:
    """The keys beside the function's results."""
    # A batch makes many short-lived objects, and each collection would walk the knowledge base's tables.
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        results = function(*(column.to_pylist() for column in keys.columns))
        arrays = [pa.array(values, field.type) for values, field in zip(results, outputs, strict=True)]
        del results
    finally:
        if was_collecting:
            gc.enable()
    return pa.table([*keys.columns, *arrays], names=[*keys.schema.names, *outputs.names])
