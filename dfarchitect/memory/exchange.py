"""Decisions as CSV: for a colleague, another job or an audit, or typed by hand."""

import csv
import io
import re
from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple, cast, get_args

from dfarchitect.errors import UserError
from dfarchitect.memory.decisions import WITHDRAWN, Decision, Kind, Recorded, decide_each, in_force
from dfarchitect.memory.file import SUFFIX, Memory, is_memory_file
from dfarchitect.memory.fingerprints import GUESSED
from dfarchitect.memory.verdicts import APPROVED, CHOSEN, DIFFERENT, REJECTED, SAME
from dfarchitect.staging import write_whole
from qkb.user import current_user

HEADER = (
    *("record_1", "record_2", "verdict", "who", "time", "kind", "source_1", "source_2"),
    *("field", "value", "correction", "fingerprint_1", "fingerprint_2"),
)
_NEEDS_GUARD = re.compile(r"[-=+@'\s]|0\d|\d{12}")
"""What a spreadsheet would run as a formula, or change as a number; and the guard itself."""
_OTHER_NAMES = {
    "verdict": "decision answer label match is_match same duplicate is_duplicate",
    "who": "by user reviewer decided_by",
    "time": "when decided_at",
    "record_1": "key_1 id_1 id_l key_a id_a left left_id",
    "record_2": "key_2 id_2 id_r key_b id_b right right_id",
}
_VERDICTS: Mapping[str, Mapping[str, str]] = {
    "pair": {
        **dict.fromkeys((SAME, "match", "accept", "accepted", "merge", "duplicate", "yes", "y", "true", "1"), SAME),
        **dict.fromkeys((DIFFERENT, "distinct", "reject", "rejected", "no", "n", "false", "0"), DIFFERENT),
        **dict.fromkeys(("no match", "non match", "not a match", "never merge", "not same"), DIFFERENT),
    },
    "survivor": {CHOSEN: CHOSEN},
    "value": {APPROVED: APPROVED, REJECTED: REJECTED},
}


class Imported(NamedTuple):
    actions: list[int]
    """For undo."""
    added: int
    known: int
    """Those that were in force already."""
    outdated: int
    """Those left out because a later decision on their subject is in force."""

    def __str__(self) -> str:
        others = ((self.known, "known already"), (self.outdated, "older than the decision in force"))
        return "; ".join([f"Imported {self.added:,}", *(f"{n:,} {what}" for n, what in others if n)]) + "."


def as_csv(recorded: Sequence[Recorded]) -> str:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(HEADER)
    for decision, who, time in recorded:
        cells = decision._asdict() | {"who": who, "time": time.isoformat()}
        writer.writerow("'" * bool(_NEEDS_GUARD.match(cell)) + cell for cell in (cells[name] or "" for name in HEADER))
    return text.getvalue()


def export_decisions(memory: Memory, path: Path) -> int:
    """Writes those in force, and gives their number."""
    if is_memory_file(path) or path.resolve() == memory.path.resolve() or path.suffix.lower() == ".dfjob":
        raise UserError(f"{path} is a job or a memory file ({SUFFIX}), which an export never overwrites.")
    recorded = in_force(memory)
    write_whole(path, "\ufeff" + as_csv(recorded))  # Without the mark, Excel misreads UTF-8.
    return len(recorded)


def import_decisions(memory: Memory, path: Path) -> Imported:
    """Keeps all of the file's decisions or, if a row is faulty, none."""
    standing = {one.decision.subject: one for one in in_force(memory)}
    added, known, outdated = [], 0, 0
    for one in {one.decision.subject: one for one in sorted(_read(path), key=lambda one: one.time)}.values():
        own = standing.get(one.decision.subject)
        if own and own.decision == one.decision:
            known += 1
        elif own and own.time > one.time:
            outdated += 1
        else:
            added.append(one)
    return Imported(decide_each(memory, f"Import {path.name}", added), len(added), known, outdated)


def _read(path: Path) -> Iterator[Recorded]:
    from dfarchitect.formats.small_table import read_rows

    rows = read_rows(path)
    places = _places([cell or "" for cell in rows[0][1]], path)
    if _is_a_decision(rows[0][1]):
        places = {name: place for place, name in enumerate(HEADER[:3])}
    else:
        del rows[0]
    now = datetime.now(UTC).replace(microsecond=0)
    for line, row in rows:
        cells = {name: _unguarded(row[place] or "", name) for name, place in places.items()}
        try:
            if cells["verdict"]:  # A list of pairs may be only partly answered.
                yield Recorded(_decision(cells), cells.get("who") or current_user(), _time(cells.get("time"), now))
        except ValueError as error:
            raise UserError(f"{path.name}, line {line}: {error} Nothing was imported.") from error


