from typing import Annotated

from pydantic import AfterValidator, Field

from dfarchitect.columns import Columns, name_key
from dfarchitect.errors import SettingError
from dfarchitect.expressions.mistakes import blaming
from dfarchitect.node.base import Category
from dfarchitect.node.expression_node import ExpressionNode, ExpressionSettings, Work
from dfarchitect.node.ports import REJECTS, OutputPort
from dfarchitect.node.settings import ExpressionText, Settings, Text

REST = OutputPort("rest")


class Branch(Settings):
    name: Annotated[Text, AfterValidator(str.strip)]
    """The name of the output."""
    condition: ExpressionText
    """What a row must meet to take it, such as `[Spent] >= 1000`."""


class ConditionalSplitSettings(ExpressionSettings):
    outputs: Annotated[list[Branch], Field(min_length=1)]
    """A row takes the first output whose condition it meets."""


class ConditionalSplit(ExpressionNode[ConditionalSplitSettings]):
    """Sends each row to the output of the first condition that it meets.

    Rows that meet none go to `rest`. A row goes to `rejects` if its way depends on a value that is not the
    number or date that a condition takes it for.
    """

    type_name = "conditional_split"
    title = "Conditional Split"
    category = Category.UTILITIES
    outputs: tuple[OutputPort, ...] = (REST, REJECTS)

    def __init__(self, settings: ConditionalSplitSettings) -> None:
        super().__init__(settings)
        named = dict.fromkeys(branch.name for branch in settings.outputs)
        self.outputs = (*(OutputPort(name) for name in named if name not in (REST.name, REJECTS.name)), REST, REJECTS)

    def check(self) -> None:
        taken = {REST.name, REJECTS.name}
        for index, branch in enumerate(self.settings.outputs):
            if name_key(branch.name) in taken:
                raise SettingError(("outputs", index, "name"), f"There is an output '{branch.name}' already.")
            taken.add(name_key(branch.name))
        super().check()

    def work(self, columns: Columns) -> Work:
        from dfarchitect.expressions.compiler import Compiler

        compiler, routes = Compiler(columns, self.settings.conventions()), {}
        for index, branch in enumerate(self.settings.outputs):
            with blaming(("outputs", index, "condition"), branch.condition):
                routes[branch.name] = compiler.condition(branch.condition)
        return Work(compiler.program, routes=routes)
