"""Which connections a node's settings name."""

from collections.abc import Mapping
from contextlib import suppress

from pydantic import JsonValue

from dfarchitect.connections.kinds import Connection
from dfarchitect.errors import UserError
from dfarchitect.job.model import Job, JobNode
from dfarchitect.job.variables import substitute, with_built_ins
from dfarchitect.node.connection_settings import connection_settings
from dfarchitect.node.database_settings import DatabaseSettings
from dfarchitect.node.registry import node_types


def uses_database(node: JobNode) -> bool:
    node_class = node_types().get(node.type)
    return bool(node_class and issubclass(node_class.settings_model, DatabaseSettings))


def slots_of(node: JobNode) -> dict[str, type[Connection]]:
    """Its settings that name a connection, each with its kind."""
    node_class = node_types().get(node.type)
    return connection_settings(node_class.settings_model) if node_class else {}


def connections_in(node: JobNode, settings: Mapping[str, JsonValue], job: Job) -> list[str]:
    return [name for slot in slots_of(node) if (name := text_of(settings.get(slot), job))]


def text_of(setting: JsonValue, job: Job) -> str | None:
    with suppress(UserError):
        if isinstance(value := substitute(setting, with_built_ins(job.variables)), str):
            return value
    return None
