"""Makes and changes directories. The work is done on a copy, which replaces the file whole or not at all."""

import shutil
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from dfarchitect.checksums import stamp_of
from dfarchitect.errors import SettingError, UserError, suggest
from dfarchitect.postal.directory.contents import Source, source_of
from dfarchitect.postal.directory.entries import COUNTRY_CODES, Defaults, state_named
from dfarchitect.postal.directory.opening import release
from dfarchitect.postal.directory.source_files import sources_in
from dfarchitect.postal.directory.storage import FORMAT, INDEXES
from dfarchitect.postal.directory.writing import SourceWriter, earlier_editions, remove_source
from dfarchitect.scratch import Scratch
from dfarchitect.staging import Staging
from qkb.folding import key_of

Progress = Callable[[float, str], None]
"""Is told the share that is done and what is being done. It cancels the import by raising."""
_READING_SHARE = 0.9


class Imported(NamedTuple):
    sources: tuple[Source, ...]
    replaced: tuple[str, ...]
    passed_over: tuple[str, ...]
    """Tables and shapefiles in archives that are of no known kind."""

    def lines(self) -> list[str]:
        return [*(line for source in self.sources for line in source.lines()), *self.remarks()]

    def remarks(self) -> list[str]:
        return [
            *(f"Replaced the earlier import of {name}." for name in self.replaced),
            *(f"Passed over {name}, which holds no addresses in a known layout." for name in self.passed_over),
        ]


def import_files(
    directory: Path,
    files: Sequence[Path],
    defaults: Defaults | None = None,
    *,
    afresh: bool = False,
    progress: Progress = lambda share, doing: None,
    on_create: Callable[[Path], None] | None = None,
) -> Imported:
    """Adds the files to the directory, which is made if need be. With `afresh`, what it held is dropped.

    `on_create` is told of each file and folder made beside the directory, for a caller that may kill this process.
    """
    defaults = _checked(defaults or Defaults())
    sizes = [max(1, file.stat().st_size) if file.is_file() else 1 for file in files]
    added: list[int] = []
    replaced: list[str] = []
    passed_over: list[str] = []
    with _changing(directory, afresh, on_create) as database, Scratch() as scratch:
        rows = partial(_rows, database)
        for at, file in enumerate(files):

            def advance(share: float, at: int = at) -> None:
                progress(
                    _READING_SHARE * (sum(sizes[:at]) + share * sizes[at]) / sum(sizes), f"Reading {files[at].name}"
                )

            advance(0)
            of_file: list[Source] = []
            try:
                for source in sources_in(file, scratch / "unpacked", defaults, advance, passed_over):
                    writer = SourceWriter(database)
                    writer.write(source)
                    added.append(writer.source)
                    of_file.append(source_of(rows, writer.source))
            except OSError as error:
                raise UserError(f"Cannot read {file}: {error.strerror or error}.") from error
            except SettingError as error:
                raise UserError(f"Cannot read {file.name}. {error}") from error
            _require_use(file, of_file)
        progress(_READING_SHARE, "Indexing")
        _index(database)
        for source_id in reversed(added.copy()):
            for earlier in earlier_editions(database, source_id, added[0]) if source_id in added else ():
                if earlier in added:
                    added.remove(earlier)
                else:
                    replaced.append(source_of(rows, earlier).name)
                remove_source(database, earlier)
        imported = Imported(tuple(source_of(rows, one) for one in added), tuple(sorted(replaced)), tuple(passed_over))
        progress(1.0, "Saving")
    return imported


def remove_files(directory: Path, names: Sequence[str]) -> None:
    """Takes out what came from the files of these names."""
    if not directory.exists():
        raise UserError(f"{directory} does not exist.")
    with _changing(directory, False, None) as database:
        held = _rows(database, "SELECT id, name FROM sources ORDER BY name")
        for name in names:
            if not (sources := [source for source, source_name in held if source_name == name]):
                raise UserError(f"{directory.name} holds no file '{name}'.{suggest(name, (one for _, one in held))}")
            for source in sources:
                remove_source(database, source)


@contextmanager
def _changing(directory: Path, afresh: bool, on_create: Callable[[Path], None] | None) -> Iterator[sqlite3.Connection]:
    before = stamp_of(directory)
    is_filled = directory.is_file() and directory.stat().st_size > 0
    if is_filled and not FORMAT.is_marked(directory):
        raise UserError(f"{directory} is not a directory of DF Architect, and is left as it is. Name another file.")
    if is_filled and not afresh:
        with FORMAT.reading(directory):  # Refuses another version.
            pass
    with Staging(on_create) as staging:
        copy = staging.stage(directory)
        try:
            if is_filled and not afresh:
                shutil.copyfile(directory, copy)
            else:
                with FORMAT.writing(copy):
                    pass
            with closing(sqlite3.connect(copy, isolation_level=None)) as database:
                # A copy that fails is thrown away, so it needs no journal.
                database.executescript(
                    "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -65536; BEGIN"
                )
                yield database
                database.execute("COMMIT")
                if _rows(database, "PRAGMA freelist_count")[0][0]:
                    database.execute("VACUUM")
        except (sqlite3.Error, OSError) as error:
            raise UserError(f"Cannot write the directory {directory}: {error}.") from error
        if stamp_of(directory) != before:
            raise UserError(f"Another program changed {directory} meanwhile, so nothing was saved. Try again.")
        release(directory)
        staging.commit()


def _index(database: sqlite3.Connection) -> None:
    for name, columns in INDEXES.items():
        database.execute(f"CREATE INDEX IF NOT EXISTS {name} ON {columns}")


def _checked(defaults: Defaults) -> Defaults:
    city, state, country = (value.strip() for value in defaults)
    if country and key_of(country) not in COUNTRY_CODES:
        raise UserError(f"The country must be US, CA or GB, not '{country}'.")
    if state and not state_named(state)[1]:
        raise UserError(f"'{state}' is no US state or Canadian province.")
    return Defaults(city, state, country)


def _require_use(file: Path, sources: Sequence[Source]) -> None:
    if any(source.ranges or source.points or source.codes for source in sources):
        return
    faults = [faults for source in sources for faults in source.faults]
    if not faults:
        raise UserError(f"{file.name} holds no addresses.")
    advice = " Import it with a city for such rows." if "neither a city" in faults[0].reason else ""
    raise UserError(f"No row of {file.name} can be used. {faults[0]}.{advice}".replace("….", "…"))


def _rows(database: sqlite3.Connection, query: str, *values: object) -> list[tuple[Any, ...]]:
    return database.execute(query, values).fetchall()
