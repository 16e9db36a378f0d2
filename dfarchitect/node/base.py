"""The contract between a node and the rest of the product."""

import inspect
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from enum import StrEnum
from pathlib import Path
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, ClassVar, Generic, NamedTuple, TypeVar, get_args

from pydantic import JsonValue

from dfarchitect.columns import Columns, extended
from dfarchitect.engine.context import Context
from dfarchitect.engine.on_lists import ListStep, mapping
from dfarchitect.engine.steps import ValueMap
from dfarchitect.engine.table import Table
from dfarchitect.node.ports import Cell, InputPort, OutputPort
from dfarchitect.node.settings import Settings

if TYPE_CHECKING:
    from dfarchitect.setup.sample import Sample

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


class NamedInFile(NamedTuple):
    """A column that a node finds by a name in a file, which other jobs may share."""

    column: str
    file: Path
    setting: str
    entry: Mapping[str, str]
    """Added to the list `setting` with a `column`, it makes the node use that column in its place."""


class Node(ABC, Generic[S]):
    """Subclass `Node[YourSettings]`. The docstring is the help; its first line is the summary.

    A node is made from checked settings: variables are replaced, paths are absolute, and columns
    exist and are spelt as the input spells them.
    """

    type_name: ClassVar[str]
    """The node's `type` in a job file."""
    title: ClassVar[str]
    category: ClassVar[Category]
    icon: ClassVar[str] = ""
    """SVG shapes on a grid of 24 by 24, drawn as lines on the category's colour. Empty gives the category's icon."""
    settings_model: ClassVar[type[Settings]]
    inputs: tuple[InputPort, ...] = (InputPort(),)
    outputs: tuple[OutputPort, ...] = (OutputPort(),)
    """Where ports depend on settings, set them in `__init__`; these serve until the settings are valid."""
    row_local: bool = False
    """Whether each row's result depends on that row alone, so that the head of a source previews truly."""
    cacheable: bool = True
    """False for a node that reads something without a version, such as a database."""
    commits: bool = False
    """Whether it stages a transaction. A run then never takes its result from the cache, though a preview may."""
    runs_alone: ClassVar[bool] = True
    """Whether it runs on the caller's thread, with no other node at work. Not inherited; false for built-in nodes."""
    source_unit: ClassVar[str] = "Line"
    """For a source: what the column `line` of its rejects counts."""
    keeps_rows: bool = True
    """Whether every row comes out or is rejected exactly once. The engine fails a run that breaks this."""

    feeders: Mapping[str, Sequence[str]] = MappingProxyType({})
    """By input port, where each of its wires starts, as `node` or `node.port`."""
    job_path: Path | None = None
    """The file of the outermost job, if it is saved."""
    full_id: str = ""
    """The node's name in its job; inside an embedded job, as `outer/inner`."""
    topic_prefix: str = ""
    """Inside an embedded job, the names under which the nodes that embed it are remembered, as `outer/`."""

    def __init_subclass__(cls) -> None:
        cls.runs_alone = vars(cls).get("runs_alone", not cls.__module__.startswith("nodes."))
        for base in cls.__dict__.get("__orig_bases__", ()):
            for argument in get_args(base):
                if isinstance(argument, type) and issubclass(argument, Settings):
                    cls.settings_model = argument

    def __init__(self, settings: S) -> None:
        self.settings = settings

    def check(self) -> None:
        """Raise SettingError for settings that do not fit together or name something absent."""

    def check_beside(self, others: Sequence["Node[Any]"]) -> None:
        """Raise SettingError for settings that clash with those of the job's other nodes."""

    @abstractmethod
    def columns(self, inputs: InputSchemas) -> OutputSchemas:
        """The columns that `run` will give. Reads no more than a header."""

    def likely_columns(self) -> OutputSchemas:
        """For the ports that `columns` leaves unknown, what forms may offer. No run relies on it."""
        return {}

    @abstractmethod
    def run(self, context: Context) -> Tables:
        """Compute a table for each output port. Effects are only staged, through the context."""

    def keeps_row_ids(self) -> bool:
        """Whether each row that comes out has the id that it came in with."""
        return self.row_local

    def trace(self, context: Context, port: str, given: Table) -> Table | None:
        """Where the rows `given` on a port come from, if they have new ids. Only a preview beside its input asks.

        By row id, a column `relational.tracing.origin(n)` for each wire of which a row has one row at most.
        """
        return None

    def rewritten_columns(self, existing: Columns) -> Mapping[str, str]:
        """For each added column that is a new form of an input column, that one's name. The preview compares them."""
        return {}

    def named_in_files(self) -> Sequence[NamedInFile]:
        """For renaming a column, which never changes another file."""
        return ()

    def judges_rows_alone(self) -> bool:
        """Whether each row's result depends only on that row and on whole references, so requests may share a pass."""
        return self.row_local

    def on_lists(self, columns: Columns) -> ListStep | None:
        """What `run` gives on its first output for an input with these columns, where that needs no query.

        Only for a node that passes every row on. A served job then answers without the database.
        """
        return None

    def drill(self, context: Context, cell: Cell) -> Table:
        """Exactly the input rows behind a cell of one of a port's `counts` or `leads`."""
        raise NotImplementedError

    def versions(self) -> Mapping[str, str]:
        """The version of anything that the node reads besides its inputs and its path settings.

        The run report states these, and a cached result is reused only while they stay the same.
        """
        return {}

    def can_illustrate(self) -> bool:
        return False

    def illustrate(self, rows: Sequence[Mapping[str, str | None]]) -> str:
        """What the settings make of the first rows of the input, for the form to show."""
        return ""

    def suggest(self) -> dict[str, JsonValue]:
        """Settings worked out from the data. A node that overrides this gets a Suggest button."""
        return {}

    @classmethod
    def suggest_from(cls, samples: Sequence["Sample"]) -> dict[str, JsonValue]:
        """Like `suggest`, but from the rows on each of its wires, and before any setting is valid."""
        return {}

    @classmethod
    def suggests_from_rows(cls) -> bool:
        return inspect.getattr_static(cls, "suggest_from") is not vars(Node)["suggest_from"]

    @classmethod
    def can_suggest(cls) -> bool:
        return cls.suggest is not Node.suggest or cls.suggests_from_rows()

    @classmethod
    def summary(cls) -> str:
        return (cls.__doc__ or cls.title).strip().splitlines()[0]


