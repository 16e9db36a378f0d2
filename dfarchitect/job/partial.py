"""A run up to one node. It remembers nothing, since the rest of the job would never see what it had recorded."""

from dataclasses import replace

from dfarchitect.errors import JobError, Problem
from dfarchitect.job.planned import Plan, PlannedNode, RunningNodes


def up_to(plan: Plan, node_id: str) -> Plan:
    """The node and those before it. The job keeps all its wires, so rejects that lead elsewhere stop nothing."""
    needed = plan.job.upstream(plan.nodes[plan.job.node(node_id).id].id)
    nodes = RunningNodes({name: node for name, node in plan.nodes.items() if name in needed})
    # A union goes on without a disabled source, which is then no longer before it but must be told of.
    drawn = (plan.drawn or plan.job).upstream(node_id)
    nodes.off = {name: off for name, off in plan.nodes.off.items() if name in drawn}
    part = replace(plan, nodes=nodes)
    writers = [one for one in part.every_node() if one.writes or not (one.outputs or one.inner)]
    if writers and (keepers := id_keepers(part)):
        message = (
            f"It would write while '{keepers[0].full_id}' gives out cluster ids, and a run of part of a job keeps no "
            "ids. Run the whole job, or stop before this node."
        )
        raise JobError(Problem(message, writers[0].full_id.partition("/")[0] if writers[0].prefix else writers[0].id))
    return part


def id_keepers(plan: Plan) -> list[PlannedNode]:
    return [one for one in plan.every_node() if one.node and one.node.commits and one.outputs]
