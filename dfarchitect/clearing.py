"""Clears all that is kept only to save time: nodes' results, databases' columns and indexes of address files."""

from dfarchitect.engine.cache import Cache
from dfarchitect.formats.databases.remembered import forget_all
from dfarchitect.postal.directory.opening import forget_indexes


def clear_caches() -> int:
    """The number of bytes freed."""
    cache = Cache()
    size = cache.size()
    cache.clear()
    forget_all()
    return size + forget_indexes()
