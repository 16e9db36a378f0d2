"""Finds the rows that earlier decisions are about. In doubt it finds none, rather than the wrong one."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

import pyarrow as pa

from dfarchitect.columns import HIDDEN_PREFIX
from dfarchitect.engine.steps import Anyhow, Steps, Whole
from dfarchitect.engine.table import ROW, Table
from dfarchitect.memory.fingerprints import (
    GUESSED,
    TOLD_APART,
    Cells,
    Identity,
    by_basis,
    is_unchanged,
    parse,
    unparsed,
)
from dfarchitect.memory.identities import Naming, cell_digest, tag, tokens

WANTED = f"{HIDDEN_PREFIX}wanted"


class Located(NamedTuple):
    rows: tuple[int, ...] = ()
    """Row ids. There are several only where the rows cannot be told apart."""
    has_changed: bool = False
    """The key is there, but its compared fields are not what the reviewer saw."""
    elsewhere: tuple[int, ...] = ()
    """Where the record is unchanged in one other source, as it is once two wires have been swapped."""
    bearers: tuple[int, ...] = ()
    """Where it cannot be picked out: the rows that bear its key or its id, and so may be it."""


class Candidate(NamedTuple):
    row: int
    source: str
    cells: Cells
    is_partial: bool


def locate(steps: Steps, rows: Table, naming: Naming, wanted: Collection[Identity]) -> dict[Identity, Located]:
    keyed = {one.record for one in wanted if one.has_key}
    by_key = candidates_by(steps, rows, naming, naming.key_text(), keyed) if keyed and naming.key else {}
    found = {one: _placed(one, by_key.get(one.record, ())) for one in wanted if one.has_key}
    found |= dict(by_content(steps, rows, naming, [one for one in wanted if not one.has_key]))
    return {one: found.get(one, Located()) for one in wanted}


def by_content(
    steps: Steps, rows: Table, naming: Naming, wanted: Sequence[Identity]
) -> Iterator[tuple[Identity, Located]]:
    """Goes by the fingerprints alone, whatever key a record had."""
    columns = {tag(column): column for column in rows.columns}
    for basis, members in by_basis(wanted, columns.keys(), 1).items():
        # One telling column rules out most rows, at a fraction of the cost of all.
        values = {name: sorted({cells[name] for cells in members.values()}) for name in basis}
        telling = max(basis, key=lambda name: ("" not in values[name], len(values[name])))
        likely = steps.step(
            f"FROM t WHERE {cell_digest(columns[telling])} IN (FROM wanted)",
            t=Anyhow(rows),
            wanted=Whole(pa.table({WANTED: values[telling]})),
        )
        texts = {one: unparsed(cells, basis) for one, cells in members.items()}
        found = candidates_by(steps, likely, naming, tokens(columns[name] for name in basis), set(texts.values()))
        yield from ((one, _placed(one, found.get(text, ()))) for one, text in texts.items())


def candidates_by(
    steps: Steps, rows: Table, naming: Naming, value: str, wanted: Collection[str]
) -> dict[str, list[Candidate]]:
    """For each wanted text, the rows for which the SQL `value` gives it."""
    collected = steps.collect(
        f"""SELECT {value} AS value, {ROW}, {naming.source()} AS source, {tokens(rows.columns)} AS cells,
                   {naming.is_partial}
            FROM t WHERE {value} IN (FROM wanted)""",
        t=Anyhow(rows),
        wanted=Whole(pa.table({WANTED: list(wanted)})),
    )
    found = defaultdict(list)
    for text, row, source, cells, is_partial in zip(*(column.to_pylist() for column in collected.columns), strict=True):
        found[text].append(Candidate(row, source, parse(cells)[0], is_partial))
    return found


def _placed(one: Identity, candidates: Sequence[Candidate]) -> Located:
    source, sources = one.source.removesuffix(GUESSED), {candidate.source for candidate in candidates}
    if source != one.source and len(sources) == 1:
        source = min(sources)
    own = [candidate for candidate in candidates if candidate.source == source]
    if intact := _intact(one, own):
        return Located(intact)
    moved = [
        rows for other in sources - {source} if (rows := _intact(one, [c for c in candidates if c.source == other]))
    ]
    elsewhere = moved[0] if len(moved) == 1 and one.fingerprint else ()
    if one.has_key and own and are_identical(own):
        return Located(tuple(sorted(candidate.row for candidate in own)), True, elsewhere)
    return Located(elsewhere=elsewhere, bearers=tuple(sorted(each.row for each in own if one.has_key)))


def _intact(one: Identity, candidates: Sequence[Candidate]) -> tuple[int, ...]:
    compared, others = parse(one.fingerprint)
    fitting = [candidate for candidate in candidates if is_unchanged(compared, candidate.cells)]
    is_whole = bool(compared) and all(compared.keys() <= candidate.cells.keys() for candidate in fitting)
    if not one.has_key and (TOLD_APART in one.record or not is_whole):
        fitting = [each for each in fitting if each.is_partial or is_unchanged(others, each.cells)]
    agreements = [len((compared.items() | others.items()) & candidate.cells.items()) for candidate in fitting]
    most = max(agreements, default=0)
    best = [candidate for candidate, agreement in zip(fitting, agreements, strict=True) if agreement == most]
    # With no fingerprint, or only part of one, different records could fit alike.
    return tuple(sorted(candidate.row for candidate in best)) if is_whole or are_identical(best) else ()


def are_identical(candidates: Sequence[Candidate]) -> bool:
    return all(candidate.cells == candidates[0].cells for candidate in candidates)
