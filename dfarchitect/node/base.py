"""The contract between a node and the rest of the product."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from enum import StrEnum
from typing import ClassVar, Generic, TypeVar, get_args

from pydantic import JsonValue

from dfarchitect.columns import Columns, extended
from dfarchitect.engine.context import Context
from dfarchitect.engine.steps import ValueMap
from dfarchitect.engine.table import Table
from dfarchitect.node.ports import InputPort, OutputPort
from dfarchitect.node.settings import Settings

S = TypeVar("S", bound=Settings)

InputSchemas = Mapping[str, Sequence[Columns]]
"""By input port, the columns on each of its wires."""
OutputSchemas = Mapping[str, Columns | None]
"""By output port, its columns, or None where they cannot be known before the run."""
Tables = Mapping[str, Table]


class Category(StrEnum):
    DATA_INPUTS = "Data Inputs"
    DATA_OUTPUTS = "Data Outputs"
    UTILITIES = "Utilities"
    PROFILING = "Profiling"
    QUALITY = "Quality"
    INTEGRATION = "Integration"
    ENRICHMENT = "Enrichment"
    MONITORING = "Monitoring"


class Node(ABC, Generic[S]):
    """Subclass `Node[YourSettings]`. The docstring is the help; its first line is the summary.

    A node is made from checked settings: variables are replaced, paths are absolute, and columns
    exist and are spelt as the input spells them.
    """

    type_name: ClassVar[str]
    """The node's `type` in a job file."""
    title: ClassVar[str]
    category: ClassVar[Category]
    settings_model: ClassVar[type[Settings]]
    inputs: tuple[InputPort, ...] = (InputPort(),)
    outputs: tuple[OutputPort, ...] = (OutputPort(),)
    """Where ports depend on settings, set them in `__init__`; these serve until the settings are valid."""
    row_local: bool = False
    """Whether each row's result depends on that row alone, so that the head of a source previews truly."""
    keeps_rows: bool = True
    """Whether every row comes out or is rejected exactly once. The engine fails a run that breaks this."""

    def __init_subclass__(cls) -> None:
        for base in cls.__dict__.get("__orig_bases__", ()):
            for argument in get_args(base):
                if isinstance(argument, type) and issubclass(argument, Settings):
                    cls.settings_model = argument

    def __init__(self, settings: S) -> None:
        self.settings = settings

    @abstractmethod
    def columns(self, inputs: InputSchemas) -> OutputSchemas:
        """The columns that `run` will give. Reads no more than a header."""

    @abstractmethod
    def run(self, context: Context) -> Tables:
        """Compute a table for each output port. Effects are only staged, through the context."""

    def fingerprint(self) -> str | None:
        """Text that changes with anything the node reads besides its inputs and its path settings.

        None means that its result must never come from the cache.
        """
        return ""

    def suggest(self) -> dict[str, JsonValue]:
        """Settings worked out from the data. A node that overrides this gets a Suggest button."""
        return {}

    @classmethod
    def can_suggest(cls) -> bool:
        return cls.suggest is not Node.suggest

    @classmethod
    def summary(cls) -> str:
        return (cls.__doc__ or cls.title).strip().splitlines()[0]


class ColumnAdder(Node[S]):
    """A node that passes every row on, with more columns."""

    @abstractmethod
    def added_columns(self) -> Columns: ...

    def columns(self, inputs: InputSchemas) -> OutputSchemas:
        return {"out": extended(inputs["in"][0], self.added_columns())}


class ValueMapper(ColumnAdder[S]):
    """A node that adds columns worked out in Python, once for each distinct value."""

    row_local = True

    @abstractmethod
    def maps(self) -> Sequence[ValueMap]: ...

    def added_columns(self) -> Columns:
        return tuple(column for value_map in self.maps() for column in value_map.outputs)

    def run(self, context: Context) -> Tables:
        return {"out": context.steps.map_distinct(context.input(), self.maps())}
