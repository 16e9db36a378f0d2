"""Reads and writes JSON Lines: an object on each line."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from pathlib import Path
from typing import Any, BinaryIO, TextIO

import pyarrow as pa

from dfarchitect.columns import BOOLEAN, INTEGER, NUMBER, TEXT, Column
from dfarchitect.engine.sql import as_text, cast, identifier, is_float, is_integer, literal
from dfarchitect.engine.steps import Steps
from dfarchitect.engine.table import Table
from dfarchitect.errors import SettingError
from dfarchitect.formats.cells import ARROW_TYPES
from dfarchitect.formats.compression import open_bytes, share_read
from dfarchitect.formats.header import column_names
from dfarchitect.formats.table_file import BATCH_CELLS, MAX_COLUMNS, Batch, Reject, TableFile, batch_of, next_lines
from dfarchitect.formats.text_records import lines_of, open_text
from dfarchitect.formats.text_writer import LineWriter
from dfarchitect.relational.types import MOST_DIGITS
from qkb.stamps import file_stamp

SCAN_CHARACTERS = 8_000_000
_LONG_NUMBER = re.compile(r"\bDECIMAL\((?:1[6-9]|[23]\d), ?\d+\)|\bU?HUGEINT\b")
_ADVICE = "set 'scan whole file'"


class _Number(str):
    """A number as it is written, so that no digit is lost before its column's type is known."""

    __slots__ = ()


@dataclass
class _Seen:
    """What a key's values have been."""

    flags: bool = False
    numbers: bool = False
    others: bool = False
    digits: int = 0
    places: int = 0
    needs_decimal: bool = False
    """Whether a floating-point number would change some value, or drop a zero as in 1.50."""
    has_exponent: bool = False

    def add(self, value: object) -> None:
        if type(value) is _Number:
            whole, _, fraction = value.lstrip("-").partition(".")
            self.numbers, self.digits = True, max(self.digits, len(whole))
            self.places = max(self.places, len(fraction))
            if not (whole + fraction).isdigit():
                self.has_exponent = True
            elif len(fraction) > 1 and fraction.endswith("0"):
                self.needs_decimal = True
            if not _is_double(value):
                self.needs_decimal = True
                self.others |= self.has_exponent
        elif type(value) is bool:
            self.flags = True
        elif value is not None:
            self.others = True

    @property
    def type(self) -> str:
        if self.others or self.flags == self.numbers:
            return TEXT
        if self.flags:
            return BOOLEAN
        if not self.places and not self.has_exponent and self.digits <= 18:
            return INTEGER
        if (self.places or self.has_exponent) and not self.needs_decimal:
            return NUMBER
        fits = not self.has_exponent and self.digits + self.places <= MOST_DIGITS
        return f"DECIMAL({MOST_DIGITS},{self.places})" if fits else TEXT


