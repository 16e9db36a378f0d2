"""A preview's rows on disk, so that browsing them never runs a node or reads a database again."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from dfarchitect.columns import HIDDEN_PREFIX

TWIN = f"{HIDDEN_PREFIX}twin"
"""The hidden column with a row's position in the table that is shown beside its own; the first, of several."""
DROPPED = f"{HIDDEN_PREFIX}dropped"
"""The hidden column that tells whether a row of an input did not come out."""


class KeptInput(NamedTuple):
    label: str
    linked: bool
    """Whether its rows come out with the ids that they have here."""
    traced: bool = False
    """Whether they get other ids, and the file of origins tells which."""

    @property
    def has_twins(self) -> bool:
        return self.linked or self.traced


@dataclass(frozen=True)
class Kept:
    folder: Path
    inputs: tuple[KeptInput, ...] = ()
    has_all_inputs: bool = True
    """Otherwise only the linked input has a file."""
    compared: tuple[tuple[str, str], ...] = ()
    """Each column that the node may have rewritten, with the column of the linked input that it comes from."""

    @property
    def file(self) -> Path:
        return self.folder / "rows.parquet"

    @property
    def origins_file(self) -> Path:
        return self.folder / "origins.parquet"

    def input_file(self, number: int) -> Path:
        return self.folder / f"input-{number}.parquet"


def changed(number: int) -> str:
    """The hidden column that is true where a compared column changed, and otherwise missing."""
    return f"{HIDDEN_PREFIX}changed_{number}"


def before(number: int) -> str:
    """The hidden column with a compared column's old values."""
    return f"{HIDDEN_PREFIX}before_{number}"
