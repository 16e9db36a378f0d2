from dfarchitect.columns import Columns
from dfarchitect.expressions.mistakes import blaming
from dfarchitect.node.base import Category
from dfarchitect.node.expression_node import ExpressionNode, ExpressionSettings, Work
from dfarchitect.node.ports import REJECTS, OutputPort
from dfarchitect.node.settings import ExpressionText


class FilterSettings(ExpressionSettings):
    condition: ExpressionText
    """What a row must meet to be kept, such as `[Opt out] <> 'Y' AND [Spent] > 100`."""


class Filter(ExpressionNode[FilterSettings]):
    """Keeps the rows that meet a condition.

    The others go to `dropped`. A row goes to `rejects` if the answer depends on a value that is not the
    number or date that the condition takes it for.
    """

    type_name = "filter"
    title = "Filter"
    category = Category.UTILITIES
    outputs = (OutputPort(), OutputPort("dropped"), REJECTS)

    def work(self, columns: Columns) -> Work:
        from dfarchitect.expressions.compiler import Compiler

        compiler = Compiler(columns, self.settings.conventions())
        with blaming(("condition",), self.settings.condition):
            return Work(compiler.program, routes={"out": compiler.condition(self.settings.condition)})
