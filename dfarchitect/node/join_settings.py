"""Setting types for nodes that pair the rows of a left and a right table."""

from typing import Annotated

from pydantic import Field

from dfarchitect.node.first_choices import SHARED_KEY
from dfarchitect.node.settings import ColumnOf, Settings, Text

LeftColumn = Annotated[Text, ColumnOf("left")]
RightColumn = Annotated[Text, ColumnOf("right")]


class JoinKey(Settings):
    left: Annotated[LeftColumn, Field(title="Left column")]
    """A column of the left table."""
    right: Annotated[RightColumn, Field(title="Right column")]
    """The column of the right table that must equal it."""


JoinKeys = Annotated[list[JoinKey], Field(min_length=1), SHARED_KEY]
