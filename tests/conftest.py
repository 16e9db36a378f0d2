import os

import pytest
from hypothesis import HealthCheck, settings

from tests.workbench import Workbench

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def private_home(tmp_path_factory, monkeypatch):
    """Keeps tests out of the user's cache, settings and documents."""
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("DFARCHITECT_CACHE", str(home / "cache"))
    for name in ("CONFIG_HOME", "DATA_HOME", "DOCUMENTS_DIR"):
        monkeypatch.setenv(f"XDG_{name}", str(home / name.lower()))
    return home


@pytest.fixture
def bench(tmp_path):
    return Workbench(tmp_path)
