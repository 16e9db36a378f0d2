"""Where the product keeps what it can work out again."""

import os
from pathlib import Path

import platformdirs


def cache_home() -> Path:
    return Path(os.environ.get("DFARCHITECT_CACHE") or platformdirs.user_cache_path("dfarchitect", False)).absolute()
