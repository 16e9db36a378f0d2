"""The kinds of compliance check. Each says what it requires in words, and as a test of each row."""

from abc import abstractmethod
from decimal import Decimal, InvalidOperation
from typing import TYPE_CHECKING, Annotated, ClassVar, Literal, Self

from pydantic import AfterValidator, ConfigDict, Field, model_validator

from dfarchitect.expressions.values import MOMENTS, Kind
from dfarchitect.monitoring.wording import characters, either, span
from dfarchitect.node.rule_node import Tolerance
from dfarchitect.node.settings import Choices, InputColumn, Labels, Settings, Text

if TYPE_CHECKING:
    from dfarchitect.monitoring.checks import ColumnChecks
    from dfarchitect.monitoring.verdicts import RowTest

_TYPES = {
    "integer": (Kind.INTEGER, "Whole number"),
    "number": (Kind.FLOAT, "Number"),
    "date": (Kind.DATE, "Date"),
    "time": (Kind.TIME, "Time"),
    "timestamp": (Kind.TIMESTAMP, "Date and time"),
    "boolean": (Kind.BOOLEAN, "True/false"),
}
_Limit = Annotated[Text, AfterValidator(str.strip)]
_Length = Annotated[int, Field(ge=0)]
_Loose = Annotated[bool, Field(title="Ignore case and spacing")]


class Check(Settings):
    """Each kind declares `column` and `tolerance` again, so that they stand first and last in its form."""

    model_config = ConfigDict(coerce_numbers_to_str=True)
    kind: ClassVar[str]
    column: str
    tolerance: float = 0

    @abstractmethod
    def requirement(self) -> str:
        """What follows the column's name in the name of the rule."""

    @abstractmethod
    def test(self, checks: "ColumnChecks") -> "RowTest": ...


class MissingCheck(Check):
    kind = "missing"
    column: InputColumn
    """The column that must have a value. One of only spaces is missing."""
    placeholders: Annotated[bool, Field(title="Count n/a as missing")] = False
    """Whether placeholders such as `n/a`, `unknown` and `000-000-0000` fail too."""
    tolerance: Tolerance = 0
    """The percentage of rows that may fail while the check counts as met."""

    def requirement(self) -> str:
        return "is not missing" + " or a placeholder" * self.placeholders

    def test(self, checks: "ColumnChecks") -> "RowTest":
        return checks.filled(placeholders=self.placeholders)


class PatternCheck(Check):
    kind = "pattern"
    column: InputColumn
    """The column to check."""
    patterns: Annotated[list[Text], Field(min_length=1)]
    """The whole value must fit one of these."""
    written_as: Annotated[
        Literal["character_pattern", "regular_expression"], Labels(character_pattern="Pattern, as in a profile")
    ] = "character_pattern"
    """A character pattern is one that a profile shows, such as `999-9999` or `d3-d4`."""
    tolerance: Tolerance = 0
    """The percentage of values that may fail while the check counts as met."""

    def requirement(self) -> str:
        return f"fits {either(self.patterns)}"

    def test(self, checks: "ColumnChecks") -> "RowTest":
        if self.written_as == "regular_expression":
            return checks.regular_expressions(self.patterns)
        return checks.character_patterns(self.patterns)


class _Bounded(Check):
    minimum: str | int | None = None
    maximum: str | int | None = None

    @model_validator(mode="after")
    def _has_room(self) -> Self:
        _require_room(self.minimum, self.maximum)
        return self


class RangeCheck(_Bounded):
    kind = "range"
    column: InputColumn
    """The column to check. Its text is read as what the limits are."""
    minimum: _Limit | None = None
    """The least value that passes, such as `0`, `2021-04-25` or `08:00`."""
    maximum: _Limit | None = None
    """The greatest value that passes."""
    tolerance: Tolerance = 0
    """The percentage of values that may fail while the check counts as met."""

    def requirement(self) -> str:
        return f"is {span(self.minimum, self.maximum)}"

    def test(self, checks: "ColumnChecks") -> "RowTest":
        return checks.range(self.minimum, self.maximum)


class ValuesCheck(Check):
    kind = "allowed_values"
    column: InputColumn
    """The column to check."""
    values: Annotated[list[Text], Field(min_length=1, title="Allowed values")]
    """The values that pass."""
    loose: _Loose = False
    """Whether `GOLD` passes where `Gold` is allowed."""
    tolerance: Tolerance = 0
    """The percentage of values that may fail while the check counts as met."""

    def requirement(self) -> str:
        return f"is {either(self.values)}"

    def test(self, checks: "ColumnChecks") -> "RowTest":
        return checks.allowed(self.values, loose=self.loose)


class TypeCheck(Check):
    kind = "type"
    column: InputColumn
    """The column to check."""
    type: Annotated[str, Choices(lambda: [(name, label) for name, (_, label) in _TYPES.items()])]
    """What Convert Type must be able to make of each value."""
    format: Text | None = None
    """The one format that a date or time may have, such as `DD.MM.YYYY`."""
    tolerance: Tolerance = 0
    """The percentage of values that may fail while the check counts as met."""

    @model_validator(mode="after")
    def _format_fits(self) -> Self:
        if self.format and self.type in _TYPES and _TYPES[self.type][0] not in (*MOMENTS, Kind.TIME):
            raise ValueError("A format is for a date or a time")
        return self

    def requirement(self) -> str:
        what = "a number" if self.type == "number" else _TYPES[self.type][0]
        return f"is {what}{f' as {self.format}' if self.format else ''}"

    def test(self, checks: "ColumnChecks") -> "RowTest":
        return checks.type(_TYPES[self.type][0], self.format)


class LengthCheck(_Bounded):
    kind = "length"
    column: InputColumn
    """The column to check."""
    minimum: _Length | None = None
    """The fewest characters that pass."""
    maximum: _Length | None = None
    """The most characters that pass."""
    tolerance: Tolerance = 0
    """The percentage of values that may fail while the check counts as met."""

    def requirement(self) -> str:
        last = self.minimum if self.maximum is None else self.maximum
        return f"has {span(self.minimum, self.maximum)} {characters(last or 0)}"

    def test(self, checks: "ColumnChecks") -> "RowTest":
        return checks.length(self.minimum, self.maximum)


class UniqueCheck(Check):
    kind = "unique"
    column: InputColumn
    """The column in which no value may repeat. Every row of a repeated value fails."""
    loose: _Loose = False
    """Whether `ab 1` repeats `AB 1`."""
    tolerance: Tolerance = 0
    """The percentage of values that may fail while the check counts as met."""

    def requirement(self) -> str:
        return "is unique"

    def test(self, checks: "ColumnChecks") -> "RowTest":
        return checks.unique(loose=self.loose)


def _require_room(minimum: str | int | None, maximum: str | int | None) -> None:
    if minimum is None and maximum is None:
        raise ValueError("Give a minimum, a maximum or both")
    if minimum is None or maximum is None:
        return
    try:
        crossed = Decimal(minimum) > Decimal(maximum)
    except InvalidOperation:  # Dates and times are in order as text, once an hour has two digits.
        low, high = (f"0{limit}" if str(limit)[1:2] == ":" else str(limit) for limit in (minimum, maximum))
        crossed = low > high and low[0].isalpha() == high[0].isalpha() and "," not in low + high
    if crossed:
        raise ValueError("The minimum is above the maximum")