class JsonLines(TableFile):
    def __init__(self, path: Path, *, scan_whole_file: bool) -> None:
        super().__init__()
        self._path = path
        self._types = _scan(path, file_stamp(path), None if scan_whole_file else SCAN_CHARACTERS)
        self.columns = tuple(map(Column, column_names(list(self._types)), self._types.values()))

    def batches(self, wanted: int | None = None) -> Iterator[Batch]:
        with _open(self._path) as file:
            lines = _lines(file, self._path)
            while chunk := next_lines(lines, wanted or BATCH_CELLS // len(self._types)):
                numbers, rows, rejects = [], [], []
                for number, line in chunk:
                    try:
                        rows.append(self._cells(_parse(line)))
                        numbers.append(number)
                    except ValueError as fault:
                        rejects.append(Reject(number, line, str(fault)))
                self.share_read = share_read(file)
                cells = [
                    pa.array([row[n] for row in rows], _arrow_type(kind)) for n, kind in enumerate(self._types.values())
                ]
                yield batch_of(numbers, cells, rejects)

    def _cells(self, record: dict[str, Any]) -> list[object]:
        for key in record.keys() - self._types.keys():
            if record[key] is not None:
                raise ValueError(f"it has a key that the first lines lack; {_ADVICE}")
        return [
            value if (value := record.get(key)) is None or (type(value) is str and kind == TEXT) else _cell(value, kind)
            for key, kind in self._types.items()
        ]


def _open(path: Path) -> TextIO:
    with open_bytes(path) as file:
        return open_text(path, json.detect_encoding(file.read(4)))


def _lines(file: TextIO, path: Path) -> Iterator[tuple[int, str]]:
    try:
        yield from ((n, line) for n, line in enumerate(lines_of(file), 1) if not line.isspace())
    except UnicodeError as error:
        raise SettingError(("path",), f"{path.name} is neither UTF-8 nor UTF-16 text.") from error


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(record := dict(pairs)) < len(pairs):
        raise ValueError("it has a key twice")
    return record


_DECODER = json.JSONDecoder(
    object_pairs_hook=_object, parse_int=_Number, parse_float=_Number, parse_constant=str, strict=False
)


def _parse(line: str) -> dict[str, Any]:
    try:
        record = _DECODER.decode(line)
        line.encode()
        if "\\ud" in line or "\\uD" in line:
            _written(record).encode()
    except json.JSONDecodeError as error:
        raise ValueError(f"it is not JSON at character {error.pos + 1}") from error
    except UnicodeError as error:
        raise ValueError("it holds bytes or escapes that are not UTF-8 text") from error
    except RecursionError as error:
        raise ValueError("it is nested too deeply") from error
    if not isinstance(record, dict):
        raise ValueError("it is not a JSON object")
    return record


@lru_cache(maxsize=8)
def _scan(path: Path, _version: object, characters: int | None) -> dict[str, str]:
    """Each key's type, in the order in which the keys first appear."""
    seen: dict[str, _Seen] = {}
    read, first = 0, ""
    with _open(path) as file:
        for _, line in _lines(file, path):
            read, first = read + len(line), first or line.strip()
            try:
                record = _parse(line)
            except ValueError:
                record = {}
            for key, value in record.items():
                (seen.get(key) or seen.setdefault(key, _Seen())).add(value)
            if len(seen) > MAX_COLUMNS:
                raise SettingError(("path",), f"{path.name} has more than {MAX_COLUMNS:,} keys.")
            if characters and read > characters:
                break
    if not seen or first in ("[", "{"):
        raise SettingError(("path",), f"{path.name} is not JSON Lines, which has one whole object on each line.")
    return {key: found.type for key, found in seen.items()}


def _is_double(number: str) -> bool:
    try:
        return Decimal(repr(float(number))) == Decimal(number)
    except ArithmeticError:
        return False


def _arrow_type(kind: str) -> pa.DataType:
    return ARROW_TYPES[kind] if kind in ARROW_TYPES else pa.decimal128(MOST_DIGITS, _places(kind))


def _places(decimal_type: str) -> int:
    return int(decimal_type.rstrip(")").partition(",")[2])


def _cell(value: object, kind: str) -> object:
    if kind == TEXT:
        return _written(value)
    if kind == BOOLEAN and type(value) is bool:
        return value
    if type(value) is _Number:
        whole, _, fraction = value.lstrip("-").partition(".")
        plain = (whole + fraction).isdigit()
        if kind == INTEGER and plain and not fraction and len(whole) <= 18:
            return int(value)
        if kind == NUMBER and _is_double(value):
            return float(value)
        if kind.startswith("DECIMAL") and plain and len(fraction) <= _places(kind) <= MOST_DIGITS - len(whole):
            return Decimal(value)
    raise ValueError(f"{_written(value)[:40]} does not fit the type {kind} that the first lines show; {_ADVICE}")


def _written(value: object) -> str:
    """As JSON, with each number as it was written."""
    if isinstance(value, dict):
        return "{" + ",".join(f"{_written(key)}:{_written(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ",".join(map(_written, value)) + "]"
    return str(value) if type(value) is _Number else json.dumps(value, ensure_ascii=False)


def write_json_lines(steps: Steps, table: Table, file: BinaryIO) -> None:
    members = (
        f"{literal(json.dumps(column.name, ensure_ascii=False) + ':')} || coalesce({_as_json(column)}, 'null')"
        for column in table.columns
    )
    writer = LineWriter(file, "utf-8")
    for batch in filter(len, steps.stream(table, f"'{{' || concat_ws(',', {', '.join(members)}) || '}}' || chr(10)")):
        writer.write(batch[0])


def _as_json(column: Column) -> str:
    name, text, kind = identifier(column.name), as_text(column), column.type
    if kind == "JSON" or kind.endswith("]") or kind.startswith(("STRUCT", "MAP")):
        # DuckDB would round a long number inside a nested value, so it goes as text.
        return f"CAST(json(to_json({cast(name, kind, _LONG_NUMBER.sub(TEXT, kind))})) AS VARCHAR)"
    quoted = f"CAST(to_json({text}) AS VARCHAR)"
    if is_float(kind):
        return f"CASE WHEN isfinite({name}) THEN {text} ELSE {quoted} END"
    return text if kind == BOOLEAN or is_integer(kind) or kind.startswith("DECIMAL") else quoted
