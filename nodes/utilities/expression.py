from typing import Annotated

from pydantic import AfterValidator, Field

from dfarchitect.columns import Columns
from dfarchitect.expressions.mistakes import blaming
from dfarchitect.node.base import Category
from dfarchitect.node.expression_node import ExpressionNode, ExpressionSettings, Work
from dfarchitect.node.ports import REJECTS, OutputPort
from dfarchitect.node.settings import ExpressionText, NewName, Settings, Text


class ComputedColumn(Settings):
    name: Annotated[Text, AfterValidator(str.strip), Field(title="Column"), NewName(replaces=True)]
    """The column to add, or to replace if it exists."""
    expression: ExpressionText
    """Its value, such as `round([Price] * [Quantity], 2)` or `IF [Spent] > 100 THEN 'gold' ELSE 'plain'`."""


class ComputedColumnsSettings(ExpressionSettings):
    columns: Annotated[list[ComputedColumn], Field(min_length=1)]
    """Worked out from top to bottom, so each can use those above it. An existing name replaces that column."""


class Expression(ExpressionNode[ComputedColumnsSettings]):
    """Adds or replaces columns with values worked out from each row.

    A row goes to `rejects`, unchanged, if a value is not the number or date that an expression takes it for,
    or if a result does not exist, as in a division by zero.
    """

    type_name = "expression"
    title = "Expression"
    category = Category.UTILITIES
    outputs = (OutputPort(), REJECTS)

    def work(self, columns: Columns) -> Work:
        from dfarchitect.expressions.compiler import Compiler

        compiler, results = Compiler(columns, self.settings.conventions()), []
        for index, column in enumerate(self.settings.columns):
            with blaming(("columns", index, "expression"), column.expression):
                results.append((column.name, compiler.column(column.name, column.expression)))
        return Work(compiler.program, results)
