from argparse import Namespace
from unittest.mock import Mock

import pytest

from dfarchitect.cli import commands
from dfarchitect.columns import Column
from dfarchitect.designer.worker.computing import ClearCache
from dfarchitect.formats.databases.remembered import recall, remember


@pytest.mark.parametrize("clear", [lambda: commands.cache(Namespace(clear=True)), lambda: ClearCache().perform(Mock())])
def test_clearing_the_cache_forgets_the_columns(clear, tmp_path, monkeypatch):
    monkeypatch.setenv("DFARCHITECT_CACHE", str(tmp_path))
    remember("crm", (Column("Name"),))
    assert recall("crm") == (Column("Name"),)
    clear()
    assert recall("crm") is None
