"""The version under which match codes are comparable."""

import hashlib
import json
from functools import cache
from importlib.metadata import version
from pathlib import Path

from qkb.built_in import read_toml
from qkb.layers import Layers

# Raise this when a change to the code changes any match code. The golden tests say when.
KNOWLEDGE_VERSION = 1
# Their tables reach parses and codes, so their versions are part of ours.
DATA_PACKAGES = ("anyascii", "email-validator", "nicknames", "phonenumbers", "python-stdnum", "zipcodes")


def _canonical(content: object) -> bytes:
    return json.dumps(content, sort_keys=True, default=str).encode()


@cache
def _digest_of_built_in(folder: Path) -> bytes:
    digest = hashlib.sha256()
    paths = {path.relative_to(folder).as_posix(): path for path in folder.rglob("*.*")}
    for name, path in sorted(paths.items()):
        if path.suffix == ".toml":
            digest.update(name.encode() + b"\0" + _canonical(read_toml(path)))
        elif path.suffix in (".csv", ".txt"):
            # A checkout on Windows may change line ends, but not the knowledge.
            digest.update(name.encode() + b"\0" + path.read_bytes().replace(b"\r", b""))
    return digest.digest()


def version_of(locale: str, layers: Layers) -> str:
    """Follows what the files say: comments, notes and the way a user's table is saved do not count."""
    digest = hashlib.sha256(" ".join(map(version, DATA_PACKAGES)).encode())
    for folder in layers.folders:
        digest.update(_digest_of_built_in(folder))
    for table in layers.own.tables:
        if table.entries:
            digest.update(_canonical([table.file, [entry.values() for _, entry in table.entries]]))
    for document in layers.own.documents:
        digest.update(_canonical([document.file, document.content]))
    return f"{locale}-{KNOWLEDGE_VERSION}-{digest.hexdigest()[:12]}"
