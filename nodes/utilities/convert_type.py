from typing import Annotated, Literal

from pydantic import Field

from dfarchitect.columns import Column, Columns, find, name_key
from dfarchitect.errors import SettingError, SettingPath
from dfarchitect.expressions.conventions import AUTOMATIC, Conventions
from dfarchitect.expressions.mistakes import blaming
from dfarchitect.expressions.program import Program
from dfarchitect.expressions.values import MOMENTS, NUMBERS, WORKING_PLACES, Kind, Value, column_value
from dfarchitect.node.base import Category
from dfarchitect.node.expression_node import ExpressionNode, Work
from dfarchitect.node.knowledge_settings import DateOrder
from dfarchitect.node.ports import REJECTS, OutputPort
from dfarchitect.node.reading_settings import DecimalMark
from dfarchitect.node.settings import Choices, InputColumn, Labels, NewName, Settings, Text

_TARGETS = {
    "integer": (Kind.INTEGER, "Integer"),
    "decimal": (Kind.DECIMAL, "Decimal"),
    "float": (Kind.FLOAT, "Floating point"),
    "date": (Kind.DATE, "Date"),
    "time": (Kind.TIME, "Time"),
    "timestamp": (Kind.TIMESTAMP, "Timestamp"),
    "boolean": (Kind.BOOLEAN, "True/false"),
    "text": (Kind.TEXT, "Text"),
}
_USUAL_PLACES = 2


class Conversion(Settings):
    column: InputColumn
    """The column to convert."""
    to: Annotated[
        str, Choices(lambda: [(name, label) for name, (_, label) in _TARGETS.items()]), Field(title="Convert to")
    ]
    """Its new type."""
    places: Annotated[Annotated[int, Field(ge=0, le=WORKING_PLACES)] | None, Field(title="Decimals")] = None
    """The decimal places of a decimal, 2 unless set; or those with which a number is written as text."""
    decimal_mark: DecimalMark = "automatic"
    """Automatic finds one mark for the column, and stops rather than guess at 1,234. It writes a point."""
    date_order: DateOrder = AUTOMATIC
    """Automatic finds one order for the column, and stops rather than guess at 03/04/2021."""
    format: Text | None = None
    """The one format in which dates or times are read or written, such as `DD.MM.YYYY hh:mm`."""
    inexact: Annotated[
        Literal["reject", "round"], Field(title="If it does not fit"), Labels(reject="Reject the row", round="Round it")
    ] = "reject"
    """What becomes of a value with more digits than the type holds, or of a date with a time of day."""
    name: Annotated[Text | None, Field(title="New column"), NewName()] = None
    """A column to add for the result. Unless set, the column is converted in place."""


class ConvertTypeSettings(Settings):
    fields: Annotated[list[Conversion], Field(min_length=1, title="Columns")]
    """The columns to convert. Text may have thousands marks, currency signs and month names."""


class ConvertType(ExpressionNode[ConvertTypeSettings]):
    """Converts columns to numbers, dates, times, true/false or text.

    Nothing is rounded unless you ask. A row with a value that cannot be converted goes to `rejects`, unchanged.
    """

    type_name = "convert_type"
    title = "Convert Type"
    category = Category.UTILITIES
    outputs = (OutputPort(), REJECTS)

    def work(self, columns: Columns) -> Work:
        program, results = Program(), []
        made: set[str] = set()
        for index, field in enumerate(self.settings.fields):
            place, name, column = ("fields", index), field.name or field.column, find(columns, field.column)
            assert column is not None
            if name_key(name) in made or find(columns, name) not in (None, column):
                raise SettingError((*place, "name"), f"'{name}' is taken. Give the new column another name.")
            made.add(name_key(name))
            with blaming(place):
                results.append((name, _converted(program, column, field, place)))
        return Work(program, results)


def _converted(program: Program, column: Column, field: Conversion, place: SettingPath) -> Value:
    from dfarchitect.expressions.conversion import Converter

    value, (kind, _), rounding = column_value(column), _TARGETS[field.to], field.inexact == "round"
    writes_number = kind is Kind.TEXT and value.kind in NUMBERS
    if field.places is not None and kind is not Kind.DECIMAL and not writes_number:
        raise SettingError((*place, "places"), "Places are for a decimal, or for a number that becomes text.")
    if field.format and (value.kind if kind is Kind.TEXT else kind) not in (*MOMENTS, Kind.TIME):
        raise SettingError((*place, "format"), "A format is for text that becomes a date or time, or the reverse.")
    converter = Converter(program, Conventions(field.decimal_mark, field.date_order, field.format, place))
    if kind is Kind.DECIMAL or field.places is not None:
        places = _USUAL_PLACES if field.places is None else field.places
        value = converter.convert(value, Kind.DECIMAL, places, rounding=rounding)
    if kind is not Kind.DECIMAL:
        value = converter.convert(value, kind, rounding=rounding)
    if writes_number and field.decimal_mark == "comma":
        return program.value(f"replace({value.sql}, '.', ',')", Kind.TEXT, value)
    return value