class ColumnAdder(Node[S]):
    """A node that passes every row on, with more columns."""

    @abstractmethod
    def added_columns(self) -> Columns: ...

    def keeps_row_ids(self) -> bool:
        return True

    def columns(self, inputs: InputSchemas) -> OutputSchemas:
        return {"out": extended(inputs["in"][0], self.added_columns())}


class ValueMapper(ColumnAdder[S]):
    """A node that adds columns worked out in Python, once for each distinct value."""

    row_local = True

    @abstractmethod
    def maps(self) -> Sequence[ValueMap]: ...

    def later_maps(self) -> Sequence[ValueMap]:
        """Maps that may read what `maps` adds."""
        return ()

    def prepare(self, context: Context) -> None:
        """Learn from the whole input what `maps` needs. A node that does is not row-local."""

    def added_columns(self) -> Columns:
        return _outputs([*self.maps(), *self.later_maps()])

    def run(self, context: Context) -> Tables:
        self.prepare(context)
        table = context.input()
        for maps in filter(None, (self.maps(), self.later_maps())):
            table = context.steps.map_distinct(table, maps)
        return {"out": table}

    def on_lists(self, columns: Columns) -> ListStep | None:
        only_maps = self.row_local and type(self).run is ValueMapper.run
        return mapping(columns, self.maps(), self.later_maps()) if only_maps else None

    @staticmethod
    def columns_after(existing: Columns, maps: Sequence[ValueMap]) -> Columns:
        return extended(existing, _outputs(maps))


def _outputs(maps: Sequence[ValueMap]) -> Columns:
    return tuple(column for value_map in maps for column in value_map.outputs)
