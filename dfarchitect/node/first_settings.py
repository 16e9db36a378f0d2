"""Works out the settings that the form of a new node proposes, from the marks of `first_choices`."""

from collections.abc import Callable, Mapping
from typing import Any

from pydantic import JsonValue

from dfarchitect.node.first_choices import Inputs
from dfarchitect.node.spec import SettingSpec

Holdings = Callable[[str], Mapping[str, str]]
"""For a port, what its columns hold."""


def first_settings(spec: SettingSpec, inputs: Inputs) -> dict[str, JsonValue]:
    """Only those that differ from their defaults."""
    proposed = {
        member.name: value
        for member in spec.members
        if member.proposes and (value := member.proposes.value(member, inputs)) and value != member.default
    }
    settings: dict[str, JsonValue] = _with_followers(spec, proposed, inputs.holdings)
    return settings


def followers(group: SettingSpec, column: object, holdings: Holdings) -> dict[str, str | None]:
    """For each choice of a group that says what its `column` holds, the value that fits this one, if any does."""
    port = next((m.column_of.port for m in group.members if m.name == "column" and m.column_of), None)
    following = [(member.name, member.follows.choices) for member in group.members if member.follows]
    if port is None or not following:
        return {}
    holds = holdings(port).get(str(column), "").removesuffix(" std")
    return {name: choices.get(holds) for name, choices in following}


def _with_followers(spec: SettingSpec, value: Any, holdings: Holdings) -> Any:
    if spec.item:
        return [_with_followers(spec.item, entry, holdings) for entry in value]
    if not spec.members:
        return value
    filled = {m.name: _with_followers(m, value[m.name], holdings) for m in spec.members if m.name in value}
    found = followers(spec, value["column"], holdings) if "column" in value else {}
    return filled | {name: choice for name, choice in found.items() if choice and name not in filled}
