"""Setting types. A field's annotation says what it is; forms, validation and the reference follow."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from dfarchitect.errors import SettingPath

OWN_OUTPUT = "(own output)"
ANY_INPUT = "(any input)"
FEEDERS = "(feeders)"


class Settings(BaseModel):
    """Base of a node's settings and of any group within them. A field's docstring is its help."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, defer_build=True)


@dataclass(frozen=True)
class ColumnOf:
    """Marks a setting that names a column of the table on an input port."""

    port: str = "in"


@dataclass(frozen=True)
class FileRole:
    """Marks a path that the node reads or writes."""

    mode: Literal["read", "write", "keep"]
    """A file to keep is one that the node adds to from run to run. It is no input and no output."""
    folder: bool = False
    patterns: tuple[str, ...] = ()
    """What a file dialog shows first, such as `*.csv`."""
    shared: bool = False
    """A file of many tables, which nodes with this mark may all read and write."""
    many: bool = False
    """Whether the path may hold `*` and `?`, and so stand for many files."""


@dataclass(frozen=True)
class Choices:
    """Marks a setting with values to offer, each with a label. With `open`, other values are allowed."""

    options: Callable[[], Sequence[tuple[Any, str]]]
    open: bool = False
    for_settings: Callable[[Mapping[str, Any], Path], Sequence[tuple[Any, str]]] | None = None
    """Gives the options where they depend on the node's other, unchecked settings and the job's folder."""


@dataclass(frozen=True)
class Formula:
    """Marks a setting in the expression language, over the columns of the table on an input port."""

    port: str = "in"
    aggregates: bool = False
    """Whether it may be about all rows together, as with `SUM`."""


@dataclass(frozen=True)
class ManyLines:
    """Marks text that a form edits in a box of several lines."""


@dataclass(frozen=True)
class Prominent:
    """Marks an inherited setting that a form shows at once, rather than under More options."""


@dataclass(frozen=True)
class Rare:
    """Marks a setting of the node's own that a form puts under More options."""


class Labels:
    """Marks a `Literal` with what a form calls its values, where their names do not say enough."""

    def __init__(self, **labels: str) -> None:
        self.labels = labels


@dataclass(frozen=True)
class NewName:
    """Marks text that names a column which the node gives, or part of such a name. Changing it renames the column."""

    replaces: bool = False
    """Whether it may name a column of the input, to replace it, and the rows below may read the result."""


@dataclass(frozen=True)
class MayNameColumn:
    """Marks text that is not checked as a column, but follows when a column of that name is renamed."""

    port: str = "in"


def _filled(value: object) -> object:
    if isinstance(value, str) and not value.strip():
        raise ValueError("This setting needs a value.")
    if isinstance(value, str) and "\0" in value:
        raise ValueError("This setting cannot hold a NUL character.")
    return value


Text = Annotated[str, BeforeValidator(_filled)]
FilePath = Annotated[Path, BeforeValidator(_filled)]
ExpressionText = Annotated[Text, Formula()]
InputColumn = Annotated[Text, ColumnOf()]
OwnColumn = Annotated[Text, ColumnOf(OWN_OUTPUT)]
"""A column of the node's own output. The node checks it itself."""
AnyInputColumn = Annotated[Text, ColumnOf(ANY_INPUT)]
"""A column that at least one wire brings."""
Feeder = Annotated[Text, ColumnOf(FEEDERS)]
"""Where one of the node's wires starts. The node checks it itself."""
InputColumns = Annotated[list[InputColumn], Field(min_length=1)]


def get_at(root: Any, place: SettingPath) -> Any:
    """The value at a place in settings, be they checked models or plain JSON."""
    for part in place:
        root = getattr(root, str(part)) if isinstance(root, BaseModel) else root[part]
    return root


def set_at(root: Any, place: SettingPath, value: object) -> None:
    parent = get_at(root, place[:-1])
    if isinstance(parent, BaseModel):
        setattr(parent, str(place[-1]), value)
    else:
        parent[place[-1]] = value
