"""How a column writes its numbers and dates."""

from dataclasses import dataclass

from dfarchitect.errors import SettingPath

AUTOMATIC = "automatic"
DATE_ORDERS = ("dmy", "mdy", "ymd")


@dataclass(frozen=True)
class Conventions:
    decimal_mark: str = AUTOMATIC
    date_order: str = AUTOMATIC
    date_format: str | None = None
    settings: SettingPath = ()
    """The group of settings to blame where a column leaves its conventions open."""
