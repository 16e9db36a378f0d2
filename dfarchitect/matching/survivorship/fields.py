"""Applies field rules to ranked members: a row for each team, with what its winner takes from the others."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from dfarchitect.columns import TEXT
from dfarchitect.engine.sql import literal, trimmed
from dfarchitect.engine.steps import ByKey, Steps
from dfarchitect.engine.table import ROW, Table
from dfarchitect.matching.survivorship.flags import precedence
from dfarchitect.matching.survivorship.members import Cells
from dfarchitect.matching.survivorship.readings import Reading
from dfarchitect.matching.survivorship.rules import Unit
from dfarchitect.matching.survivorship.spellings import spelling_keys

LIST_SEPARATOR = "; "
_PAST_ANY_RANK = 1 << 40


@dataclass
class _Query:
    """The parts of one query, in the order in which they are computed."""

    per_row: list[str] = field(default_factory=list)
    over_team: list[str] = field(default_factory=list)
    per_team: list[str] = field(default_factory=list)
    results: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def amendments(
    steps: Steps, members: Table, cells: Cells, units: Sequence[Unit], readings: Mapping[str, Reading]
) -> Table:
    """By the winner's row id: `from_N` for each unit taken from elsewhere, the new values, and `notes`."""
    query = _Query()
    for name, reading in readings.items():
        quoted = f"{literal(name + ': ')} || chr(39) || {cells.text(name)} || chr(39)"
        unread = f"{quoted} || ' in row ' || source || ' is not {reading.kind}'"
        where = f"{cells.present(name)} AND {cells.reading(name)} IS NULL"
        query.per_team.append(f"{_joined(unread, LIST_SEPARATOR, where)} AS unread_{cells.position(name)}")
        query.notes.append(f"unread_{cells.position(name)}")
    taken = []
    for n, unit in enumerate(units):
        if unit.rule == "sum":
            _add_sum(query, cells, unit.columns[0], n, readings[unit.columns[0]].decimal_mark)
        elif unit.rule == "distinct_values":
            _add_list(query, cells, unit.columns[0], n)
        else:
            query.per_team.append(f"nullif({_donor(query, cells, unit, n)}, 1) AS donor_{n}")
            taken.append((n, unit))
    # Aggregates skip NULL. FILTER would say the same, but its cost grows with the square of the columns.
    picks = [f"any_value(if(rank = donor_{n}, source, NULL)) AS from_{n}" for n, _ in taken]
    picks += [
        f"any_value(if(rank = donor_{n}, {value}, NULL)) AS {value}"
        for n, unit in taken
        for value, _ in map(cells.value, (*unit.columns, *unit.followers))
    ]
    gives = " OR ".join(f"rank = donor_{n}" for n, _ in taken) or "false"
    notes = f"nullif(concat_ws({literal(LIST_SEPARATOR)}, {', '.join(query.notes) or 'NULL'}), '') AS notes"
    return steps.step(
        f"""WITH cells AS (SELECT {", ".join(["*", *query.per_row])} FROM t),
            compared AS (SELECT {", ".join(["*", *query.over_team])} FROM cells),
            teams AS MATERIALIZED (
                SELECT {", ".join(["team", f"arg_min({ROW}, rank) AS winner", *query.per_team])}
                FROM compared GROUP BY team
            ), picked AS (
                SELECT {", ".join(["team", *picks])} FROM t JOIN teams USING (team)
                WHERE {gives} GROUP BY team
            )
            SELECT {", ".join([f"winner AS {ROW}", "picked.*", *query.results, notes])}
            FROM teams LEFT JOIN picked ON picked.team = teams.team""",
        t=ByKey(members, ["team"]),
    )


def _donor(query: _Query, cells: Cells, unit: Unit, n: int) -> str:
    """An aggregate: the rank of the row whose values survive. Ties go to the better rank."""
    lead, *others = unit.columns
    has_any = " OR ".join(map(cells.present, unit.columns))
    hashes = [f"hash({cells.folded(name)})" for name in unit.columns]
    match unit.rule:
        case "first_present" if not others:
            return f"min(if({has_any}, rank, NULL))"
        case "first_present":
            # A row that agrees with all that the first one has, and has more, is the same address in full.
            known = [f"if({cells.present(c)}, {h}, NULL)" for c, h in zip(unit.columns, hashes, strict=True)]
            query.per_row += [f"{part} AS part_{n}_{i}" for i, part in enumerate(known)]
            turn = f"rank + if({cells.present(lead)}, 0, if({has_any}, 1, 2) * {_PAST_ANY_RANK})"
            query.over_team += [
                f"arg_min_null(part_{n}_{i}, {turn}) OVER (PARTITION BY team) AS first_{n}_{i}"
                for i in range(len(known))
            ]
            agrees = (
                f"(first_{n}_{i} IS NULL OR first_{n}_{i} IS NOT DISTINCT FROM part_{n}_{i})" for i in range(len(known))
            )
            fullest = f"{cells.filled(unit.columns)} * {_PAST_ANY_RANK} - rank"
            return f"arg_max(if(({has_any}) AND {' AND '.join(agrees)}, rank, NULL), {fullest})"
        case "most_frequent":
            alike = ", ".join(map(cells.folded, unit.columns))
            spelt = ", ".join(map(cells.text, unit.columns))
            query.over_team.append(f"count(*) OVER (PARTITION BY team, {alike}) AS alike_{n}")
            query.over_team.append(f"count(*) OVER (PARTITION BY team, {spelt}) AS spelt_{n}")
            keys = [f"alike_{n}", f"spelt_{n}"]
        case "likeliest_spelling":
            over_team, keys = spelling_keys(cells, lead)
            query.over_team += over_team
        case "most_complete":
            keys = [cells.filled(unit.columns)]
        case "longest":
            keys = [cells.length(unit.columns)]
        case "newest":
            keys = [f"coalesce({cells.reading(str(unit.date_column))}, '-inf'::DOUBLE)"]
        case "min" | "max":
            keys = [f"coalesce({'-' if unit.rule == 'min' else ''}{cells.reading(lead)}, '-inf'::DOUBLE)"]
        case _:
            keys = [precedence(cells.text(lead), unit.rule)]
    return f"arg_max(if({has_any}, rank, NULL), ({cells.present(lead)}, {', '.join(keys)}, -rank))"


