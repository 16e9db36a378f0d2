"""The tables that explain a probabilistic match: its clusters, pairs, weights and passes."""

import re
from collections.abc import Callable, Collection, Sequence

import numpy as np

from dfarchitect.columns import INTEGER, NUMBER, Column, Columns, displaced
from dfarchitect.engine.counting import count_where
from dfarchitect.engine.sql import literal
from dfarchitect.engine.steps import Anyhow, ByKey, Steps, Whole
from dfarchitect.engine.table import ROW, Table
from dfarchitect.matching.cluster_columns import CLUSTER_ID, CLUSTER_SIZE
from dfarchitect.matching.clusters import add_clusters
from dfarchitect.matching.comparison import Factor
from dfarchitect.matching.linking import Verdict
from dfarchitect.matching.pair_tables import with_clusters
from dfarchitect.matching.probabilistic import Match
from dfarchitect.matching.record_names import RecordNames
from dfarchitect.matching.records import CONTENT
from dfarchitect.matching.sources import ROWS_PER_SOURCE, Source, source_name
from dfarchitect.matching.verdicts import FACTS, IS_JOINED

_HOUSEHOLD = Column("household_id", INTEGER)
REASONS = {
    Verdict.DOUBTFUL: "between the cut-offs",
    Verdict.TIE: "tie",
    Verdict.VETO: "conflicts with the cluster",
    Verdict.WEAK_LINK: "weak link between clusters",
    Verdict.KEPT_APART: "kept apart by rule",
    Verdict.REOPENED: "reopened: a record has changed",
}
WEIGHT_COLUMNS = (
    *map(Column, ("field", "level")),
    *(Column(name, NUMBER) for name in ("m", "u", "weight")),
    Column("pairs", INTEGER),
)
PASS_COLUMNS = (
    Column("pass", INTEGER),
    Column("keys"),
    *(Column(name, INTEGER) for name in ("pairs", "largest_block", "blocks_split", "matches", "new_matches")),
)


def added_columns(sources: Sequence[Source], households: bool) -> dict[Column, str]:
    """What every row gets, with the SQL for `add_clusters`."""
    added = {Column("source"): source_name(sources, f"t.{ROW}")} if len(sources) > 1 else {}
    added |= {CLUSTER_ID: "c.id", CLUSTER_SIZE: "c.size"}
    return added | ({_HOUSEHOLD: "h.id"} if households else {})


def side_columns(factors: Sequence[Factor], names: RecordNames, households: bool) -> dict[str, Columns]:
    return {
        "matched": tuple(names.pair_columns(_evidence(factors, with_reason=False))),
        "review": tuple(names.pair_columns(_evidence(factors, with_reason=True))),
        "links": tuple(names.link_columns(_ids(households))),
        "weights": WEIGHT_COLUMNS,
        "passes": PASS_COLUMNS,
    }


def result_tables(
    steps: Steps,
    rows: Table,
    match: Match,
    factors: Sequence[Factor],
    names: RecordNames,
    wanted: Collection[str],
    clustered: Table | None = None,
) -> dict[str, Table]:
    """`clustered` is the rows with their clusters, where those are known already."""
    households = match.households is not None
    groups = {"c": match.links, "h": match.households} if households else {"c": match.links}
    added = added_columns(names.sources, households)
    clustered = clustered or add_clusters(steps, rows, groups, added)

    def pairs(chosen: Table, *, with_reason: bool) -> Table:
        return names.pairs(steps, rows, _scored(steps, match, chosen), _evidence(factors, with_reason=with_reason))

    makers: dict[str, Callable[[], Table]] = {
        "out": lambda: clustered,
        "matched": lambda: pairs(steps.step(f"FROM t WHERE {IS_JOINED}", t=Anyhow(match.pairs)), with_reason=False),
        "review": lambda: pairs(undecided(steps, match), with_reason=True),
        "unmatched": lambda: _unmatched(steps, clustered, match, names.sources),
        "links": lambda: names.after(displaced(rows.columns, list(added))).links(steps, clustered, _ids(households)),
        "weights": lambda: _weights(steps, match, factors),
        "passes": lambda: _passes(steps, match),
    }
    return {port: make() for port, make in makers.items() if port in wanted}


def _ids(households: bool) -> Columns:
    return (CLUSTER_ID, _HOUSEHOLD) if households else (CLUSTER_ID,)


def undecided(steps: Steps, match: Match) -> Table:
    """The reopened pairs; and the doubtful ones whose records did not end up in one cluster anyway."""
    doubtful = with_clusters(steps, steps.step(f"FROM t WHERE {_has(*REASONS)}", t=Anyhow(match.pairs)), match.links)
    apart = f"SELECT {FACTS}, verdict FROM t WHERE one_cluster <> other_cluster"
    if match.reopened is None:
        return steps.step(apart, t=Anyhow(doubtful))
    return steps.step(
        f"FROM reopened UNION ALL (FROM ({apart}) ANTI JOIN reopened USING (one, other))",
        t=ByKey(doubtful, ["one"]),
        reopened=ByKey(match.reopened, ["one"]),
    )


