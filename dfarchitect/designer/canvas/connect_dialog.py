"""Wires and unwires any two ports without a pointer."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QComboBox, QDialog, QDialogButtonBox, QFormLayout, QListWidget, QVBoxLayout

from dfarchitect.designer.canvas.canvas import Canvas
from dfarchitect.designer.controls import button, in_line
from dfarchitect.designer.plain_text import label
from dfarchitect.job import edits
from dfarchitect.job.model import DEFAULT_INPUT, DEFAULT_OUTPUT, Source, Wire


class ConnectDialog(QDialog):
    """Each press of Connect or Disconnect is an edit. It lists the wires of the selected nodes, or with none all."""

    def __init__(self, canvas: Canvas) -> None:
        super().__init__(canvas.viewer)
        self._canvas, self._selected = canvas, canvas.selected_nodes()
        self._outputs = [Source(name, port) for name, card in canvas.cards.items() for port in card.outs]
        self._inputs = [(name, port) for name, card in canvas.cards.items() for port in card.ins]
        self._listed: list[Wire] = []
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("Connect")
        self.setMinimumWidth(440)
        self.start = _ports_box("From output", [_named(*port) for port in self._outputs])
        self.end = _ports_box("To input", [_named(*port) for port in self._inputs])
        self.remark = label(role="help", wrap=True)
        self.error = label(role="error", wrap=True)
        self.wires = QListWidget()
        self.wires.setAccessibleName("Wires")
        self.wires.setMaximumHeight(150)
        self.add, self.remove = button("C&onnect", self._connect), button("&Disconnect", self._disconnect)
        self.add.setDefault(True)
        QShortcut(QKeySequence.StandardKey.Delete, self.wires, self._disconnect, Qt.ShortcutContext.WidgetShortcut)
        self._lay_out()
        self._choose_first()
        for box in (self.start, self.end):
            box.currentIndexChanged.connect(self._refresh)
        canvas.refused.connect(self._show_error)
        self._refresh()

    def _lay_out(self) -> None:
        form = QFormLayout()
        form.addRow("&From output", self.start)
        form.addRow("&To input", self.end)
        heading = label("&Wires of the selected nodes" if self._selected else "&Wires", "title")
        heading.setBuddy(self.wires)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        buttons.button(QDialogButtonBox.StandardButton.Close).setAutoDefault(False)
        buttons.rejected.connect(self.reject)
        layout = QVBoxLayout(self)
        layout.addLayout(form)
        layout.addLayout(in_line(self.remark, self.add, stretching=self.remark))
        for widget in (self.error, heading, self.wires):
            layout.addWidget(widget)
        layout.addLayout(in_line(self.remove, None, buttons))

    def _choose_first(self) -> None:
        """Of two selected nodes the left feeds the right. One alone takes a wire if it lacks one, or else gives one."""
        cards, layout = self._canvas.cards, self._canvas.job.layout
        names = sorted(self._selected, key=layout.__getitem__)
        free = [(name, port) for name, port in self._inputs if not cards[name].ins[port].connected_pipes]
        takes = len(names) > 1 or any(name in names for name, _ in free)
        if takes:
            end = next((port for port in (*free, *self._inputs) if port[0] == names[-1]), None)
            givers = names[:-1] or sorted(set(cards) - self._canvas.job.downstream(names), key=layout.__getitem__)[::-1]
        else:
            before = self._canvas.job.upstream(names[0]) if names else set()
            wired = [(wire.node, wire.port) for wire in self._canvas.job.wires() if wire.source.node in names]
            end, givers = next((port for port in (*free, *wired) if port[0] not in before), None), names
        start = next((Source(name, port) for name in givers for port in cards[name].outs), None)
        if not (start and end) and (wires := self._canvas.job.wires()):  # Propose nothing that would undo a wire.
            wire = next((wire for wire in wires if wire.node in names), wires[0])
            start, end = wire.source if wire.source in self._outputs else None, (wire.node, wire.port)
        self.start.setCurrentIndex(self._outputs.index(start) if start else 0)
        self.end.setCurrentIndex(self._inputs.index(end) if end else 0)
        (self.start if takes else self.end).setFocus()

    def _wire(self) -> Wire | None:
        start, end = self.start.currentIndex(), self.end.currentIndex()
        return Wire(self._outputs[start], *self._inputs[end]) if min(start, end) >= 0 else None

    def _refresh(self) -> None:
        wire, wires, row = self._wire(), self._canvas.job.wires(), self.wires.currentRow()
        self._listed = [w for w in wires if not self._selected or {w.node, w.source.node} & set(self._selected)]
        self.wires.clear()
        self.wires.addItems([f"{_named(*w.source)}  →  {_named(w.node, w.port)}" for w in self._listed])
        self.wires.setCurrentRow(min(max(row, 0), len(self._listed) - 1))
        self.remove.setEnabled(bool(self._listed))
        self.add.setEnabled(wire is not None)
        self.remark.setText(
            self._remark_on(wire) if wire else "A wire needs a node with an output and one with an input."
        )
        self.error.hide()

    def _remark_on(self, wire: Wire) -> str:
        port = self._canvas.cards[wire.node].ins.get(wire.port)
        if wire in self._canvas.drawing.wires:
            return "These are connected."
        if port and not port.multi_connection and port.source:
            return f"This replaces the wire from {_named(*port.source)}."
        return ""

    def _connect(self) -> None:
        if (wire := self._wire()) is None:
            return
        if wire.port not in self._canvas.cards[wire.node].ins:  # It was only there for a wire that has gone.
            self._show_error(f"'{wire.node}' has no input '{wire.port}'.")
        elif self._canvas.connect_ports(wire):
            self._refresh()

    def _disconnect(self) -> None:
        if self._listed:
            wire = self._listed[self.wires.currentRow()]
            self._canvas.edit("Disconnect", lambda job: edits.disconnect(job, wire))
            self._refresh()

    def _show_error(self, text: str) -> None:
        self.error.setText(text)
        self.error.show()


def _named(node_id: str, port: str) -> str:
    return node_id if port in (DEFAULT_INPUT, DEFAULT_OUTPUT) else f"{node_id} › {port}"


def _ports_box(name: str, entries: list[str]) -> QComboBox:
    box = QComboBox()
    box.setAccessibleName(name)
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    box.setMinimumContentsLength(36)
    box.addItems(entries)
    return box
