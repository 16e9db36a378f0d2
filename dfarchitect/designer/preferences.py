"""What the designer remembers of its user from one start to the next."""

from pathlib import Path

import platformdirs
from PySide6.QtCore import QObject, QSettings

_MOST_RECENT = 8


class Preferences(QSettings):
    def __init__(self, parent: QObject) -> None:
        path = platformdirs.user_config_path("dfarchitect", False) / "designer.ini"
        super().__init__(str(path), QSettings.Format.IniFormat, parent)

    def recent_jobs(self) -> list[Path]:
        stored = self.value("recent", [], list)
        return [Path(path) for path in stored] if isinstance(stored, list) else []

    def remember_job(self, path: Path) -> None:
        paths = dict.fromkeys([path.absolute(), *self.recent_jobs()])
        self.setValue("recent", [str(known) for known in paths][:_MOST_RECENT])
