"""A match by policy, or by Cluster's conditions, for review."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from dfarchitect.columns import Columns, names
from dfarchitect.engine.sql import identifier, literal, says_something
from dfarchitect.engine.steps import Anyhow, Steps
from dfarchitect.engine.table import ROW, Table
from dfarchitect.matching.linking import Verdict
from dfarchitect.matching.match_tables import REASONS
from dfarchitect.matching.policy.criteria import Policy
from dfarchitect.matching.policy.grouping import BEST_FIRST
from dfarchitect.matching.policy.matching import Found
from dfarchitect.memory.decided import Decided
from dfarchitect.memory.identities import Naming
from dfarchitect.review.explaining import reason
from dfarchitect.review.outcome import Outcome, WhyQuery, unweighed
from dfarchitect.review.summary import Bar, Charts, Finder


def policy_outcome(
    steps: Steps,
    rows: Table,
    naming: Naming,
    decided: Decided,
    policy: Policy,
    found: Found,
    matches: Sequence[int],
    overlap: bool,
) -> Outcome:
    assert found.records is not None
    finders = (Finder(r.name, c.pairs, n) for r, c, n in zip(policy.rules, found.coverage, matches, strict=True))
    scored = "SELECT one, other, rule, score, row_pairs FROM t WHERE score IS NOT NULL"
    pairs = steps.collect(scored, t=Anyhow(found.pairs)).sort_by(BEST_FIRST)
    one, other, scores = (pairs[name].to_numpy() for name in ("one", "other", "score"))
    ids, sizes = found.ranked["id"].to_numpy(), pairs["row_pairs"].to_numpy()
    least = min(99, int(min(rule.minimum for rule in policy.rules)))
    counts = np.bincount(np.clip(scores.astype(int), least, 99) - least, sizes, 100 - least)
    bars = tuple(Bar(low, low + 1, int(count)) for low, count in enumerate(counts, least))
    pivots = np.zeros(len(ids), dtype=np.int64)
    pivots[found.members["kind"].to_numpy()] = found.members["pivot"].to_numpy()
    is_parted = (pivots[one] != pivots[other]) & (not overlap)
    pivot_of = dict(zip(ids.tolist(), pivots[found.ranked["kind"].to_numpy()].tolist(), strict=True))
    answered = {frozenset(pivot_of.get(row) for row in pair) for pair in decided.different}
    conflicts = (
        pair
        for pair in zip(ids[one[is_parted]].tolist(), ids[other[is_parted]].tolist(), strict=True)
        if frozenset(pivot_of[row] for row in pair) not in answered and tuple(sorted(pair)) not in decided.reopened
    )
    queue = pa.concat_tables([_reopened(decided), unweighed(conflicts, REASONS[Verdict.VETO])])
    strengths = pa.table({"one": ids[one], "weight": scores}).filter(~is_parted)
    why = WhyQuery(_policy_query(policy), found.records)
    charts = Charts("score", tuple(finders), bars, minimums=tuple(rule.minimum for rule in policy.rules))
    return Outcome(rows, naming, decided, charts, queue, why, strengths, overlap)


def agreement_outcome(
    steps: Steps,
    rows: Table,
    naming: Naming,
    decided: Decided,
    conditions: Sequence[Columns],
    links: Sequence[pa.Table],
) -> Outcome:
    labels = [" + ".join(names(columns)) for columns in conditions]
    finders = []
    for label, pairs in zip(labels, links, strict=True):
        others = np.unique(pairs["other"].to_numpy(), return_counts=True)[1]
        count = int((others * (others + 1) // 2).sum())
        finders.append(Finder(label, count, count))
    position = {column: n for n, column in enumerate(naming.compared)}
    values = (f"CASE WHEN {says_something(c)} THEN {identifier(c.name)} END AS v{n}" for c, n in position.items())
    records = steps.step(f"SELECT {ROW}, {', '.join(values)} FROM t", t=Anyhow(rows))
    agrees = {column: f"coalesce(l_v{n} = r_v{n}, false)" for column, n in position.items()}
    reasons = (
        reason(literal(column.name), literal(f"condition {n}"), f"100 * {agrees[column]}::INTEGER")
        for n, columns in enumerate(conditions, 1)
        for column in columns
    )
    holds = [" AND ".join(agrees[column] for column in columns) for columns in conditions]
    remarks = (
        f"WHEN {one} THEN {literal(f'They agree on {label}.')}" for one, label in zip(holds, labels, strict=True)
    )
    sql = f"""SELECT [{", ".join(reasons)}] AS reasons, {" OR ".join(holds)} AS matches,
                     100 * matches::DOUBLE AS total, NULL AS probability,
                     CASE {" ".join(remarks)} ELSE 'No condition holds.' END AS remark FROM p"""
    charts = Charts("agreement", tuple(finders))
    return Outcome(rows, naming, decided, charts, _reopened(decided), WhyQuery(sql, records))


def _reopened(decided: Decided) -> pa.Table:
    return unweighed(decided.reopened, REASONS[Verdict.REOPENED])


def _policy_query(policy: Policy) -> str:
    scores, reasons, results = [], [], []
    for r, rule in enumerate(policy.rules):
        own = {f"s{r}_{n}": criterion for n, criterion in enumerate(rule.criteria)}
        scores += [f"{criterion.score} AS {name}" for name, criterion in own.items()]
        for name, one in own.items():
            part = f"weight {one.weight:g}" if one.weight else "prerequisite"
            reasons.append(reason(literal(one.name), literal(f"{rule.name}, {part}"), name))
        lost = " + ".join(["0", *(f"{one.weight!r} * (100 - {name}) / 100" for name, one in own.items())])
        met = " AND ".join(["true", *(f"{name} = 100" for name, one in own.items() if not one.weight)])
        score = f"(100 - 100 * ({lost})::DOUBLE / {rule.weight or 1!r})"
        # Structures compare member by member, so the greatest is the rule that matches best or comes nearest.
        results.append(
            f"""{{'passes': {met} AND {lost} <= {rule.spare_weight!r}::DOUBLE, 'met': {met}, 'score': {score},
                  'earlier': {-r}, 'name': {literal(rule.name)}, 'least': '{rule.minimum:g}'}}"""
        )
    return f"""
        SELECT reasons, round(best.score, 2) AS total, NULL AS probability, best.passes AND NOT vetoed AS matches,
               CASE WHEN vetoed THEN 'A veto, or Jr and Sr, keeps them apart.'
                    WHEN best.passes THEN 'They match by the rule ' || best.name || '.'
                    WHEN best.met THEN 'The rule ' || best.name || ' needs a score of ' || best.least || '.'
                    ELSE 'Every rule has a prerequisite that they fail.' END AS remark
        FROM (SELECT [{", ".join(reasons)}] AS reasons, list_max([{", ".join(results)}]) AS best, vetoed
              FROM (SELECT {", ".join(scores)}, {policy.vetoed()} AS vetoed FROM {policy.with_terms("p")}))"""
