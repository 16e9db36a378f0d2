"""A domain made ready for use, with the values and columns of its reference table or plug-in."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from qkb.domains.model import CORRECT, INVALID, Domain, Source, Thresholds, Value, value_key
from qkb.domains.published import Published, published
from qkb.errors import KnowledgeError, unknown
from qkb.own.folder import DOMAINS
from qkb.stamps import file_stamp

PLUGIN_GROUP = "dfarchitect.domain_sources"
MOVED_TABLES: dict[tuple[Path, str], Path] = {}
"""For the copy of a knowledge folder on another computer: by folder and named file, where a reference table is."""
Cells = Sequence[str | None]


class Table(NamedTuple):
    columns: Sequence[str]
    rows: Sequence[Cells]
    fractions: Sequence[int] = ()
    """The columns that the file holds as numbers with decimals, which are written here with a point."""

    def rows_with(self, decimal_mark: str) -> Sequence[Cells]:
        if decimal_mark == "." or not self.fractions:
            return self.rows
        return [
            [cell.replace(".", decimal_mark) if cell and at in self.fractions else cell for at, cell in enumerate(row)]
            for row in self.rows
        ]


TableReader = Callable[[Path, str], Table]
"""Takes a file and a sheet's name, which may be empty. Raises KnowledgeError."""


class Plugin(Protocol):
    """What an entry point names: a module or an object."""

    columns: Sequence[str]

    def version(self) -> str:
        """Must differ whenever the rows do."""

    def rows(self) -> Iterable[Sequence[object]]: ...


@dataclass(frozen=True)
class ReadyDomain:
    domain: Domain
    """With the source's values after its own."""
    thresholds: Thresholds
    columns: tuple[str, ...] = ()
    """Those of the source that can be appended."""
    cells: Mapping[str, tuple[str | None, ...]] = field(default_factory=dict)
    """By `value_key`."""

    def appended(self, value: str) -> tuple[str | None, ...]:
        """The source's cells for a value, or else for its leading value."""
        found = self.cells.get(value_key(value)) or self.cells.get(value_key(self.domain.leader_of(value)))
        return found or (None,) * len(self.columns)


def ready_domain(folder: str | Path, name: str, read_table: TableReader) -> ReadyDomain:
    """The published domain. It is kept in memory until it, or its source, changes."""
    base = published(folder)
    return _ready(base, base.domain(name).name, read_table, version_of(folder, name))


def version_of(folder: str | Path, name: str) -> str:
    """Of all that a published domain's results depend on. Reads no rows of its source."""
    base = published(folder)
    source = base.domain(name).source
    return f"{base.label}, {source_version(base.folder, source)}" if source else base.label


def source_version(folder: Path, source: Source) -> str:
    if source.plugin:
        return f"{source.plugin} {_from_plugin(source.plugin, lambda plugin: plugin.version())}"
    path = _existing_file(folder, source)
    try:
        return f"{path.name} {_file_digest(path, file_stamp(path))}"
    except OSError as error:
        raise KnowledgeError(f"The reference table {path} cannot be read: {error.strerror}.") from error


def plugin_names() -> list[str]:
    """Runs none of them."""
    return sorted(entry_points(group=PLUGIN_GROUP).names)


def source_table(folder: Path, source: Source, read_table: TableReader) -> Table:
    if source.plugin:
        table: Table = _from_plugin(source.plugin, _plugin_table)
        return table
    return read_table(_existing_file(folder, source), source.sheet)


def make_ready(domain: Domain, defaults: Thresholds, folder: Path, read_table: TableReader) -> ReadyDomain:
    """For any domain, such as one of the draft. What the domain itself says of a value wins over its source."""
    if not domain.source:
        return ReadyDomain(domain, domain.thresholds(defaults))
    table = source_table(folder, domain.source, read_table)
    leading = _position(table, domain.source.column) if domain.source.column else 0
    synonyms = [_position(table, name) for name in domain.source.synonym_columns]
    others = [at for at in range(len(table.columns)) if at != leading]
    groups: dict[str, list[Cells]] = defaultdict(list)
    for row in table.rows_with(domain.decimal_mark):
        if key := value_key(row[leading] or ""):
            groups[key].append(row)
    leaders = {key: _usual([row[leading] or "" for row in groups[key]]) for key in sorted(groups)}
    drawn = [Value(text) for key, text in leaders.items() if key not in domain.by_key]
    drawn += _synonyms(domain, groups, leaders, synonyms)
    return ReadyDomain(
        replace(domain, values=(*domain.values, *drawn)),
        domain.thresholds(defaults),
        tuple(table.columns[at] for at in others),
        {key: _agreed(rows, others) for key, rows in groups.items()},
    )


