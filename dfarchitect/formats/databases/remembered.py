"""The columns that a table or query had when it was last read, for forms to offer. No run relies on them."""

import hashlib
import json
import shutil
from contextlib import suppress
from pathlib import Path

from dfarchitect.cache_home import cache_home
from dfarchitect.columns import Column, Columns
from dfarchitect.errors import UserError
from dfarchitect.staging import write_whole


def remember(source: object, columns: Columns) -> None:
    with suppress(OSError, UserError):
        _file(source).parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        write_whole(_file(source), json.dumps(columns))


def recall(source: object) -> Columns | None:
    with suppress(OSError, ValueError, TypeError):
        return tuple(Column(*column) for column in json.loads(_file(source).read_bytes()))
    return None


def forget_all() -> None:
    shutil.rmtree(_folder(), ignore_errors=True)


def _file(source: object) -> Path:
    return _folder() / hashlib.sha256(ascii(source).encode()).hexdigest()


def _folder() -> Path:
    return cache_home() / "database-columns"
