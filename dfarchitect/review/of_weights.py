"""A probabilistic match, for review."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from dfarchitect.engine.sql import literal
from dfarchitect.engine.steps import Anyhow, Steps
from dfarchitect.engine.table import ROW, Table
from dfarchitect.matching.clusters import positions_of
from dfarchitect.matching.comparison import Factor
from dfarchitect.matching.linking import Verdict
from dfarchitect.matching.match_tables import REASONS, in_order, matches_by_pass, undecided
from dfarchitect.matching.pair_tables import cluster_labels
from dfarchitect.matching.probabilistic import Match
from dfarchitect.matching.verdicts import IS_JOINED
from dfarchitect.memory.decided import Decided
from dfarchitect.memory.identities import Naming
from dfarchitect.review.explaining import reason
from dfarchitect.review.outcome import QUEUE, Outcome, WhyQuery
from dfarchitect.review.summary import Bar, Charts, Cutoffs, Finder

_BITS_SHOWN = 40
"""The histogram's outer bars take whatever lies further than this from even odds."""


def outcome(
    steps: Steps, rows: Table, naming: Naming, decided: Decided, match: Match, factors: Sequence[Factor]
) -> Outcome:
    each = zip(match.passes, matches_by_pass(steps, match), strict=True)
    finders = tuple(Finder(count.label, count.pairs, matches) for count, matches in each)
    query = f"SELECT one, min(weight) AS weight FROM t WHERE {IS_JOINED} GROUP BY one"
    strengths = steps.collect(query, t=Anyhow(match.pairs))
    cutoffs = Cutoffs(match.match_cutoff, match.review_cutoff, match.scorer.prior_weight)
    charts = Charts("weight", finders, _histogram(steps, match), cutoffs)
    return Outcome(rows, naming, decided, charts, _queue(steps, match), _why(match, factors), strengths)


def _histogram(steps: Steps, match: Match) -> tuple[Bar, ...]:
    even = round(-match.scorer.prior_weight)
    found = steps.collect(
        f"""SELECT greatest({even - _BITS_SHOWN}, least({even + _BITS_SHOWN}, floor(weight)))::INTEGER AS low, count(*)
            FROM {match.scorer.scored("(FROM t WHERE passes > 0 AND NOT vetoed)")} GROUP BY low""",
        t=Anyhow(match.compared),
    )
    lows = found[0].to_numpy()
    first = int(lows.min(initial=even))
    counts = np.bincount(lows - first, found[1].to_numpy())
    return tuple(Bar(low, low + 1, int(count)) for low, count in enumerate(counts, first))


def _queue(steps: Steps, match: Match) -> pa.Table:
    """Reopened pairs first, then those whose answers settle most: by the probabilities between their two clusters.

    One pair is enough to ask of two clusters, and the others come last. It is that of their most typical members, since
    the strongest pair between two clusters often has a record that is in the wrong one.
    """
    pairs = steps.collect("FROM t", t=Anyhow(in_order(steps, undecided(steps, match)))).sort_by(ROW)
    # The engine gives the pairs in any order, on which the last digits of their sums would depend.
    likely = steps.collect("SELECT one, other, probability FROM t", t=Anyhow(match.pairs)).sort_by("probability")
    cluster = cluster_labels(match.links)
    asked, ends = len(pairs), ["one", "other"]
    rows, one, other = positions_of(pa.concat_tables([pairs.select(ends), likely.select(ends)]))
    labels = np.unique(cluster(rows), return_inverse=True)[1]
    low, high = np.sort([labels[one], labels[other]], axis=0)
    between = np.unique(low * len(rows) + high, return_inverse=True)[1]
    probability = np.concatenate([np.zeros(asked), likely["probability"].to_numpy()])
    inside = sum(np.bincount(end, probability * (low == high), len(rows)) for end in (one, other))
    typical = (1 + inside) / np.bincount(labels)[labels]
    # Rounded, so that the last digits of a sum break no tie.
    both_typical = (typical[one[:asked]] * typical[other[:asked]]).round(6)
    worth = (np.bincount(between, probability)[between[:asked]] * both_typical).round(6)
    best_first = np.argsort(-both_typical, kind="stable")
    is_repeat = np.ones(asked, dtype=bool)
    is_repeat[best_first[np.unique(between[best_first], return_index=True)[1]]] = False
    verdicts = pairs["verdict"].to_numpy()
    columns = [*pairs.select(QUEUE.names[:-1]).columns, [REASONS[verdict] for verdict in verdicts.tolist()]]
    return pa.table(columns, schema=QUEUE).take(np.lexsort((-worth, is_repeat, verdicts != Verdict.REOPENED)))


def _why(match: Match, factors: Sequence[Factor]) -> WhyQuery:
    comparer = match.comparer
    assert comparer is not None
    reasons = [
        reason(literal(factor.name), factor.level_name(f"level_{n}"), f"weight_{n}") for n, factor in enumerate(factors)
    ]
    shared = reason("'shared'", "'others could share this too'", "shared_weight")
    judged = f"(SELECT * REPLACE ({match.kept_apart} AS kept_apart) FROM ({comparer.sql}))"
    sql = f"""
        SELECT [{", ".join([*reasons, shared])}] AS reasons, round(weight, 2) AS total, probability,
               NOT vetoed AND NOT kept_apart AND evidence > 0 AND probability >= {match.match_cutoff} AS matches,
               CASE WHEN vetoed THEN 'A veto, or Jr and Sr, keeps them apart.'
                    WHEN matches THEN 'The weight reaches the match cut-off.'
                    WHEN kept_apart AND probability >= {match.match_cutoff}
                        THEN 'The weight is enough, but a difference keeps them apart by rule.'
                    WHEN probability >= {match.review_cutoff} THEN 'The weight lies between the cut-offs.'
                    ELSE 'The weight is below the review cut-off.' END AS remark
        FROM {match.scorer.scored(judged)}"""
    return WhyQuery(sql, comparer.records, comparer.counts)