@lru_cache(maxsize=64)
def _ready(base: Published, name: str, read_table: TableReader, version: str) -> ReadyDomain:
    ready = make_ready(base.domain(name), base.thresholds, base.folder, read_table)
    domain = ready.domain
    # A correction may lead to a value that the source has dropped since it was published.
    targets = (value.correct_to for value in base.domain(name).values if domain.source and value.correct_to)
    lost = {value_key(text): Value(text) for text in targets if not domain.find(text)}
    return replace(ready, domain=replace(domain, values=(*domain.values, *lost.values()))) if lost else ready


@lru_cache(maxsize=64)
def _file_digest(path: Path, state: object) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:12]


def _existing_file(folder: Path, source: Source) -> Path:
    if moved := MOVED_TABLES.get((folder, source.file)):
        return moved
    if not (path := folder / source.file).is_file():
        raise KnowledgeError(f"The reference table {path} {'is no file' if path.exists() else 'does not exist'}.")
    inside = [path.resolve().is_relative_to(place.resolve()) for place in (folder, folder / DOMAINS)]
    if inside == [True, False]:
        raise KnowledgeError(f"Move the reference table {source.file} to {DOMAINS}/tables, or out of the folder.")
    return path


def _position(table: Table, name: str) -> int:
    keys = list(map(value_key, table.columns))
    if value_key(name) not in keys:
        raise KnowledgeError(unknown("column of the source", name, table.columns))
    return keys.index(value_key(name))


def _usual(spellings: list[str]) -> str:
    """The commonest, and not the first, so that the order of the rows does not count."""
    if len(spellings) > 1:
        counts = Counter(spellings)
        spellings = [min(counts, key=lambda text: (-counts[text], text.isupper(), text))]
    return " ".join(spellings[0].split())


def _agreed(rows: list[Cells], columns: list[int]) -> tuple[str | None, ...]:
    """Where the rows of one value differ, none of them is taken for the truth."""
    return tuple([rows[0][at] if len(rows) == 1 or len({row[at] for row in rows}) == 1 else None for at in columns])


def _synonyms(
    domain: Domain, groups: Mapping[str, list[Cells]], leaders: Mapping[str, str], columns: list[int]
) -> list[Value]:
    """One that stands beside two leading values is correct, and leads to neither."""
    found: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for key, rows in groups.items() if columns else ():
        own = domain.by_key.get(key)
        if own and own.status == INVALID:
            continue
        leader = domain.leader_of(leaders[key])
        for text in filter(None, (row[at] for row in rows for at in columns)):
            found[value_key(text)].append((text, leader))
    values = []
    for key in sorted(found.keys() - leaders.keys() - domain.by_key.keys() - {""}):
        texts, led_by = zip(*found[key], strict=True)
        leader = led_by[0] if len(set(led_by)) == 1 and value_key(led_by[0]) != key else ""
        values.append(Value(_usual(list(texts)), CORRECT, leader))
    return values


def _from_plugin(name: str, ask: Callable[[Plugin], Any]) -> Any:
    """A folder can only name what the user has installed."""
    installed = entry_points(group=PLUGIN_GROUP)
    if name not in installed.names:
        others = f" Installed are: {', '.join(sorted(installed.names))}." if installed else ""
        raise KnowledgeError(f"The plug-in {name!r} is not installed.{others}")
    try:
        return ask(installed[name].load())
    except Exception as error:
        raise KnowledgeError(f"The plug-in {name!r} failed: {type(error).__name__}: {error}") from error


def _plugin_table(plugin: Plugin) -> Table:
    columns = list(map(str, plugin.columns))
    rows = [[None if cell is None else str(cell) for cell in row] for row in plugin.rows()]
    if not columns or any(len(row) != len(columns) for row in rows):
        raise ValueError(f"every row must have a cell for each of the columns {columns}")
    return Table(columns, rows)
