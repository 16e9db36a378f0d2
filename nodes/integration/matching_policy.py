import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from dfarchitect.columns import Column, Columns, find, name_key, names
from dfarchitect.engine.context import Context
from dfarchitect.engine.steps import ByKey
from dfarchitect.engine.table import ROW, Table
from dfarchitect.errors import SettingError, suggest
from dfarchitect.matching.cluster_columns import RECORD_ID
from dfarchitect.matching.policy.criteria import Policy
from dfarchitect.matching.sources import stack
from dfarchitect.node.base import InputSchemas, NamedInFile, OutputSchemas, Tables
from dfarchitect.node.match_node import MatchNode
from dfarchitect.node.policy_settings import BY_DATE, MatchingPolicySettings, policies_of
from dfarchitect.node.ports import OutputPort
from qkb.own.contents import Document
from qkb.own.policies import Rule, faults_in
from qkb.own.policy_file import problem_at, read_policy

if TYPE_CHECKING:
    from dfarchitect.matching.policy.candidates import Coverage


class MatchingPolicy(MatchNode[MatchingPolicySettings]):
    """Finds duplicates by your own rules: a weight for each field, and a minimum score.

    `out` has every row with its cluster, `pivot`, `record_id`, rule and score. `matched` has the pairs with each
    field's score, `unmatched` the rows that matched nothing (or no reference), and `rules` what each rule did.
    """

    type_name = "matching_policy"
    title = "Matching Policy"
    outputs = (
        OutputPort(kind="clusters"),
        *(OutputPort(name, counted=False) for name in ("matched", "unmatched")),
        OutputPort("rules", "profile", counted=False),
    )

    def __init__(self, settings: MatchingPolicySettings) -> None:
        super().__init__(settings)
        self._overlap = settings.clusters == "overlapping"
        self.keeps_rows = not self._overlap

    def check(self) -> None:
        super().check()
        s = self.settings
        if bool(s.rules) == bool(s.policy):
            message = "Remove the rules, or this policy." if s.policy else "Add a rule, or choose a shared policy."
            raise SettingError(("policy" if s.policy else "rules",), message)
        if bool(s.pivot_column) != (s.pivot in BY_DATE):
            message = "Only the newest or oldest needs this." if s.pivot_column else "Choose the column with the date."
            raise SettingError(("pivot_column",), message)
        rules = self._rules()
        for fault in faults_in(rules):
            raise SettingError(*fault)
        unmapped = {name_key(f.field): f.field for rule in rules for f in rule.fields if s.policy}
        for n, entry in enumerate(s.mapping):
            if not unmapped.pop(name_key(entry.field), None):
                message = f"No field '{entry.field}' of a shared policy is left to map."
                raise SettingError(("mapping", n, "field"), message + suggest(entry.field, unmapped.values()))

    def versions(self) -> Mapping[str, str]:
        if not self.settings.policy:
            return super().versions()
        digest = hashlib.sha256(repr(self._rules()).encode()).hexdigest()[:12]
        return {**super().versions(), "policy_version": f"{self.settings.policy} {digest}"}

    def named_in_files(self) -> Sequence[NamedInFile]:
        if not (self.settings.policy and self.knowledge.folder):
            return ()
        fields = {name_key(f.field): f.field for rule in self._rules() for f in rule.fields}
        mapped = {name_key(entry.field) for entry in self.settings.mapping}
        file = self.knowledge.folder / self._document().file
        return [
            NamedInFile(name, file, "mapping", {"field": name}) for key, name in fields.items() if key not in mapped
        ]

    def columns(self, inputs: InputSchemas) -> OutputSchemas:
        from dfarchitect.matching.policy.tables import port_columns

        columns = self.input_columns(inputs)
        policy = self._policy(columns)
        self.passes(policy, columns)
        shown = replace(self.record_names((), columns), shown=policy.columns)
        return port_columns(policy.rules, self.marked_columns(columns), shown) | self.id_columns()

    def run(self, context: Context) -> Tables:
        from dfarchitect.matching.policy.candidates import Blocking
        from dfarchitect.matching.policy.matching import match
        from dfarchitect.matching.policy.pivots import preferred_first
        from dfarchitect.matching.policy.tables import Results, added_columns

        s, steps, sources = self.settings, context.steps, self.sources(context)
        rows = stack(steps, [table for port in self.inputs for table in context.inputs.get(port.name, ())])
        policy = self._policy(rows.columns)
        blocking = Blocking(self.passes(policy, rows.columns), self.limits(), s.complete_up_to)
        dates = find(rows.columns, s.pivot_column) if s.pivot_column else None
        order = partial(preferred_first, steps, rows, rule=s.pivot, dates=dates, knowledge=self.knowledge)
        naming = self.naming(rows.columns, names(policy.columns), sources)
        decided, reviews = self.decided(context, rows, naming), bool(self.on_outcome)
        found = match(
            steps, policy, rows, sources, blocking, order, self._overlap, context.progress, decided, for_review=reviews
        )
        shown = replace(self.record_names((), rows.columns, context), shown=policy.columns)
        results = Results(steps, self.marked(context, rows, decided), found, policy.rules, shown, self._overlap)
        if self.on_outcome:
            from dfarchitect.review.of_rules import policy_outcome

            self.on_outcome(
                policy_outcome(steps, rows, naming, decided, policy, found, results.matches_by_rule, self._overlap)
            )
        context.report.details["matched_pairs"] = sum(results.matches_by_rule)
        for rule, covered in zip(policy.rules, found.coverage, strict=True):
            context.report.details[f"passes:{rule.name}"] = f"{covered.label}: {covered.pairs:,} pairs"
            context.report.notes += self._notes(rule.name, covered)
        context.note_renames(rows.columns, tuple(added_columns(policy.rules, sources)))
        tables = results.tables(context.wanted)
        if not self.keeps_ids:
            return tables
        from dfarchitect.memory.ids.sighting import by_fields

        return self.with_kept_ids(context, tables, by_fields(steps, rows, naming, policy), overlap=self._overlap)

    def trace(self, context: Context, port: str, given: Table) -> Table | None:
        stacked = super().trace(context, port, given)
        if not (stacked and self._overlap):
            return stacked
        # A record in several clusters comes out several times, each with its number among the stacked rows.
        query = f"SELECT t.{ROW}, s.* EXCLUDE ({ROW}) FROM t JOIN s ON s.{ROW} = t.{RECORD_ID}"
        return context.steps.step(
            query, t=ByKey(given, [RECORD_ID]), s=ByKey(context.steps.number(stacked, ROW), [ROW])
        )

    def _notes(self, rule: str, covered: "Coverage") -> list[str]:
        passes = self.settings.passes
        if covered.is_complete:
            return [f"Rule '{rule}' compared every pair that could match, whatever your passes."] if passes else []
        split = sum(count.split for count in covered.counts)
        return [
            f"Rule '{rule}' may have missed matches: too many pairs could match to compare them all, so it used "
            f"{'your passes' if passes else 'passes chosen from the data'}, which the 'rules' output lists. "
            + (f"{split:,} oversized blocks were split by further keys. " if split else "")
            + "To be sure, give it a prerequisite with many values, or raise 'complete_up_to'."
        ]

    def _document(self) -> Document:
        name, known = self.settings.policy or "", policies_of(self.knowledge)
        if not self.knowledge.folder:
            raise SettingError(("knowledge",), "Choose the folder that has the policy.")
        if name not in known:
            raise SettingError(("policy",), f"The knowledge folder has no policy '{name}'.{suggest(name, known)}")
        return known[name]

    def _rules(self) -> Sequence[Rule]:
        return read_policy(self._document()) if self.settings.policy else [r.as_rule() for r in self.settings.rules]

    def _policy(self, columns: Columns) -> Policy:
        mapped = {name_key(entry.field): entry.column for entry in self.settings.mapping}

        def column_of(field: str) -> Column:
            if column := find(columns, mapped.get(name_key(field), field)):
                return column
            message = f"The policy's field '{field}' has no column of that name. Map it to one."
            raise SettingError(("mapping",), message + suggest(field, names(columns)))

        keys = (find(columns, part.key) for one in self.settings.passes for part in one.keys)
        rules = self._rules()
        try:
            return Policy(rules, column_of, self.knowledge, list(dict.fromkeys(filter(None, keys))))
        except SettingError as error:
            if not self.settings.policy or error.setting == ("mapping",):
                raise
            problem = problem_at(self._document(), error.setting, str(error))
            raise SettingError(("policy",), str(problem)) from error
