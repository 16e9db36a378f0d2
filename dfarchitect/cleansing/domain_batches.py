"""Judges batches of values against published domains and applies decisions, in any process."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple

from dfarchitect.cleansing.knowledge import Results, Values
from dfarchitect.cleansing.value_decisions import FOR_RECORD, FOR_VALUE, decided, packed
from dfarchitect.errors import UserError
from dfarchitect.memory.decisions import Decision
from dfarchitect.memory.verdicts import REJECTED
from qkb.domains.verdict import INVALID, SUGGESTED, Verdict

if TYPE_CHECKING:
    from qkb.domains.judging import Judge
    from qkb.domains.model import Composite
    from qkb.domains.sources import ReadyDomain

FINDINGS = ("status", "output", "reason", "confidence", "meant", "candidates", "rule", "decided", "judged")
"""What is found of each value. `meant` is for further rules and look-ups, and those after it for the review."""
Finding = tuple[str | float | None, ...]


class Subject(NamedTuple):
    rule: str
    value: str
    record: int | None = None
    """Stands for a row that has decisions of its own."""


@dataclass(frozen=True)
class NamedDomain:
    """Unlike a loaded domain, it is cheap to send to another process."""

    folder: Path
    name: str
    version: str
    standardize: bool = True
    date_order: Literal["", "dmy", "mdy", "ymd"] = ""
    """As found in the column, where the domain states none."""

    def ready(self) -> ReadyDomain:
        from dfarchitect.domains.reference_tables import ready_domain
        from qkb.domains.sources import version_of

        if version_of(self.folder, self.name) != self.version:
            raise UserError(f"The domain {self.name} changed during the run. Run the job again.")
        return ready_domain(self.folder, self.name)


@lru_cache(maxsize=32)
def judge_of(named: NamedDomain) -> Judge:
    from qkb.domains.judging import Judge

    ready = named.ready()
    domain = replace(ready.domain, date_order=named.date_order) if named.date_order else ready.domain
    return Judge(domain, ready.thresholds, named.standardize)


@dataclass(frozen=True)
class FieldWork:
    domain: NamedDomain
    required: bool
    decisions: Mapping[Subject, Decision]

    def finding(self, judge: Judge, verdict: Verdict, meant: str | None, subject: Subject) -> Finding:
        """After any decision. One on the record goes before one on all equal values."""
        scope = judged = None
        if self.decisions:
            own = self.decisions.get(subject) if subject.record is not None else None
            if decision := own or self.decisions.get(subject._replace(record=None)):
                scope, judged = FOR_RECORD if own else FOR_VALUE, packed(verdict)
                text = decision.value if decision.correction is None else decision.correction
                if decision.verdict == REJECTED:
                    meant = None
                elif not meant or text != verdict.output:
                    meant = judge.meaning(text)
                verdict = decided(verdict, decision, judge.standard)
        status, output, reason, confidence, candidates = verdict
        listed = json.dumps(candidates, ensure_ascii=False) if candidates else None
        return status, output, reason, confidence, meant, listed, subject.rule or None, scope, judged


def judge_values(work: FieldWork, kept: int, values: Values, records: Sequence[int | None]) -> Results:
    """The first `kept` of the findings."""
    judge, findings = judge_of(work.domain), []
    for value, record in zip(values, records, strict=True):
        verdict, meant = judge.judge(value)
        if work.required and verdict.output is None:
            verdict = Verdict(INVALID, None, "A value is required", 1)
        findings.append(work.finding(judge, verdict, meant, Subject("", value or "", record)))
    return _columns(findings, kept)


ACROSS_INPUTS = ("source", "status", "output", "meant")


def judge_records(
    composite: Composite, works: Sequence[FieldWork], kept: int, records: Sequence[int | None], *columns: Values
) -> Results:
    """Takes `ACROSS_INPUTS` for each field, and gives findings for each, which are empty unless it breaks a rule."""
    from qkb.domains.judging_across import CrossJudge

    judges = [judge_of(work.domain) for work in works]
    cross = CrossJudge(composite, [judge.domain for judge in judges])
    sources, statuses, outputs, meanings = (columns[at :: len(ACROSS_INPUTS)] for at in range(len(ACROSS_INPUTS)))
    findings: list[list[Finding]] = [[(None,) * len(FINDINGS)] * len(records) for _ in works]
    for row, record in enumerate(records):
        if any(status[row] in (INVALID, SUGGESTED) for status in statuses):
            continue
        for at, name in cross.breaches([meant[row] for meant in meanings]):
            # A reviewer's leave to break one rule is none to break the next.
            if findings[at][row][0] != INVALID:
                verdict = Verdict(INVALID, outputs[at][row], f"Breaks a rule of {composite.name}: {name}", 1)
                subject = Subject(f"{composite.name}: {name}", sources[at][row] or "", record)
                findings[at][row] = works[at].finding(judges[at], verdict, None, subject)
    return [column for field in findings for column in _columns(field, kept)]


def appended_cells(domain: NamedDomain, meanings: Values) -> Results:
    ready = domain.ready()
    rows = [ready.appended(meant or "") for meant in meanings]
    return [[row[at] for row in rows] for at in range(len(ready.columns))]


def _columns(findings: Sequence[Finding], kept: int) -> Results:
    return list(zip(*findings, strict=True))[:kept] if findings else [[]] * kept