def _add_list(query: _Query, cells: Cells, name: str, n: int) -> None:
    first = f"{cells.present(name)} AND rank = min(rank) OVER (PARTITION BY team, {cells.folded(name)})"
    query.over_team.append(f"{first} AS listed_{n}")
    query.per_team += [
        f"{_joined(trimmed(cells.text(name)), LIST_SEPARATOR, f'listed_{n}')} AS list_{n}",
        f"{_joined('source', ', ', f'listed_{n}')} AS rows_{n}",
        f"max(if(listed_{n}, rank, NULL)) AS last_{n}",
    ]
    query.results.append(f"if(last_{n} > 1, rows_{n}, NULL) AS from_{n}, list_{n} AS {cells.value(name).name}")


def _add_sum(query: _Query, cells: Cells, name: str, n: int, decimal_mark: str) -> None:
    """Sums in decimals, which are exact and so do not depend on the order of the rows."""
    value, text, present = cells.value(name), cells.text(name), cells.present(name)
    exact = f"CAST({cells.reading(name)} AS VARCHAR)" if value.type == TEXT else text
    added = f"amount_{n} NOT NULL"
    query.per_row += [
        f"if(abs({cells.reading(name)}) < 1e19, TRY_CAST({exact} AS DECIMAL(38, 12)), NULL) AS amount_{n}",
        rf"if({cells.reading(name)} IS NULL, NULL, nullif(regexp_extract({text}, '\p{{Sc}}'), ''))"
        f" AS symbol_{n}",
    ]
    places = rf"length(regexp_extract({text}, '[{decimal_mark}](\d+)', 1))"
    turn = f"if({present}, rank + if({added}, 0, {_PAST_ANY_RANK}), NULL)"
    query.per_team += [
        f"CAST(sum(amount_{n}) AS VARCHAR) AS total_{n}, count(amount_{n}) AS terms_{n}",
        f"""CASE WHEN count({cells.reading(name)}) > terms_{n} THEN 'so large a number'
                 WHEN min(symbol_{n}) <> max(symbol_{n}) THEN min(symbol_{n}) || ' and ' || max(symbol_{n})
            END AS unfit_{n}""",
        f"{_joined('source', ', ', f'{cells.reading(name)} NOT NULL')} AS rows_{n}",
        f"max(if({added}, {places}, NULL)) AS places_{n}, min(symbol_{n}) AS currency_{n}",
        rf"bool_or(symbol_{n} NOT NULL AND regexp_matches({text}, '\d\s*\p{{Sc}}')) AS trails_{n}",
        f"arg_min({value.name}, {turn}) AS single_{n}",
        f"arg_min_null(if(rank > 1, source, NULL), {turn}) AS single_from_{n}",
    ]
    fraction = f"rtrim(split_part(total_{n}, '.', 2), '0')"
    padded = f"rpad({fraction}, greatest(length({fraction}), places_{n})::INT, '0')"
    digits = f"concat_ws('{decimal_mark}', ltrim(split_part(total_{n}, '.', 1), '-'), nullif({padded}, ''))"
    amount = f"if(trails_{n}, concat_ws(' ', {digits}, currency_{n}), concat(currency_{n}, {digits}))"
    total = f"if(starts_with(total_{n}, '-'), '-', '') || {amount}"
    summed = f"terms_{n} > 1 AND unfit_{n} IS NULL"
    query.results += [
        f"if({summed}, rows_{n}, single_from_{n}) AS from_{n}",
        f"if({summed}, CAST({total} AS {value.type}), single_{n}) AS {value.name}",
    ]
    query.notes.append(f"{literal(name + ': cannot add ')} || unfit_{n} || ' in rows ' || rows_{n}")


def _joined(text: str, separator: str, where: str) -> str:
    """An aggregate: the texts in the order of rank. An ordered `string_agg` is many times slower."""
    pairs = f"list_sort(list({{'rank': rank, 'text': {text}}}) FILTER ({where}))"
    return f"array_to_string(list_transform({pairs}, lambda pair: pair.text), {literal(separator)})"
