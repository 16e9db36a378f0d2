from dfarchitect.columns import Column
from dfarchitect.engine.steps import ValueMap
from dfarchitect.node.base import Category, ValueMapper
from dfarchitect.node.settings import InputColumn, Settings


def initials(names: list[str | None]) -> list[list[str | None]]:
    return [[name and "".join(word[0] for word in name.split()) for name in names]]


class InitialsSettings(Settings):
    column: InputColumn
    """The column with the names."""


class Initials(ValueMapper[InitialsSettings]):
    """Adds the first letter of each word."""

    type_name = "initials"
    title = "Initials"
    category = Category.UTILITIES

    def maps(self) -> list[ValueMap]:
        name = self.settings.column
        return [ValueMap(initials, (Column(name),), (Column(f"{name}_initials"),))]
