"""What the Edit menu does to the selection."""

import os
from typing import TYPE_CHECKING

from dfarchitect.designer import clipboard
from dfarchitect.designer.canvas.framing import with_contents
from dfarchitect.designer.canvas.growing import way_through
from dfarchitect.errors import JobError, UserError
from dfarchitect.job import edits
from dfarchitect.job.edits import Part
from dfarchitect.job.model import Source
from dfarchitect.job.variables import substitute, with_built_ins
from dfarchitect.node.embedding import Embedding

if TYPE_CHECKING:
    from dfarchitect.designer.canvas.canvas import Canvas


class Commands:
    def __init__(self, canvas: "Canvas") -> None:
        self._canvas = canvas

    def copy(self) -> None:
        clipboard.copy(self._canvas.document, self._with_contents())

    def cut(self) -> None:
        self.copy()
        self._remove("Cut", self._with_contents())

    def paste(self) -> None:
        canvas = self._canvas
        canvas.grow(
            "Paste", lambda job: clipboard.pasted(job, clipboard.content(canvas.document), canvas.drawing.heights)
        )

    def duplicate(self) -> None:
        """The clipboard stays as it is."""
        canvas, part = self._canvas, self._with_contents()
        canvas.grow("Duplicate", lambda job: clipboard.pasted(job, edits.extract(job, part), canvas.drawing.heights))

    def delete(self) -> None:
        """A frame goes, and what it held stays."""
        breaks_a_chain = self.is_in_a_chain()
        self._remove("Delete", self._canvas.selection())
        if breaks_a_chain:
            self._canvas.said.emit(
                "The chain now has a gap. To keep it joined, undo and use Delete and Rejoin (Ctrl+Del)."
            )

    def delete_and_rejoin(self) -> None:
        feeds, part = self._feeds(), self._canvas.selection()
        self._canvas.edit("Delete and Rejoin", lambda job: edits.remove(edits.bypass(job, feeds), part))

    def delete_with_followers(self) -> None:
        part = self._canvas.selection()
        self._remove("Delete with Followers", part | Part(frozenset(self._canvas.job.downstream(part.nodes))))

    def is_in_a_chain(self) -> bool:
        """Whether the selection takes rows from a node outside it, and passes them on to another."""
        feeds, selected = self._feeds(), self._canvas.selection().nodes
        passes_on = any(wire.source in feeds and wire.node not in selected for wire in self._canvas.drawing.wires)
        return passes_on and any(source.node not in selected for source in feeds.values())

    def is_disabled(self) -> bool:
        cards = [self._canvas.cards[name] for name in self._with_contents().nodes]
        return bool(cards) and all(card.disabled for card in cards)

    def toggle_disabled(self) -> None:
        ids, disable = self._with_contents().nodes, not self.is_disabled()
        self._canvas.edit("Disable" if disable else "Enable", lambda job: edits.set_disabled(job, ids, disable))

    def embeds_a_job(self) -> bool:
        selected = self._canvas.selected_nodes()
        return len(selected) == 1 and issubclass(self._canvas.cards[selected[0]].node_class or object, Embedding)

    def open_embedded_job(self) -> None:
        canvas = self._canvas
        node = canvas.job.node(canvas.selected_nodes()[0])
        try:
            path = substitute(node.settings.get("path"), with_built_ins(canvas.job.variables))
            if not isinstance(path, str) or not path.strip():
                raise JobError(f"'{node.id}' names no job yet. Double-click it and choose one.")
            canvas.job_wanted.emit(canvas.document.folder / os.path.expanduser(path))  # noqa: PTH111 - Path raises for an unknown user.
        except UserError as error:
            canvas.refused.emit(str(error))

    def _with_contents(self) -> Part:
        return with_contents(self._canvas.job, self._canvas.selection())

    def _feeds(self) -> dict[Source, Source]:
        """For the main output of each selected node, the one output that its main input reads."""
        canvas, feeds = self._canvas, {}
        for name in canvas.selected_nodes():
            ports = way_through(*canvas.checker.ports(name))
            if ports and (source := canvas.cards[name].ins[ports[0]].source):
                feeds[Source(name, ports[1])] = source
        return feeds

    def _remove(self, title: str, part: Part) -> None:
        wires = self._canvas.selected_wires()
        self._canvas.edit(title, lambda job: edits.remove(edits.disconnect(job, *wires), part))
