"""What disabled nodes do to a job: one passes its rows on, and what is left without rows is skipped."""

from collections.abc import Mapping
from dataclasses import replace

from dfarchitect.engine.context import Context
from dfarchitect.job import edits
from dfarchitect.job.model import DEFAULT_OUTPUT, Source, Wire
from dfarchitect.job.planned import Off, Plan, PlannedNode, RunningNodes
from dfarchitect.node.base import Category, InputSchemas, Node, OutputSchemas, Tables
from dfarchitect.node.ports import InputPort, OutputPort
from dfarchitect.node.settings import Settings


class PassOn(Node[Settings]):
    """Stands in for a disabled node, so that its rows are still counted, previewed and known by its name."""

    type_name = "disabled"
    title = "Disabled node"
    category = Category.UTILITIES
    row_local = True
    runs_alone = False

    def __init__(self, entrance: str, way_out: str) -> None:
        super().__init__(Settings())
        self.inputs, self.outputs = (InputPort(entrance),), (OutputPort(way_out),)

    def versions(self) -> Mapping[str, str]:
        return {"passes_by": self.outputs[0].name}  # A cached result holds its table under this name.

    def columns(self, inputs: InputSchemas) -> OutputSchemas:
        return {self.outputs[0].name: inputs[self.inputs[0].name][0]}

    def run(self, context: Context) -> Tables:
        return {self.outputs[0].name: context.input(self.inputs[0].name)}


def switch_off(plan: Plan) -> Plan:
    """The plan as it will run: with stand-ins, and without the nodes and wires that get no rows."""
    disabled = {node.id for node in plan.job.nodes if node.disabled}
    if not disabled and not any(node.inner and node.inner.plan.nodes.off for node in plan.nodes.values()):
        return plan
    running = RunningNodes()
    for node in plan.nodes.values():
        causes = {source: _cause(source, running) for sources in node.sources.values() for source in sources}
        if node.id in disabled:
            _disable(node, causes, running)
        else:
            _keep_or_skip(node, causes, running)
        if kept := running.get(node.id):
            before = (one for source in causes if source.node in running for one in running[source.node].bypassed)
            kept.bypassed = list({one.id: one for one in (*before, *kept.bypassed)}.values())
    live = {Wire(s, node.id, port) for node in running.values() for port, wires in node.sources.items() for s in wires}
    job = edits.disconnect(plan.job, *(wire for wire in plan.job.wires() if wire not in live))
    return replace(plan, job=job, nodes=running, drawn=plan.job)


def _cause(source: Source, running: RunningNodes) -> str | None:
    """The disabled node that leaves an output without rows, if one does."""
    feeder = running.get(source.node)
    if off := running.off.get(source.node):
        return None if feeder and feeder.outputs[0].name == source.port else off.cause
    if feeder and feeder.inner:
        return feeder.inner.off_ports(entering=False).get(source.port)
    return None


def _disable(node: PlannedNode, causes: Mapping[Source, str | None], running: RunningNodes) -> None:
    consulted = {port.name for port in node.inputs if port.reference}
    wires = [(port, source) for port, sources in node.sources.items() if port not in consulted for source in sources]
    outputs = node.outputs if node.node_class else (OutputPort(DEFAULT_OUTPUT),)
    if not outputs:
        effect = "writes nothing"
    # Customers' rows must not land in the file or the report that was meant for figures about them.
    elif len(wires) != 1 or causes[wires[0][1]] or outputs[0].is_profile or outputs[0].kind == "rejects":
        effect = "gives no rows"
    else:
        effect, [(port, source)] = "passes its rows on unchanged", wires
        stand_in = PassOn(port, outputs[0].name)
        ports = (stand_in.inputs, stand_in.outputs)
        running[node.id] = PlannedNode(node.id, PassOn, {port: [source]}, stand_in, *ports, prefix=node.prefix)
        running[node.id].bypassed = [node]
    running.off[node.id] = Off(node, "disabled", f"It is disabled, and {effect}.", node.full_id)


def _keep_or_skip(node: PlannedNode, causes: Mapping[Source, str | None], running: RunningNodes) -> None:
    closed = node.inner.off_ports(entering=True) if node.inner else {}
    wired = {port: sources for port, sources in node.sources.items() if port not in closed}
    for sources in wired.values():
        if sources and all(causes[source] for source in sources):
            cause = str(causes[sources[0]])
            running.off[node.id] = Off(node, "skipped", f"It is skipped, because '{cause}' is disabled.", cause)
            return
    node.sources = {port: [source for source in sources if not causes[source]] for port, sources in wired.items()}
    if node.node:
        node.node.feeders = {port: list(map(str, sources)) for port, sources in node.sources.items()}
    running[node.id] = node
