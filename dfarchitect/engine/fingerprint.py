"""Cache keys: a hash of everything that a node's result depends on."""

import hashlib
import json
import sys
import zlib
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

from dfarchitect import __version__
from dfarchitect.job.planned import PlannedNode
from qkb import stamps
from qkb.own.folder import DOMAINS


def cache_key(planned: PlannedNode, input_keys: Mapping[str, Sequence[str]], head: int | None) -> str | None:
    """None where the result must not be reused."""
    node = planned.node
    assert node is not None
    if not node.cacheable or planned.writes or not planned.outputs:
        return None
    inner = (
        [(one.full_id, cache_key(one, {}, None)) for one in planned.inner.plan.nodes.values()] if planned.inner else []
    )
    if not all(key for _, key in inner):
        return None
    packages = sorted({"dfarchitect", "qkb", type(node).__module__.partition(".")[0]})
    parts = [
        __version__,
        [_code_stamp(package) for package in packages],
        node.type_name,
        node.settings.model_dump(),
        input_keys,
        node.feeders if any(port.many for port in node.inputs) else None,
        [(path, file_stamp(path)) for path in planned.reads.values()],
        node.versions(),
        inner,
        head,
    ]
    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=str).encode()).hexdigest()


def file_stamp(path: Path) -> object:
    """Changes when the file, or any file in the folder, does.

    A knowledge folder's domains are left out, since a draft must change no key. A node that uses domains names their
    published version in `versions`.
    """
    if path.is_dir():
        inside = sorted(entry for entry in path.iterdir() if entry.name != DOMAINS)
        files = (file for entry in inside for file in (entry, *sorted(entry.rglob("*"))))
        return [(str(file), file_stamp(file)) for file in files if file.is_file()]
    with path.open("rb") as file:  # Some file systems keep times to the second only.
        start = zlib.crc32(file.read(1 << 20))
    return *stamps.file_stamp(path), start


@cache
def _code_stamp(package: str) -> int:
    """Tells apart two installs with one version number, as installs from a checkout are."""
    module = Path(sys.modules[package].__file__ or "")
    files = module.parent.rglob("*.*") if module.name == "__init__.py" else [module]
    return sum(file.stat().st_mtime_ns for file in files if "__pycache__" not in file.parts)
