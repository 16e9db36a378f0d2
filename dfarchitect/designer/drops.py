"""What a drag carries."""

from pathlib import Path

from PySide6.QtCore import QMimeData

from dfarchitect.job.file import SUFFIX
from dfarchitect.node.registry import node_types

NODE_TYPE_MIME = "application/x-dfarchitect-node-type"


def node_type_in(content: QMimeData) -> str | None:
    type_name = bytes(content.data(NODE_TYPE_MIME).data()).decode(errors="replace")
    return type_name if type_name in node_types() else None


def files_in(content: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in content.urls() if url.isLocalFile()]


def jobs_and_data(files: list[Path]) -> tuple[list[Path], list[Path]]:
    jobs = [path for path in files if path.suffix.lower() == SUFFIX]
    return jobs, [path for path in files if path not in jobs]
