"""Setting types for nodes that read text as numbers and dates, or put texts together."""

from typing import Annotated, Literal

from dfarchitect.node.knowledge_settings import DateOrder
from dfarchitect.node.settings import Choices, Labels, Settings

_JOINTS = {" ": "Space", ", ": "Comma and space", "; ": "Semicolon and space", "\n": "Line break", "": "Nothing"}

Joint = Annotated[str, Choices(lambda: list(_JOINTS.items()), open=True)]

DecimalMark = Annotated[Literal["automatic", "point", "comma"], Labels(point="Point: 1,234.5", comma="Comma: 1.234,5")]


class ReadingSettings(Settings):
    decimal_mark: DecimalMark = "automatic"
    """Automatic takes the mark that fits more of a column's values, and stops rather than guess."""
    date_order: DateOrder = "automatic"
    """For dates such as 03/04/2021. Automatic finds one order for each column, and stops rather than guess."""
