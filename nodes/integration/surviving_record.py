from typing import Annotated, Literal

from pydantic import Field, JsonValue

from dfarchitect.columns import name_key
from dfarchitect.engine.context import Context
from dfarchitect.engine.steps import Anyhow
from dfarchitect.errors import SettingError, SettingPath
from dfarchitect.matching.cluster_columns import CHOSEN_SURVIVOR
from dfarchitect.matching.survivorship.addresses import street_first
from dfarchitect.matching.survivorship.rules import (
    FieldRuleName,
    GroupRuleName,
    Preference,
    RecordRuleName,
    Rules,
    Sources,
    Unit,
)
from dfarchitect.matching.survivorship.survivors import added_columns, output_columns, survive
from dfarchitect.node.base import Category, InputSchemas, OutputSchemas, Tables
from dfarchitect.node.first_choices import Inputs, Proposes, columns_holding, likely
from dfarchitect.node.knowledge_node import KnowledgeNode
from dfarchitect.node.knowledge_settings import DefinitionSettings
from dfarchitect.node.ports import OutputPort
from dfarchitect.node.reading_settings import DecimalMark
from dfarchitect.node.settings import InputColumn, InputColumns, Labels, Rare, Settings, Text
from dfarchitect.node.spec import SettingSpec
from dfarchitect.written.numbers import DECIMAL_MARKS


def _likely_rules(spec: SettingSpec, inputs: Inputs) -> JsonValue:
    dates = columns_holding(inputs, "in", ["change_date"])
    return [{"rule": "most_recent", "column": dates[0]}, {"rule": "pivot"}] if dates else None


class RecordRule(Settings):
    rule: Annotated[
        RecordRuleName,
        Field(title="Prefer"),
        Labels(
            pivot="The leading record",
            most_complete="The most complete",
            longest="The longest",
            most_complete_and_longest="Most complete, then longest",
            most_recent="The most recent",
            trusted_source="A trusted source",
        ),
    ]
    """The leading record is the one that the match node marks as pivot or, where none is marked, the most complete."""
    column: InputColumn | None = None
    """For the most recent, the dates. For a trusted source, the sources. For the leading record, its mark if not
    `pivot`."""
    source: Text | None = None
    """The source to trust. Add a rule for each source, the best first."""


class FieldRule(Settings):
    column: InputColumn
    """The column whose value is chosen."""
    rule: Annotated[
        FieldRuleName,
        Field(title="Take"),
        Labels(
            first_present="The first that is filled",
            most_frequent="The most frequent",
            likeliest_spelling="The name's likeliest spelling",
            longest="The longest",
            newest="The newest",
            min="The lowest",
            max="The highest",
            any="Yes if any is yes",
            all="Yes if all are yes",
            sum="The sum",
            distinct_values="All different values",
            winner="The winner's",
        ),
    ]
    """Yes if any keeps a yes or a "do not mail" from any duplicate. The winner's value is kept even if it is
    missing."""
    date_column: InputColumn | None = None
    """For newest: when each row was written. By default, the column of the most recent rule."""


class FieldGroup(Settings):
    columns: InputColumns
    """Their values all come from one row."""
    rule: Annotated[
        GroupRuleName,
        Field(title="Take"),
        Labels(
            first_present="The first that is filled",
            most_complete="The most complete",
            most_frequent="The most frequent",
            longest="The longest",
            newest="The newest",
            winner="The winner's",
        ),
    ] = "first_present"
    """Which row that is."""
    date_column: InputColumn | None = None
    """For newest: when each row was written."""


class FinerSettings(DefinitionSettings):
    columns: list[InputColumn] = Field(default_factory=list, title="Counted columns")
    """The columns that count towards most complete and longest. If none are chosen, all do."""
    key_column: Annotated[InputColumn | None, Field(title="Record ID column")] = None
    """Names the row that a value came from. Without it, rows are numbered from 1."""
    sources: Annotated[
        Sources,
        Field(title="Say where values came from"),
        Labels(summary="In one column", each_column="Beside each column", none="Do not say"),
    ] = "summary"
    """One column, `value_sources`, names the values taken from other rows; or each column gets `<column>_from`."""
    decimal_mark: DecimalMark = "automatic"
    """Automatic takes the mark that fits more of a column's values, and stops rather than guess."""


