"""The base of the nodes that write a file."""

from collections.abc import Sequence

from dfarchitect.engine.context import Context
from dfarchitect.node.base import Category, InputSchemas, Node, OutputSchemas, S


class FileOutput(Node[S]):
    category = Category.DATA_OUTPUTS
    outputs = ()

    def columns(self, inputs: InputSchemas) -> OutputSchemas:
        return {}


def note_written_as_text(context: Context, columns: Sequence[str], holder: str) -> None:
    for name in columns:
        context.report.notes.append(f"'{name}' was written as text, since {holder} cannot hold some of its values.")
