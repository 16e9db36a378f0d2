"""Scores pairs by a rule: the mean of their fields' scores, by weight."""

from collections.abc import Sequence

from dfarchitect.columns import name_key
from dfarchitect.engine.steps import Anyhow, Paired, Steps
from dfarchitect.engine.table import Table
from dfarchitect.matching.policy.criteria import BoundRule, Policy


def score_names(rules: Sequence[BoundRule]) -> list[str]:
    """The fields that add to some rule's score. Rules that name the same one share its column."""
    names = {name_key(c.name): c.name for rule in rules for c in rule.criteria if c.weight}
    return list(names.values())


def matches(steps: Steps, policy: Policy, index: int, records: Table, pairs: Table) -> Table:
    """Those of the pairs that match by one rule: `one`, `other`, `passes`, `rule`, `score`, and `field_n`."""
    rule = policy.rules[index]
    criteria = list(enumerate(rule.criteria))
    # Similarity is dear, so it comes last, the heaviest first, and only for pairs that can still match.
    stages = [[(n, c) for n, c in criteria if c.certain_key]]
    stages += [[entry] for entry in sorted(criteria, key=lambda entry: -entry[1].weight) if not entry[1].certain_key]
    kept, lost, musts = ["one", "other", "passes"], ["0"], ["true"]
    for stage in filter(None, stages):
        scores = ", ".join(f"{criterion.score} AS s{n}" for n, criterion in stage)
        scored = steps.step(
            f"SELECT {', '.join(kept)}, {scores} FROM {policy.with_terms('p')}", p=Paired(pairs, records)
        )
        kept += [f"s{n}" for n, _ in stage]
        lost += [f"{criterion.weight!r} * (100 - s{n}) / 100" for n, criterion in stage]
        musts += [f"s{n} = 100" for n, criterion in stage if not criterion.weight]
        possible = f"{' AND '.join(musts)} AND {' + '.join(lost)} <= {rule.spare_weight!r}::DOUBLE"
        pairs = steps.step(f"FROM t WHERE {possible}", t=Anyhow(scored))
    own = {name_key(criterion.name): f"s{n}" for n, criterion in criteria if criterion.weight}
    fields = (
        f", {own.get(name_key(name), 'NULL')}::DOUBLE AS field_{n}" for n, name in enumerate(score_names(policy.rules))
    )
    return steps.step(
        f"""SELECT one, other, passes, {index} AS rule,
                   round(100 - 100 * ({" + ".join(lost)})::DOUBLE / {rule.weight or 1!r}, 6) AS score {"".join(fields)}
            FROM p WHERE NOT {policy.vetoed()}""",
        p=Paired(pairs, records),
    )
