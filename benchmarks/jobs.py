"""Writes the jobs that benchmarks run."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path

Step = tuple[str, Mapping[str, object]]
"""A node's type, which is its id too, and its settings."""


def write_job(path: Path, nodes: Iterable[Mapping[str, object]]) -> Path:
    path.write_text(json.dumps({"format": 1, "nodes": list(nodes)}), encoding="utf-8")
    return path


def write_chain(path: Path, *steps: Step) -> Path:
    """A job in which each node feeds the next."""
    nodes = (
        {"id": kind, "type": kind, "inputs": {"in": steps[n - 1][0]} if n else {}, "settings": settings}
        for n, (kind, settings) in enumerate(steps)
    )
    return write_job(path, nodes)


def write_file_job(folder: Path, *steps: Step) -> Path:
    """A chain from the folder's in.csv to its out.csv."""
    read, write = ("text_input", {"path": "in.csv"}), ("text_output", {"path": "out.csv"})
    return write_chain(folder / "job.dfjob", read, *steps, write)
