"""Marks on settings from which the form of a new node proposes values. They see what columns hold, never rows."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from pydantic import JsonValue

if TYPE_CHECKING:
    from dfarchitect.node.spec import SettingSpec

PERSON = ("full_name", "given_name", "family_name")
CONTACT = ("address", "phone", "email")
WHOLE_VALUES = ("full_name", "organization", *CONTACT)
PLACE = ("city", "state", "postal_code", "city_state_postal")
MATCHED = (*PERSON, "middle_name", "organization", *CONTACT, "address_line_2", "house_number", *PLACE, "birth_date")


class Inputs(Protocol):
    """What is known of the rows that reach a node."""

    @property
    def source_file(self) -> Path | None:
        """The first file that the nodes before it read."""

    def holdings(self, port: str) -> Mapping[str, str]:
        """What each recognised column holds, the likeliest first. `dfarchitect.setup.holdings` has the words."""

    def shared_key(self, port: str, other: str) -> tuple[str, str] | None:
        """A column of each port, by which their rows seem to belong together."""

    def is_free(self, path: Path) -> bool:
        """Whether no file has this path, and the job writes none there."""

    def written(self, path: Path) -> str:
        """The path as the job would hold it."""


@dataclass(frozen=True)
class Proposes:
    """Marks a setting of a node with a function that gives its first value, or None."""

    value: Callable[["SettingSpec", Inputs], JsonValue]


@dataclass(frozen=True, eq=False)
class FollowsColumn:
    """Marks a choice that says what the `column` beside it holds, with the choice for each holding."""

    choices: Mapping[str, str]


def columns_holding(inputs: Inputs, port: str, holdings: Sequence[str]) -> list[str]:
    found = inputs.holdings(port)
    return [name for wanted in holdings for name in found if found[name] == wanted]


def likely(*holdings: str) -> Proposes:
    """For a column, or a list of them: the one with the earliest of these holdings."""

    def first(spec: "SettingSpec", inputs: Inputs) -> JsonValue:
        for name in columns_holding(inputs, _port(spec.item or spec), holdings):
            return [name] if spec.item else name
        return None

    return Proposes(first)


def row_per_column(*holdings: str, also_in: Sequence[str] = ()) -> Proposes:
    """For a list of rows with a `column`: a row for each column with one of these holdings.

    With `also_in`, only for the columns that each of these ports has.
    """

    def rows(spec: "SettingSpec", inputs: Inputs) -> JsonValue:
        assert spec.item is not None
        column = next(member for member in spec.item.members if member.name == "column")
        found = columns_holding(inputs, _port(column), holdings)
        return [{"column": name} for name in found if all(name in inputs.holdings(port) for port in also_in)]

    return Proposes(rows)


def _port(spec: "SettingSpec") -> str:
    assert spec.column_of is not None
    return spec.column_of.port


def _shared_key(spec: "SettingSpec", inputs: Inputs) -> JsonValue:
    assert spec.item is not None
    one, other = spec.item.members
    pair = inputs.shared_key(_port(one), _port(other))
    return [{one.name: pair[0], other.name: pair[1]}] if pair else None


SHARED_KEY = Proposes(_shared_key)
"""For a list of rows that each pair a column of one input with a column of another."""


def beside_source(ending: str) -> Proposes:
    """For a file to write: a name that is not taken, from the source's name and an ending such as `_result.csv`."""

    def name(spec: "SettingSpec", inputs: Inputs) -> JsonValue:
        if not (source := inputs.source_file):
            return None
        stem, (word, _, suffix) = Path(source.name.removesuffix(".gz")).stem, ending.partition(".")
        paths = (source.with_name(f"{stem}{word}{f'_{n}' * (n > 1)}.{suffix}") for n in count(1))
        return inputs.written(next(filter(inputs.is_free, paths)))

    return Proposes(name)
