"""The base of the nodes whose clusters can keep their ids from run to run."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

from pydantic import Field

from dfarchitect.columns import Columns
from dfarchitect.errors import SettingError, blaming_setting
from dfarchitect.memory.ids.store import LOG_COLUMNS, state_of
from dfarchitect.node.ports import OutputPort
from dfarchitect.node.remembering import MemorySettings, RememberingNode
from dfarchitect.node.settings import Prominent

if TYPE_CHECKING:
    from dfarchitect.engine.context import Context
    from dfarchitect.engine.table import Table
    from dfarchitect.memory.ids.keeper import IdKeeper
    from dfarchitect.memory.ids.sighting import Sighting
    from dfarchitect.memory.ids.store import Edits
    from dfarchitect.node.base import Node, Tables

ID_LOG = OutputPort("id_log", counted=False)
_PORTS_WITH_IDS = ("out", "unmatched", "links")


class IdSettings(MemorySettings):
    keep_ids: Annotated[bool, Field(title="Keep cluster IDs from run to run"), Prominent()] = False
    """A cluster keeps its id as records come, change and go. `id_log` lists the merges and splits."""


K = TypeVar("K", bound=IdSettings)


class IdKeepingNode(RememberingNode[K]):
    def __init__(self, settings: K) -> None:
        super().__init__(settings)
        if self.keeps_ids:
            self.outputs, self.commits = (*self.outputs, ID_LOG), True

    @property
    def keeps_ids(self) -> bool:
        return self.settings.keep_ids

    def check(self) -> None:
        super().check()
        if self.keeps_ids and not self.memory:
            raise SettingError(("memory",), "Ids are kept beside the job. Save the job, or name a file here.")

    def check_beside(self, others: Sequence[Node[Any]]) -> None:
        super().check_beside(others)
        for other in others if self.keeps_ids else ():
            if isinstance(other, IdKeepingNode) and other.keeps_ids and other._place() == self._place():
                raise SettingError(("topic",), f"Node '{other.full_id}' keeps its ids under the same name.")

    def versions(self) -> Mapping[str, str]:
        if not (self.keeps_ids and self.memory):
            return super().versions()
        with blaming_setting(("memory",)):
            return {**super().versions(), "ids_version": state_of(self.memory).version or "none yet"}

    def id_columns(self) -> dict[str, Columns]:
        return {ID_LOG.name: LOG_COLUMNS} if self.keeps_ids else {}

    def keeper(self, context: Context, shelves: Collection[str] = ()) -> IdKeeper:
        from dfarchitect.memory.ids.keeper import IdKeeper

        assert self.memory is not None
        with blaming_setting(("memory",)):
            return IdKeeper(self.memory, shelves, with_log=ID_LOG.name in context.wanted)

    def with_kept_ids(
        self,
        context: Context,
        tables: Tables,
        seen: Sighting,
        *,
        households: bool = False,
        overlap: bool = False,
        basis: Mapping[str, Any] | None = None,
        shelves: Mapping[str, Edits] | None = None,
    ) -> dict[str, Table]:
        """The tables of a run over all records, with the ids that their clusters had before."""
        from dfarchitect.memory.ids.keeper import enter_run, with_kept_ids
        from dfarchitect.memory.ids.ledger import CLUSTER, HOUSEHOLD

        steps, keeper = context.steps, self.keeper(context)
        kinds = (CLUSTER, HOUSEHOLD) if households else (CLUSTER,)
        entered, maps = enter_run(steps, keeper.ledger, seen, tables["out"], kinds, overlap)
        context.report.details |= keeper.stage(context.staging, entered, basis, shelves)
        if keeper.state.basis and not basis:
            context.report.notes.append("The records that were kept for batches are erased, as this run keeps none.")
        changed = {port: with_kept_ids(steps, tables[port], maps) for port in _PORTS_WITH_IDS if port in tables}
        return {**tables, **changed, **self.id_log(context, keeper)}

    def id_log(self, context: Context, keeper: IdKeeper) -> dict[str, Table]:
        return {ID_LOG.name: keeper.log(context.steps)} if ID_LOG.name in context.wanted else {}

    def _place(self) -> object:
        return self.memory and (self.memory.path.resolve(), self.memory.topic)