class SurvivingRecordSettings(FinerSettings):
    cluster_column: Annotated[InputColumn, likely("cluster")] = "cluster_id"
    """Rows with the same value here are duplicates. A row without one survives."""
    record_rules: Annotated[list[RecordRule], Proposes(_likely_rules)] = Field(
        default_factory=lambda: [RecordRule(rule="pivot")]
    )
    """Choose each cluster's winner. A later rule breaks the ties of those before it."""
    fill_gaps: Annotated[bool, Field(title="Fill gaps from the duplicates")] = True
    """Take what the winner lacks from the next best duplicate. An address is taken whole."""
    field_rules: list[FieldRule] = Field(default_factory=list, title="Column rules")
    """Choose a column's value from all the duplicates."""
    groups: Annotated[list[FieldGroup], Rare()] = Field(default_factory=list, title="Column groups")
    """Columns that survive together. Addresses are found without this."""
    keep: Annotated[
        Literal["survivors", "all_rows"],
        Field(title="Rows to keep"),
        Labels(survivors="One for each cluster", all_rows="All rows"),
    ] = "survivors"
    """With all rows, the column `survivor` marks the best record of each cluster."""


class SurvivingRecord(KnowledgeNode[SurvivingRecordSettings]):
    """Makes one best record of each cluster.

    Record rules choose a winner, and its duplicates fill its gaps. `source_row` names the winner, and
    `value_sources` each value from another row. Blanks and placeholders such as `n/a` count as missing.
    A survivor that was chosen in review wins over the rules.
    """

    type_name = "surviving_record"
    title = "Surviving Record"
    category = Category.INTEGRATION

    def __init__(self, settings: SurvivingRecordSettings) -> None:
        super().__init__(settings)
        self.keeps_rows = settings.keep == "all_rows"
        if self.keeps_rows and settings.cluster_column == "cluster_id":
            self.outputs = (OutputPort(kind="clusters"),)

    def check(self) -> None:
        super().check()
        rules = self._rules()
        for preference in rules.preferences:
            _check_preference(preference)
        taken = {name_key(rules.cluster): "names the clusters"}
        for unit in rules.units:
            if (unit.rule == "newest") != bool(unit.date_column):
                problem = "Only newest uses a date column." if unit.date_column else "Choose the column of dates."
                raise SettingError((*unit.place, "date_column"), problem)
            for name in unit.columns:
                if (key := name_key(name)) in taken:
                    raise SettingError(unit.place, f"The column '{name}' {taken[key]}, so it cannot be here.")
                taken[key] = "already has a rule or a group"

    def columns(self, inputs: InputSchemas) -> OutputSchemas:
        columns = output_columns(inputs["in"][0], self._rules())
        return {"out": tuple(column for column in columns if column != CHOSEN_SURVIVOR)}

    def keeps_row_ids(self) -> bool:
        return True  # A best record has its winner's.

    def run(self, context: Context) -> Tables:
        table, rules = context.input(), self._rules()
        context.note_renames(table.columns, added_columns(table.columns, rules))
        survivors = survive(context.steps, table, rules, context.report)
        if CHOSEN_SURVIVOR in survivors.columns:  # A reviewer's choice must not change the columns that are written.
            survivors = context.steps.step(f"SELECT * EXCLUDE ({CHOSEN_SURVIVOR.name}) FROM t", t=Anyhow(survivors))
        return {"out": survivors}

    def _rules(self) -> Rules:
        settings = self.settings
        recency = next((rule.column for rule in settings.record_rules if rule.rule == "most_recent"), None)

        def unit(columns: list[str], given: FieldRule | FieldGroup, place: SettingPath) -> Unit:
            dates = given.date_column or (recency if given.rule == "newest" else None)
            return Unit(street_first(list(dict.fromkeys(columns))), given.rule, dates, place)

        return Rules(
            cluster=settings.cluster_column,
            preferences=tuple(
                Preference(rule.rule, rule.column, rule.source, ("record_rules", n))
                for n, rule in enumerate(settings.record_rules)
            ),
            counted=tuple(dict.fromkeys(settings.columns)),
            units=(
                *(unit([rule.column], rule, ("field_rules", n)) for n, rule in enumerate(settings.field_rules)),
                *(unit(group.columns, group, ("groups", n)) for n, group in enumerate(settings.groups)),
            ),
            fill_gaps=settings.fill_gaps,
            key=settings.key_column,
            sources=settings.sources,
            all_rows=self.keeps_rows,
            knowledge=self.knowledge,
            date_order=settings.date_order,
            decimal_mark=DECIMAL_MARKS.get(settings.decimal_mark),
        )


def _check_preference(preference: Preference) -> None:
    needed = {"most_recent": "dates", "trusted_source": "sources"}.get(preference.rule)
    if needed and not preference.column:
        raise SettingError((*preference.place, "column"), f"Choose the column of {needed}.")
    if preference.column and not needed and preference.rule != "pivot":
        raise SettingError((*preference.place, "column"), "This rule takes no column. It looks at the counted columns.")
    if (preference.rule == "trusted_source") != bool(preference.source):
        problem = "Only trusted source uses a source." if preference.source else "Name the source to trust."
        raise SettingError((*preference.place, "source"), problem)
