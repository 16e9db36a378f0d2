"""What a reviewer's decision makes of a verdict. The Cleanse node and the review screen both go by this."""

import json
from collections.abc import Callable, Mapping
from typing import NamedTuple, cast

from dfarchitect.columns import INTEGER, NUMBER, Column
from dfarchitect.memory.decisions import Decision
from dfarchitect.memory.verdicts import APPROVED, REJECTED
from qkb.domains.verdict import CORRECT, CORRECTED, INVALID, SUGGESTED, WORDS_REPLACED, Status, Verdict

FOR_VALUE, FOR_RECORD = "value", "record"
GROUP_COLUMNS = (
    *map(Column, ("column", "domain", "value", "status")),
    Column("count", INTEGER),
    *map(Column, ("output", "suggestion", "reason")),
    Column("confidence", NUMBER),
    *map(Column, ("candidates", "rule", "decided", "judged")),
)
"""The port `values`. `Group.of` reads a row of it."""
_BEFORE_RULE = "\N{NO-BREAK SPACE}> "
"""No domain's name can hold this."""


class Group(NamedTuple):
    """The records of one column that have the same value and the same verdict."""

    column: str
    domain: str
    value: str | None
    count: int  # type: ignore[assignment]
    verdict: Verdict
    """As the node put it out."""
    judged: Verdict
    """Before any decision."""
    rule: str
    """The rule across fields that these records break, if that is what `judged` is about."""
    decided: str
    """`FOR_VALUE`, `FOR_RECORD` or nothing: which kind of decision made `verdict` of `judged`."""

    @classmethod
    def of(cls, row: Mapping[str, object]) -> "Group":
        """From a row of the port `values`, typed or as text."""
        cell = {name: None if value is None else str(value) for name, value in row.items()}
        candidates = tuple(json.loads(cell["candidates"] or "[]"))
        status, confidence = cast(Status, cell["status"]), float(cell["confidence"] or 0)
        verdict = Verdict(status, cell["output"], cell["reason"] or "", confidence, candidates)
        judged = unpacked(cell["judged"]) if cell["judged"] else verdict
        place = cell["column"] or "", cell["domain"] or "", cell["value"]
        return cls(*place, int(cell["count"] or 0), verdict, judged, cell["rule"] or "", cell["decided"] or "")

    def approval(self, correction: str | None = None) -> Decision:
        """Takes the suggestion or correction, else the value as it is; or what was typed. Empty means missing.

        For one record only, add its `source_1`, `record_1` and `fingerprint_1`.
        """
        if correction is None:
            keeps_output = self.judged.status == CORRECTED or self.rule or self.judged.reason.startswith(WORDS_REPLACED)
            correction = self.judged.output or "" if keeps_output else self.judged.suggestion
        typed = self.value or "" if correction is None else correction
        return self.rejection()._replace(verdict=APPROVED, correction=typed)

    def rejection(self) -> Decision:
        return Decision("value", REJECTED, field=decision_field(self.domain, self.rule), value=self.value or "")


def decision_field(domain: str, rule: str = "") -> str:
    """A decision on records that break a rule across fields says nothing of other records with their value."""
    return f"{domain}{_BEFORE_RULE}{rule}" if rule else domain


def domain_and_rule(decision: Decision) -> tuple[str, str]:
    domain, _, rule = decision.field.partition(_BEFORE_RULE)
    return domain, rule


def decided(verdict: Verdict, decision: Decision, standard: Callable[[str], str] = str.strip) -> Verdict:
    """`standard` gives a value as its domain would put it out."""
    source = decision.value if decision.value.strip() else None
    if decision.verdict == REJECTED:
        what = {SUGGESTED: "Suggestion rejected", CORRECTED: "Correction rejected"}.get(verdict.status, "Rejected")
        return Verdict(INVALID, source, f"{what} in review", 1, verdict.candidates)
    if decision.correction is None or decision.correction.strip() == decision.value.strip():
        return Verdict(CORRECT, source and standard(source), "Approved in review", 1, verdict.candidates)
    output = decision.correction if decision.correction.strip() else None
    # What is already in the output format could be misread: 04/03/2021, where the data has the day first.
    output = standard(output) if output and output != verdict.output else output
    what = "Suggestion approved" if output and output == verdict.suggestion else "Corrected"
    return Verdict(CORRECTED, output, f"{what} in review", 1, verdict.candidates)


def packed(verdict: Verdict) -> str:
    return json.dumps(verdict, ensure_ascii=False)


def unpacked(text: str) -> Verdict:
    status, output, reason, confidence, candidates = json.loads(text)
    return Verdict(status, output, reason, confidence, tuple(candidates))
