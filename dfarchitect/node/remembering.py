"""The base of the nodes whose results can be reviewed, and which apply the decisions on every later run."""

from collections.abc import Mapping
from typing import Annotated, TypeVar

from pydantic import Field

from dfarchitect.errors import SettingError, UserError
from dfarchitect.memory import decisions
from dfarchitect.memory.file import SUFFIX, Memory, beside
from dfarchitect.node.base import Node
from dfarchitect.node.settings import FilePath, FileRole, Settings, Text


class MemorySettings(Settings):
    memory: Annotated[
        Annotated[FilePath, FileRole("keep", patterns=(f"*{SUFFIX}",))] | None, Field(title="Decisions file")
    ] = None
    """The file that keeps review decisions and ids. Unless set, it is beside the job and named after it."""
    topic: Annotated[Text | None, Field(title="Remembered as")] = None
    """The name under which that file keeps this node's part. Unless set, it is the node's own."""


R = TypeVar("R", bound=MemorySettings)


class RememberingNode(Node[R]):
    @property
    def memory(self) -> Memory | None:
        """None in a job that is not saved and names no file."""
        named, topic = self.settings.memory, self.settings.topic
        if named and topic:
            return Memory(named, topic)
        path = named or (self.job_path and beside(self.job_path))
        return Memory(path, self.topic_prefix + (topic or self.full_id.rpartition("/")[2])) if path else None

    def decisions(self) -> list[decisions.Recorded]:
        try:
            return decisions.in_force(self.memory) if self.memory else []
        except UserError as error:
            raise SettingError(("memory",), str(error)) from error

    def versions(self) -> Mapping[str, str]:
        made = self.decisions()
        return {**super().versions(), **({"decisions_version": decisions.digest(made)} if made else {})}
