"""Decides which columns survive together, and by what rule, where the user has not said."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from dfarchitect.cleansing.knowledge import Knowledge
from dfarchitect.columns import Columns, name_key, names
from dfarchitect.engine.sql import as_text
from dfarchitect.engine.steps import Anyhow, Steps
from dfarchitect.engine.table import Table
from dfarchitect.matching.cluster_columns import content_hash, own_columns
from dfarchitect.matching.survivorship.addresses import address_groups
from dfarchitect.matching.survivorship.rules import Rules, Unit

_SAMPLE_ROWS = 60


def data_columns(columns: Columns, rules: Rules) -> Columns:
    """The columns that count towards completeness and whose gaps are filled."""
    return tuple(column for column in own_columns(columns, rules.cluster) if column.name != rules.key)


def all_units(steps: Steps, table: Table, rules: Rules) -> list[Unit]:
    """The user's units, then those that fill gaps. Any other column keeps the winner's value."""
    ruled = {name for unit in rules.units for name in unit.columns}
    # These say where and when the winner itself was recorded, which no other row can tell.
    about_the_row = {preference.column for preference in rules.preferences}
    data = names(data_columns(table.columns, rules))
    free = [name for name in data if name not in ruled and name not in about_the_row]
    origins = _origins(free, data, rules.knowledge)
    units = list(rules.units)
    if rules.fill_gaps:
        loose = [name for name in free if name not in origins]
        groups = address_groups(loose, partial(_kinds, steps, table, rules.knowledge))
        units += map(Unit, groups)
        # A household's rows are different people, who share nothing but the address.
        if "household" not in name_key(rules.cluster):
            grouped = {name for group in groups for name in group}
            units += (Unit((name,)) for name in loose if name not in grouped)
    return [
        replace(unit, followers=tuple(name for name, origin in origins.items() if origin in unit.columns))
        for unit in units
        if unit.rule != "winner"
    ]


def _origins(candidates: Sequence[str], columns: Sequence[str], knowledge: Knowledge) -> dict[str, str]:
    """For each column that Parse, Standardize or Match Codes made, the column that it began as."""
    by_key = {name_key(name): name for name in columns}
    made = [
        (name, by_key[key[:cut]], key[cut + 1 :])
        for name in candidates
        for key in [name_key(name)]
        for cut, letter in enumerate(key)
        if letter == "_" and key[:cut] in by_key
    ]
    suffixes = {"std", "code"}
    if any(suffix not in suffixes for _, _, suffix in made):
        kb = knowledge.load()
        suffixes |= {token for definition in kb.definitions for token in kb[definition].tokens}
    parents = {name: parent for name, parent, suffix in made if suffix in suffixes}

    def origin(name: str) -> str:
        return origin(parents[name]) if name in parents else name

    return {name: origin(name) for name in parents}


def _kinds(steps: Steps, table: Table, knowledge: Knowledge, chosen: Sequence[str]) -> dict[str, str]:
    """What most of each column's values are, judged from a sample that goes by content."""
    if not chosen:
        return {}
    cells = [as_text(column) for column in table.pick(chosen)]
    sample = steps.collect(
        f"""SELECT {content_hash(cells)}::VARCHAR AS lot, [{", ".join(cells)}] AS cells
            FROM t ORDER BY lot LIMIT {_SAMPLE_ROWS}""",
        t=Anyhow(table),
    )
    rows = sample.sort_by("lot")["cells"].to_pylist()[:_SAMPLE_ROWS]
    kb, kinds = knowledge.load(), {}
    for position, name in enumerate(chosen):
        values = {row[position].strip() for row in rows if row[position]}
        votes = Counter(kb.identify(value) for value in values if value and value.lower() not in kb.placeholders)
        kinds[name] = next((kind for kind, n in votes.items() if 2 * n > votes.total()), "unknown")
    return kinds
