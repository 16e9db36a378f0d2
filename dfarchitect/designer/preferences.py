"""What the designer remembers of its user from one start to the next."""

from pathlib import Path

import platformdirs
from PySide6.QtCore import QObject, QSettings, Signal

_MOST_RECENT = 8


class Preferences(QSettings):
    recent_changed = Signal()

    def __init__(self, parent: QObject) -> None:
        path = platformdirs.user_config_path("dfarchitect", False) / "designer.ini"
        super().__init__(str(path), QSettings.Format.IniFormat, parent)

    def recent_jobs(self) -> list[Path]:
        stored = self.value("recent", [], list)
        return [Path(path) for path in stored] if isinstance(stored, list) else []

    def remember_job(self, path: Path) -> None:
        self._set_recent(list(dict.fromkeys([path.absolute(), *self.recent_jobs()])))

    def forget_job(self, path: Path) -> None:
        self._set_recent([known for known in self.recent_jobs() if known != path])

    def scheduler(self) -> str | None:
        """Where runs compute, unless on this computer without Dask."""
        return str(self.value("scheduler", "")) or None

    def set_scheduler(self, scheduler: str) -> None:
        self.setValue("scheduler", scheduler)

    def _set_recent(self, paths: list[Path]) -> None:
        self.setValue("recent", [str(path) for path in paths[:_MOST_RECENT]])
        self.recent_changed.emit()
