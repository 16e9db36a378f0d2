from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

from pydantic import Field, JsonValue

from dfarchitect.columns import Columns, extended
from dfarchitect.engine.context import Context
from dfarchitect.engine.steps import Anyhow
from dfarchitect.engine.table import Table
from dfarchitect.errors import SettingError, suggest
from dfarchitect.matching.model import Model, read_model
from dfarchitect.matching.record_names import RecordNames
from dfarchitect.matching.records import Comparisons
from dfarchitect.matching.sources import stack
from dfarchitect.node.base import InputSchemas, OutputSchemas, Tables
from dfarchitect.node.batch_node import BatchNode, BatchSettings
from dfarchitect.node.first_choices import MATCHED, row_per_column
from dfarchitect.node.match_node import MatchField, Probability, from_fields
from dfarchitect.node.ports import OutputPort
from dfarchitect.node.settings import ANY_INPUT, FilePath, FileRole, MayNameColumn, Settings, Text

if TYPE_CHECKING:
    from dfarchitect.matching.probabilistic import Match, MatchOptions
    from dfarchitect.setup.sample import Sample


class WeightOverride(Settings):
    field: Annotated[
        Text, from_fields(lambda found: [factor.name for factor in found.factors]), MayNameColumn(ANY_INPUT)
    ]
    """As the `weights` output names it."""
    level: Annotated[
        Text,
        from_fields(lambda found: [name for f in found.factors for name in f.level_names]),
        Field(title="Agreement"),
    ]
    """How well the values agree, such as `same` or `different`."""
    weight: Annotated[float, Field(ge=-50, le=50)]
    """Each point doubles the odds of a match, and each point below 0 halves them."""


class ModelSettings(BatchSettings):
    weights: list[WeightOverride] = Field(default_factory=list)
    """Weights to use in place of the learned ones."""
    model: Annotated[Annotated[FilePath, FileRole("read", patterns=("*.json",))] | None, Field(title="Saved model")] = (
        None
    )
    """A file with weights learned earlier, to use instead of learning them again."""
    save_model: Annotated[
        Annotated[FilePath, FileRole("write", patterns=("*.json",))] | None, Field(title="Save the model as")
    ] = None
    """The file in which a run saves the weights that it learns."""


class ProbabilisticMatchSettings(ModelSettings):
    fields: Annotated[list[MatchField], Field(min_length=1, max_length=60, title="Columns"), row_per_column(*MATCHED)]
    """The columns to compare. Suggest works them out from all the data."""
    match_cutoff: Annotated[Probability | None, Field(title="Match cut-off")] = None
    """How sure it must be, from 0 to 1, to match two records. Unless set, it is chosen from the data."""
    review_cutoff: Annotated[Probability | None, Field(title="Review cut-off")] = None
    """How likely a pair that does not match must be to go to review: 0.2 unless set."""
    households: Annotated[bool, Field(title="Also find households")] = False
    """Adds `household_id`: people at one address who share a family name or a phone."""