def _is_a_decision(first_row: Sequence[str | None]) -> bool:
    """Two keys and a verdict need no header. A column of verdicts may itself be called `match`, though."""
    if len(first_row) != 3 or _word(first_row[2] or "") not in _VERDICTS["pair"]:
        return False
    key, _, verdict = (_bare(cell or "") for cell in first_row)
    return verdict not in _spellings("verdict") or (key not in _spellings("record_1") and not key.isalpha())


def _spellings(name: str) -> list[str]:
    return [_bare(word) for word in (name, *_OTHER_NAMES.get(name, "").split())]


def _bare(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())


def _places(header: Sequence[str], path: Path) -> dict[str, int]:
    """Where each of our columns is. In a file of three, the first two are the keys whatever their names."""
    given = list(map(_bare, header))
    places = {}
    for name in HEADER:
        if found := [given.index(word) for word in _spellings(name) if word in given]:
            places[name] = found[0]
    unknown = [place for place in range(len(header)) if place not in places.values()]
    lacking = [name for name in HEADER[:3] if name not in places]
    if len(lacking) == len(unknown) and "value" not in places:
        places |= zip(lacking, unknown, strict=True)
    if "verdict" not in places or not {"record_1", "value"} & places.keys():
        raise UserError(f"{path.name} needs the columns record_1, record_2 and verdict, but has {', '.join(header)}.")
    return places


def _decision(cells: Mapping[str, str]) -> Decision:
    verdict = _word(cells["verdict"])
    implied = "value" if cells.get("field") else "survivor" if verdict == CHOSEN else "pair"
    kind = _word(cells.get("kind", "")) or implied
    if kind not in get_args(Kind):
        raise ValueError(f"The kind '{kind}' is none of {', '.join(get_args(Kind))}.")
    known = {**_VERDICTS[kind], WITHDRAWN: WITHDRAWN}
    if verdict not in known:
        raise ValueError(f"The verdict '{cells['verdict']}' is none of {', '.join(dict.fromkeys(known.values()))}.")
    needed = {"pair": ("record_1", "record_2"), "survivor": ("record_1",), "value": ("field",)}[kind]
    for name in needed:
        if not cells.get(name):
            raise ValueError(f"'{name}' is empty.")
    one, other = _side(cells, 1), _side(cells, 2) if kind == "pair" else ("", "", "")
    if kind == "pair" and one[:2] == other[:2]:  # With no sources, one key twice may be of two files.
        raise ValueError(f"It pairs the record '{one[1]}' with itself.")
    decision = Decision(cast(Kind, kind), known[verdict], *one, *other).in_order()
    if kind != "value":
        return decision
    value = cells.get("value", "")
    correction = cells.get("correction", value) if verdict == APPROVED else None
    return decision._replace(field=cells["field"], value=value, correction=correction)


def _side(cells: Mapping[str, str], n: int) -> tuple[str, str, str]:
    source, record, fingerprint = (cells.get(f"{name}_{n}", "") for name in ("source", "record", "fingerprint"))
    if re.fullmatch(r"\d[.,]\d+E\+\d+", record) and not fingerprint:
        raise ValueError(f"The key '{record}' looks rounded by a spreadsheet. Format its column as text.")
    if record and not re.fullmatch(rf"(reference )?\d+{re.escape(GUESSED)}?", source):
        source = f"{n}{GUESSED}"
    return source, re.sub(r"^(-?\d+)[.]0+$", r"\1", record), fingerprint


def _time(text: str | None, now: datetime) -> datetime:
    try:
        time = datetime.fromisoformat(text) if text else now
        return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        raise ValueError(f"Write the time '{text}' like 2025-03-31 14:05, or leave it empty.") from None


def _unguarded(cell: str, column: str) -> str:
    cell = cell[1:] if cell.startswith("'") and _NEEDS_GUARD.match(cell, 1) else cell
    return cell if column in ("field", "value", "correction") else cell.strip()


def _word(text: str) -> str:
    return " ".join(re.split(r"[\s_-]+", text.strip().casefold()))
