"""Cuts a large .xlsx sheet into pieces, since the workbook library reads only whole sheets.

The pieces become the sheets of a temporary workbook. So the library still reads every cell, and reads the table of
shared texts only once.
"""

import io
import re
import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path
from zipfile import ZipFile

WHOLE_BYTES = 8_000_000
"""A workbook that unpacks to no more than this is not cut."""
PIECE_BYTES = 1 << 20

_BOOK, _LINKS = "xl/workbook.xml", "xl/_rels/workbook.xml.rels"
_SHARED = {"sharedStrings": "xl/sharedStrings.xml", "styles": "xl/styles.xml"}
_SCHEMAS = "http://schemas.openxmlformats.org"
_RELATIONS = f"{_SCHEMAS}/officeDocument/2006/relationships"
_MOST_HEAD_BYTES = 1 << 22
_ROOT = re.compile(rb"<((?:\w+:)?worksheet)\b[^>]*>")
_DATA = re.compile(rb"<((?:\w+:)?)sheetData\b[^>]*>")
_ROW_NUMBER = re.compile(rb"""[^>]*?\sr\s*=\s*["'](\d+)""")
_QUOTED = re.compile(rb"<!(?:\[CDATA\[.*?(?:]]>|\Z)|--.*?(?:-->|\Z))", re.DOTALL)


class CannotCutError(Exception):
    """The sheet is laid out as no spreadsheet would do it, and only reading it whole is sure to be right."""


def is_large(archive: ZipFile) -> bool:
    return {_BOOK, _LINKS} <= set(archive.namelist()) and sum(one.file_size for one in archive.infolist()) > WHOLE_BYTES


def outline(archive: ZipFile) -> io.BytesIO:
    """A workbook that lists the same sheets and holds no cells."""
    with ZipFile(content := io.BytesIO(), "w") as made:
        for part in {"_rels/.rels", _BOOK, _LINKS}.intersection(archive.namelist()):
            made.writestr(part, archive.read(part))
    content.seek(0)
    return content


def cut(archive: ZipFile, part: str | None) -> Iterator[bytes]:
    """Sheets that each hold some of the rows, under their own numbers."""
    if part is None:
        raise CannotCutError
    with archive.open(part) as file:
        rest = file.read(_MOST_HEAD_BYTES)
        if not (root := _ROOT.search(rest)) or not (data := _DATA.search(rest, root.end())):
            raise CannotCutError
        head, rest, ahead = rest[: data.end()], b"", io.BytesIO(rest[data.end() :])
        _require_plain_tags(head, data[0])
        if head.endswith(b"/>"):
            return
        row, data_end, root_end = b"<%srow" % data[1], b"</%ssheetData>" % data[1], b"</%s>" % root[1]
        opening, last_row = head[: root.end()] + data[0], 0
        # Each read at least doubles a row that has not ended, which would otherwise be copied again and again.
        while more := ahead.read(size := max(PIECE_BYTES, len(rest))) or file.read(size):
            _require_plain_tags(rest := rest + more, row, data_end)
            if (end := rest.find(data_end)) >= 0:
                yield head + rest[:end] + data_end + root_end
                return
            if (end := rest.rfind(row)) > 0:
                rows, rest = rest[:end], rest[end:]
                yield head + rows + data_end + root_end
                # A row need not give its number, and then it follows the one before.
                last_row = _last_number(rows, row, last_row)
                head = opening + (b'%s r="%d"/>' % (row, last_row) if last_row else b"")
    raise CannotCutError


def pack(archive: ZipFile, pieces: Iterable[bytes], target: Path, *, from_1904: bool) -> list[str]:
    """Writes the pieces as a workbook. Gives its sheets' names, by which `piece_of` finds them too."""
    names: list[str] = []
    parts = {name.lower(): name for name in archive.namelist()}
    if any(f'/{kind}"'.encode() in archive.read(_LINKS) and one.lower() not in parts for kind, one in _SHARED.items()):
        raise CannotCutError
    shared = {kind: part for kind, part in _SHARED.items() if part.lower() in parts}
    with ZipFile(target, "w") as made:
        for piece in pieces:
            names.append(str(len(names) + 1))
            made.writestr(_part(names[-1]), piece)
        for part in shared.values():
            with archive.open(parts[part.lower()]) as source, made.open(part, "w") as copy:
                shutil.copyfileobj(source, copy)
        linked = [*(("worksheet", _part(name)) for name in names), *shared.items()]
        made.writestr(_LINKS, _links((kind, part.removeprefix("xl/")) for kind, part in linked))
        made.writestr("_rels/.rels", _links([("officeDocument", _BOOK)]))
        sheets = "".join(f'<sheet name="{name}" sheetId="{name}" r:id="rId{name}"/>' for name in names)
        made.writestr(
            _BOOK,
            f'<workbook xmlns="{_SCHEMAS}/spreadsheetml/2006/main" xmlns:r="{_RELATIONS}">'
            f'<workbookPr date1904="{from_1904:d}"/><sheets>{sheets}</sheets></workbook>',
        )
    return names


def piece_of(packed: ZipFile, name: str) -> bytes:
    return packed.read(_part(name))


def _part(name: str) -> str:
    return f"xl/worksheets/sheet{name}.xml"


def _links(parts: Iterable[tuple[str, str]]) -> str:
    links = (
        f'<Relationship Id="rId{number}" Type="{_RELATIONS}/{kind}" Target="{part}"/>'
        for number, (kind, part) in enumerate(parts, 1)
    )
    return f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">{"".join(links)}</Relationships>'


def _require_plain_tags(xml: bytes, *tags: bytes) -> None:
    """What looks like one of these tags may be part of a text or a comment."""
    if any(tag in quoted for quoted in (_QUOTED.findall(xml) if b"!" in xml else ()) for tag in tags):
        raise CannotCutError


def _last_number(rows: bytes, row: bytes, before: int) -> int:
    """That of the last of these rows. `row` is how each starts, and `before` the number of the one before them."""
    end, unnumbered = len(rows), 0
    while (end := rows.rfind(row, 0, end)) >= 0:
        if found := _ROW_NUMBER.match(rows, end):
            return int(found[1]) + unnumbered
        unnumbered += 1
    return before + unnumbered