class ProbabilisticMatch(BatchNode[ProbabilisticMatchSettings]):
    """Finds duplicates within and between sources, with weights that it learns from the data.

    `out` has every row with `cluster_id` and `cluster_size`, and `source` if there are several. `matched` and
    `review` have pairs with each field's weight, `unmatched` the rows that matched nothing (or no reference),
    and `links` each record's cluster. `weights` and `passes` show what it learned and compared.
    """

    type_name = "probabilistic_match"
    title = "Probabilistic Match"
    outputs = (
        OutputPort(kind="clusters"),
        *(OutputPort(name, counted=False) for name in ("matched", "review", "unmatched", "links")),
        *(OutputPort(name, "profile", counted=False) for name in ("weights", "passes")),
    )

    def check(self) -> None:
        super().check()
        s = self.settings
        if (s.review_cutoff or 0) > (s.match_cutoff or 1):
            raise SettingError(("review_cutoff",), "This cannot be above the match cut-off.")
        if all(field.holds == "veto" for field in s.fields):
            raise SettingError(("fields",), "Add a field to match on. A veto only keeps records apart.")

    @classmethod
    def suggest_from(cls, samples: Sequence["Sample"]) -> dict[str, JsonValue]:
        from dfarchitect.setup.proposal import propose

        return propose(samples, may_rename=False).settings()

    def columns(self, inputs: InputSchemas) -> OutputSchemas:
        from dfarchitect.matching.match_tables import side_columns

        columns = self.input_columns(inputs)
        comparisons = self.comparisons(self.settings.fields, columns)
        self.passes(comparisons, columns)
        self._overrides(comparisons)
        self._model(comparisons)
        if self.settings.households and not comparisons.home:
            raise SettingError(("households",), "Households need a person's name and a street address.")
        clustered = extended(self.marked_columns(columns), self._added())
        names = self.record_names(self.settings.fields, columns)
        sides = side_columns(comparisons.factors, self.pair_names(names), self.settings.households)
        sides["links"] = side_columns(comparisons.factors, names, self.settings.households)["links"]
        return {"out": clustered, "unmatched": clustered, **sides, **self.id_columns()}

    def run(self, context: Context) -> Tables:
        from dfarchitect.matching.match_tables import undecided
        from dfarchitect.matching.probabilistic import MatchOptions

        s = self.settings
        rows = stack(context.steps, [table for port in self.inputs for table in context.inputs.get(port.name, ())])
        comparisons = self.comparisons(s.fields, rows.columns)
        options = MatchOptions(
            passes=self.passes(comparisons, rows.columns),
            limits=self.limits(),
            overrides=self._overrides(comparisons),
            model=self._model(comparisons),
            match_cutoff=s.match_cutoff,
            review_cutoff=s.review_cutoff,
            households=s.households,
            for_review=bool(self.on_outcome) or self.keeps_records,
        )
        names = self.record_names(s.fields, rows.columns, context)
        if self.takes_a_batch:
            found, tables = self.run_batch(context, rows, self.setup(context, rows, s.fields, options), names)
        else:
            found, tables = self._run_all(context, rows, comparisons, options, names)
            if self.keeps_ids:
                setup = self.setup(context, rows, s.fields, options)
                tables = self.with_ids_and_records_kept(context, tables, rows, setup, found)
        context.report.details |= found.summary(context.steps)
        context.report.waiting["clerical_pairs"] = undecided(context.steps, found).rows
        context.report.notes += found.notes()
        context.note_renames(rows.columns, self._added())
        if s.save_model:
            context.stage(s.save_model).write_text(found.model.model_dump_json(indent=2) + "\n", encoding="utf-8")
        return tables

    def _run_all(
        self, context: Context, rows: Table, comparisons: Comparisons, options: "MatchOptions", names: RecordNames
    ) -> tuple["Match", Tables]:
        from dfarchitect.matching.match_tables import result_tables
        from dfarchitect.matching.probabilistic import match

        steps, sources = context.steps, self.sources(context)
        naming = self.naming(rows.columns, [field.column for field in self.settings.fields], sources)
        decided = self.decided(context, rows, naming)
        found = match(steps, comparisons, rows, sources, replace(options, decided=decided), context.progress)
        if self.on_outcome:
            from dfarchitect.review.of_weights import outcome

            self.on_outcome(outcome(steps, rows, naming, decided, found, comparisons.factors))
        marked = self.marked(context, rows, decided)
        tables = result_tables(steps, marked, found, comparisons.factors, names, context.wanted)
        if "out" in tables:
            shares = steps.collect("SELECT fsum(1 / cluster_size) FROM t", t=Anyhow(tables["out"]))
            context.report.details["clusters"] = round(sum(filter(None, shares[0].to_pylist())))
        return found, tables

    def _added(self) -> Columns:
        from dfarchitect.matching.match_tables import added_columns

        return tuple(added_columns(self.sources(), self.settings.households))

    def _overrides(self, comparisons: Comparisons) -> dict[tuple[str, str], float]:
        levels = {factor.name: factor.level_names for factor in comparisons.factors}
        for index, entry in enumerate(self.settings.weights):
            for part, name, known in (
                ("field", entry.field, levels),
                ("level", entry.level, levels.get(entry.field, ())),
            ):
                if name not in known:
                    raise SettingError(("weights", index, part), f"There is no {part} '{name}'.{suggest(name, known)}")
        return {(entry.field, entry.level): entry.weight for entry in self.settings.weights}

    def _model(self, comparisons: Comparisons) -> Model | None:
        return read_model(self.settings.model, comparisons.factors) if self.settings.model else None
