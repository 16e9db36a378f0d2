"""The tables that explain a probabilistic match: its clusters, pairs, weights and passes."""

import re
from collections.abc import Callable, Collection, Sequence

import numpy as np
import pyarrow as pa

from dfarchitect.columns import INTEGER, NUMBER, Column, Columns, displaced
from dfarchitect.engine.sql import literal
from dfarchitect.engine.steps import Anyhow, ByKey, Steps, Whole
from dfarchitect.engine.table import ROW, Table
from dfarchitect.matching.cluster_columns import CLUSTER_ID, CLUSTER_SIZE
from dfarchitect.matching.clusters import add_clusters
from dfarchitect.matching.comparison import Factor
from dfarchitect.matching.linking import Verdict
from dfarchitect.matching.pair_tables import among, cluster_labels, pairs_in, with_row_ids
from dfarchitect.matching.probabilistic import Match
from dfarchitect.matching.record_names import RecordNames
from dfarchitect.matching.sources import ROWS_PER_SOURCE, Source, source_name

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
    joined, households = match.having(Verdict.JOINED), match.households is not None
    links = joined if match.settled is None else match.settled
    groups = {"c": links, "h": match.households} if households else {"c": links}
    added = added_columns(names.sources, households)
    clustered = clustered or add_clusters(steps, rows, groups, added)

    def pairs(chosen: pa.Table, *, with_reason: bool) -> Table:
        return names.pairs(steps, rows, _scored(steps, match, chosen), _evidence(factors, with_reason=with_reason))

    makers: dict[str, Callable[[], Table]] = {
        "out": lambda: clustered,
        "matched": lambda: pairs(joined, with_reason=False),
        "review": lambda: pairs(undecided(match), with_reason=True),
        "unmatched": lambda: _unmatched(steps, clustered, match, names.sources),
        "links": lambda: names.after(displaced(rows.columns, list(added))).links(steps, clustered, _ids(households)),
        "weights": lambda: _weights(steps, match, factors),
        "passes": lambda: _passes(steps, match),
    }
    return {port: make() for port, make in makers.items() if port in wanted}


def _ids(households: bool) -> Columns:
    return (CLUSTER_ID, _HOUSEHOLD) if households else (CLUSTER_ID,)


def undecided(match: Match) -> pa.Table:
    """The reopened pairs; and the doubtful ones whose records did not end up in one cluster anyway."""
    pairs, labels = match.having(*REASONS), cluster_labels(match.links)
    pairs = pairs.filter(labels(pairs["one"].to_numpy()) != labels(pairs["other"].to_numpy()))
    if match.reopened is None:
        return pairs
    others = pairs.filter(~among(pairs, set(pairs_in(match.reopened))))
    return pa.concat_tables([match.reopened.cast(pairs.schema), others])


def _unmatched(steps: Steps, clustered: Table, match: Match, sources: Sequence[Source]) -> Table:
    """The rows that stand alone; or, against a reference, those whose cluster fits none of its records."""
    references = [n for n, source in enumerate(sources) if source.is_reference]
    if not references:
        return steps.step("FROM t WHERE cluster_size = 1", t=Anyhow(clustered))
    # A record that fits two of the reference equally well is in neither's cluster, but it did match.
    pairs = match.having(Verdict.TIE, Verdict.VETO, Verdict.WEAK_LINK)
    torn = pairs.filter(np.isin(pairs["other"].to_numpy() // ROWS_PER_SOURCE, references)).select(["one"])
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


def _scored(steps: Steps, match: Match, pairs: pa.Table) -> Table:
    """Some of the match's pairs, in their order, with each factor's level and weight."""
    ranked = with_row_ids(pairs.select(["one", "other", "verdict"]))
    columns = (Column("one", INTEGER), Column("other", INTEGER), Column("verdict", INTEGER))
    return steps.step(
        f"FROM {match.scorer.scored('(FROM chosen JOIN t USING (one, other))')}",
        t=ByKey(match.compared, ["one"]),
        chosen=ByKey(steps.load(columns, [ranked]), ["one"]),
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
    found_by, rows = match.having(Verdict.JOINED)["passes"].to_numpy(), []
    for index, count in enumerate(match.passes):
        own = found_by & np.uint64(1 << index) > 0
        new = own & (found_by & np.uint64((1 << index) - 1) == 0)
        rows.append((index + 1, count.label, count.pairs, count.largest, count.split, int(own.sum()), int(new.sum())))
    return steps.table_of(PASS_COLUMNS, rows)
