"""Finds the sources in a file: the file itself, or what a zip archive holds."""

import hashlib
import shutil
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path, PurePath, PurePosixPath

from dfarchitect.errors import SettingError, UserError, require_file
from dfarchitect.postal.directory.entries import Defaults, Progress, SourceFile
from dfarchitect.postal.directory.text_sources import UnknownKindError, read_text
from dfarchitect.postal.directory.tiger import read_tiger

MAX_UNPACKED_BYTES = 8 * 10**9
MAX_RATIO = 200
"""Beyond _ALWAYS_ALLOWED_BYTES, an archive may unpack to this many times its size. TIGER's tables come to about 30."""
_ALWAYS_ALLOWED_BYTES = 10**8
_TABLES = (".csv", ".txt", ".tsv")
_NOTES = ("readme", "license", "licence")
_SHAPEFILE_MARK = b"\0\0\x27\x0a"


def sources_in(
    path: Path, scratch: Path, defaults: Defaults, progress: Progress, passed_over: list[str]
) -> Iterator[SourceFile]:
    """Each must be read before the next is asked for. Members of an archive are unpacked into `scratch`."""
    require_file(path)
    with path.open("rb") as file:
        mark = file.read(4)
    if mark in (b"PK\3\4", b"PK\5\6"):
        try:
            with zipfile.ZipFile(path) as archive:
                yield from _members(archive, path, scratch, defaults, progress, passed_over)
        except (zipfile.BadZipFile, zlib.error, EOFError) as error:
            raise UserError(f"{path.name} is a zip file that is cut short or damaged.") from error
    elif mark == _SHAPEFILE_MARK:
        tables = [table for suffix in (".dbf", ".DBF") if (table := path.with_suffix(suffix)).is_file()]
        if not tables:
            raise UserError(f"{path.name} needs {path.stem}.dbf beside it. Take the zip file as it is published.")
        yield _shapefile(path, tables[0], path.name, defaults, progress)
    elif mark == b"SQLi":
        raise UserError(f"{path.name} is a database, and no file that a directory is made from.")
    else:
        yield _table(path, path.absolute(), path.name, defaults, progress)


def _members(
    archive: zipfile.ZipFile, path: Path, scratch: Path, defaults: Defaults, progress: Progress, passed_over: list[str]
) -> Iterator[SourceFile]:
    members = {PurePosixPath(member.filename.lower()): member for member in archive.infolist()}
    if PurePosixPath("xl/workbook.xml") in members or PurePosixPath("content.xml") in members:
        raise UserError(f"{path.name} is a workbook. Save the sheet as CSV.")
    groups = [
        [members[name], members[name.with_suffix(".dbf")]] if name.suffix == ".shp" else [members[name]]
        for name in sorted(members)
        if (name.suffix in _TABLES or (name.suffix == ".shp" and name.with_suffix(".dbf") in members))
        and not name.name.startswith((".", *_NOTES))
    ]
    sizes = [sum(member.file_size for member in group) for group in groups]
    limit = min(MAX_UNPACKED_BYTES, max(_ALWAYS_ALLOWED_BYTES, MAX_RATIO * path.stat().st_size))
    if (total := sum(sizes)) > limit:
        message = f"{path.name} unpacks to {total / 1e6:,.0f} MB, and its limit is {limit / 1e6:,.0f} MB."
        raise UserError(f"{message} Unpack it, and import the files that you need.")
    unknown: list[UserError] = []
    done = 0
    for group, size in zip(groups, sizes, strict=True):

        def advance(share: float, done: int = done, size: int = size) -> None:
            progress((done + share * size) / max(total, 1))

        filed_as = PurePosixPath(group[0].filename)
        name = path.name if len(groups) == 1 else str(filed_as)
        files = [_unpack(archive, member, scratch / str(at)) for at, member in enumerate(group)]
        try:
            if len(files) == 2:
                source = _shapefile(files[0], files[1], filed_as.name, defaults, advance)._replace(name=name)
            else:
                source = _table(files[0], filed_as, name, defaults, advance)
        except UnknownKindError as error:
            unknown.append(error)
            passed_over.append(f"{filed_as} in {path.name}")
        else:
            yield source
        shutil.rmtree(scratch)
        done += size
    if len(unknown) == len(groups):
        raise unknown[0] if unknown else UserError(f"{path.name} holds no shapefile and no table of text.")


def _unpack(archive: zipfile.ZipFile, member: zipfile.ZipInfo, folder: Path) -> Path:
    """zipfile keeps the member inside the folder, and reads no more than the size that it declares."""
    try:
        return Path(archive.extract(member, folder))
    except (RuntimeError, NotImplementedError) as error:
        message = f"{member.filename} has a password, or is packed in a way that cannot be read. Unpack it first."
        raise UserError(message) from error


def _shapefile(shapes: Path, table: Path, name: str, defaults: Defaults, progress: Progress) -> SourceFile:
    kind, entries = read_tiger(shapes, table, name, defaults, progress)
    return SourceFile(name, kind, _digest(shapes, table), entries)


def _table(path: Path, filed_as: PurePath, name: str, defaults: Defaults, progress: Progress) -> SourceFile:
    try:
        kind, entries = read_text(path, filed_as, defaults, progress)
    except SettingError as error:
        # The advice after the first sentence is about the settings of Text Input.
        cause = str(error).replace(path.name, "It").partition(". ")[0].rstrip(".")
        raise UnknownKindError(f"{filed_as.name} cannot be read as a table. {cause}.") from error
    return SourceFile(name, kind, _digest(path), entries)


def _digest(*paths: Path) -> str:
    digest = hashlib.sha256()
    for path in paths:
        with path.open("rb") as file:
            hashlib.file_digest(file, lambda: digest)
    return digest.hexdigest()
