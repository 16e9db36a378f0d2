"""Finds what has probably become of a record that was known by its content, once compared fields have changed."""

from collections import defaultdict
from collections.abc import Collection, Sequence

import pyarrow as pa

from dfarchitect.columns import Column
from dfarchitect.engine.sql import identifier
from dfarchitect.engine.steps import Anyhow, ByKey, Steps, Whole
from dfarchitect.engine.table import Table
from dfarchitect.memory.fingerprints import Identity, by_basis, parse, unparsed
from dfarchitect.memory.identities import Naming, cell_digest, tag, tokens
from dfarchitect.memory.locating import WANTED, Candidate, Located, are_identical, candidates_by

_FEWEST_AGREEMENTS = 2
_VARIETY_OF_AN_ID = 0.95


def look_alikes(
    steps: Steps, rows: Table, naming: Naming, gone: Collection[Identity]
) -> dict[Identity, list[Candidate]]:
    """The rows of each record's source that have all its compared fields but one."""
    columns = {tag(column): column for column in rows.columns}
    found: dict[Identity, list[Candidate]] = defaultdict(list)
    for basis, members in by_basis(gone, columns.keys(), 2).items():
        # Of any two columns one is unchanged, which rules out most rows cheaply.
        values = {name: {cells[name] for cells in members.values()} for name in basis}
        telling = sorted(basis, key=lambda name: ("" in values[name], -len(values[name])))[:2]
        likely = steps.step(
            "FROM t WHERE " + " OR ".join(f"{cell_digest(columns[name])} IN (FROM wanted)" for name in telling),
            t=Anyhow(rows),
            wanted=Whole(pa.table({WANTED: sorted(values[telling[0]] | values[telling[1]])})),
        )
        for changed in basis:
            rest = [name for name in basis if name != changed]
            texts = {one: unparsed(cells, rest) for one, cells in members.items() if any(cells[name] for name in rest)}
            if texts:
                alike = candidates_by(steps, likely, naming, tokens(map(columns.__getitem__, rest)), {*texts.values()})
                for one, text in texts.items():
                    found[one] += (each for each in alike.get(text, ()) if each.source == one.source)
    return found


def id_bearers(
    steps: Steps, rows: Table, naming: Naming, gone: Collection[Identity]
) -> dict[Identity, list[Candidate]]:
    """The rows of each record's source that have its value in an uncompared column that hardly ever repeats."""
    others = {one: parse(one.fingerprint)[1] for one in gone}
    found: dict[Identity, list[Candidate]] = defaultdict(list)
    for column in rows.columns:
        values = {one: value for one, cells in others.items() if (value := cells.get(tag(column)))}
        if values and _is_an_id(steps, rows, naming, column):
            bearers = candidates_by(steps, rows, naming, cell_digest(column), {*values.values()})
            for one, value in values.items():
                found[one] += (each for each in bearers.get(value, ()) if each.source == one.source)
    return found


def _is_an_id(steps: Steps, rows: Table, naming: Naming, column: Column) -> bool:
    name = identifier(column.name)
    values = steps.step(
        f"SELECT {naming.source()} AS source, {name} AS value FROM t WHERE {name} NOT NULL", t=Anyhow(rows)
    )
    counts = steps.collect("SELECT count(DISTINCT (source, value)) FROM t", t=ByKey(values, ["value"]))
    return bool(sum(filter(None, counts[0].to_pylist())) >= _VARIETY_OF_AN_ID * values.rows)


def successor(
    one: Identity, alike: Sequence[Candidate], bearers: Sequence[Candidate], taken: Collection[int]
) -> Located:
    """The look-alike or bearer of its id that is not `taken` and agrees best, also in the other columns.

    In a tie there is none. The id may be a row number that has passed to someone else, so its bearer succeeds only if
    half of the compared fields agree too. Any other is a mere suspect.
    """
    compared, others = ({cell for cell in cells.items() if cell[1]} for cells in parse(one.fingerprint))

    def has_half(cells: set[tuple[str, str]], each: Candidate) -> bool:
        left = {cell for cell in cells if cell[0] in each.cells}
        return 2 * len(left & each.cells.items()) >= len(left)

    agreements: dict[int, dict[int, Candidate]] = defaultdict(dict)
    for each in (*(c for c in alike if has_half(others, c)), *(c for c in bearers if has_half(compared, c))):
        if each.row not in taken:
            agreements[len((compared | others) & each.cells.items())][each.row] = each
    most = max(agreements, default=0)
    if most < _FEWEST_AGREEMENTS or not are_identical(list(agreements[most].values())):
        return Located(bearers=tuple(sorted({each.row for each in bearers if each.row not in taken})))
    return Located(tuple(sorted(agreements[most])), has_changed=True)