def in_order(steps: Steps, pairs: Table) -> Table:
    """Judged pairs with row ids: the reopened ones first, and the strongest first."""
    return steps.number(pairs, f"verdict <> {Verdict.REOPENED}, weight DESC, {CONTENT}, one, other")


def matches_by_pass(steps: Steps, match: Match, *, only_new: bool = False) -> list[int]:
    """How many matched pairs each pass found; or found before any other."""
    bits = [1 << n for n in range(len(match.passes))]
    found = (f"passes & {2 * bit - 1 if only_new else bit}::UBIGINT = {bit}" for bit in bits)
    return count_where(steps, match.pairs, *(f"{IS_JOINED} AND {one}" for one in found))


def _has(*verdicts: Verdict) -> str:
    return f"verdict IN ({', '.join(map(str, verdicts))})"


def _unmatched(steps: Steps, clustered: Table, match: Match, sources: Sequence[Source]) -> Table:
    """The rows that stand alone; or, against a reference, those whose cluster fits none of its records."""
    references = [n for n, source in enumerate(sources) if source.is_reference]
    if not references:
        return steps.step("FROM t WHERE cluster_size = 1", t=Anyhow(clustered))
    # A record that fits two of the reference equally well is in neither's cluster, but it did match.
    torn = steps.collect(
        f"""SELECT DISTINCT one FROM t WHERE {_has(Verdict.TIE, Verdict.VETO, Verdict.WEAK_LINK)}
            AND other // {ROWS_PER_SOURCE} IN {references}""",
        t=Anyhow(match.pairs),
    )
    return steps.step(
        f"""FROM t WHERE cluster_id NOT IN (
                SELECT cluster_id FROM t WHERE {ROW} // {ROWS_PER_SOURCE} IN {references} OR {ROW} IN (FROM torn))""",
        t=ByKey(clustered, ["cluster_id"]),
        torn=Whole(torn),
    )


def _evidence(factors: Sequence[Factor], *, with_reason: bool) -> dict[Column, str]:
    """What is said of a pair, with the SQL for it over scored pairs."""
    reasons = " ".join(f"WHEN {verdict.value} THEN {literal(text)}" for verdict, text in REASONS.items())
    found = {Column("reason"): f"CASE verdict {reasons} END"} if with_reason else {}
    found |= {Column("probability", NUMBER): "round(probability, 4)", Column("weight", NUMBER): "round(weight, 2)"}
    for n, factor in enumerate(factors):
        name = re.sub(r"\s+", "_", factor.name)
        found[Column(f"{name}_level")] = factor.level_name(f"level_{n}")
        found[Column(f"{name}_weight", NUMBER)] = f"round(weight_{n}, 2) + 0"
    return found | {Column("shared_weight", NUMBER): "round(shared_weight, 2) + 0"}


def _scored(steps: Steps, match: Match, pairs: Table) -> Table:
    """Some of the match's pairs, in their order, with each factor's level and weight."""
    chosen = f"(FROM (SELECT {ROW}, one, other, verdict FROM chosen) JOIN t USING (one, other))"
    return steps.step(
        f"FROM {match.scorer.scored(chosen)}",
        t=ByKey(match.compared, ["one"]),
        chosen=ByKey(in_order(steps, pairs), ["one"]),
    )


def _weights(steps: Steps, match: Match, factors: Sequence[Factor]) -> Table:
    rows = []
    for n, factor in enumerate(factors):
        found = steps.collect(
            f"SELECT level_{n}, count(*) FROM t WHERE passes > 0 GROUP BY 1", t=Anyhow(match.compared)
        )
        counts = np.bincount(found[0].to_numpy(), found[1].to_numpy(), len(factor.level_names) + 1)
        for code, level in enumerate(factor.level_names, 1):
            rates, weight = match.model.factors[factor.name][level], match.scorer.level_weight(factor, level)
            rows.append((factor.name, level, rates.m, rates.u, round(weight, 2), int(counts[code])))
    return steps.table_of(WEIGHT_COLUMNS, rows)


def _passes(steps: Steps, match: Match) -> Table:
    each = zip(match.passes, matches_by_pass(steps, match), matches_by_pass(steps, match, only_new=True), strict=True)
    rows = [(n, one.label, one.pairs, one.largest, one.split, *matches) for n, (one, *matches) in enumerate(each, 1)]
    return steps.table_of(PASS_COLUMNS, rows)
