"""A node's page in Markdown, from its docstring and its settings. Both F1 and docs/nodes.md show it."""

import inspect
import json
import re
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

from dfarchitect.node.base import Node
from dfarchitect.node.ports import InputPort, OutputPort
from dfarchitect.node.spec import SettingSpec, describe

if TYPE_CHECKING:
    from dfarchitect.job.model import Job

_MOST_CHOICES_LISTED = 30
_MOST_EXAMPLES = 5
_KINDS = {
    "flag": "true or false",
    "integer": "whole number",
    "path": "file",
    "group": "entry",
}
_TABLES = {
    "rows": "rows",
    "clusters": "rows with their `cluster_id`",
    "cleansing": "cleansed rows, for review",
    "points": "rows with their latitude and longitude",
    "rejects": "rows that it cannot handle, with the `reason`; a run fails if there are any and no wire takes them",
}


def anchor_of(node_class: type[Node[Any]]) -> str:
    return re.sub(r"[^\w\- ]", "", node_class.title.lower()).replace(" ", "-")


def node_page(node_class: type[Node[Any]], examples: Mapping[str, "Job"], level: str) -> str:
    """`level` is that of its heading, such as `##`. Links start at docs/."""
    lines = [f"{level} {node_class.title}", "", _escaped(inspect.cleandoc(node_class.__doc__ or "")), ""]
    lines += [f"- Input `{port.name}`: {_takes(port)}." for port in node_class.inputs]
    lines += [f"- Output `{port.name}`: {_gives(port)}." for port in node_class.outputs]
    lines += [f"- In a job file, its type is `{node_class.type_name}`.", ""]
    if rows := list(_rows(describe(node_class.settings_model), "", "")):
        lines += ["| Setting | Meaning | Value | Default |", "|---|---|---|---|", *rows, ""]
    using = [name for name, job in examples.items() if any(node.type == node_class.type_name for node in job.nodes)]
    links = [f"[{examples[name].title or name}](../resources/examples/{name}.dfjob)" for name in using]
    if links:
        lines += [f"Examples: {'; '.join(links[:_MOST_EXAMPLES])}.", ""]
    return "\n".join(lines)


def _takes(port: InputPort) -> str:
    what = "rows that are only consulted" if port.reference else "rows"
    return f"{what}, from {'one wire or several' if port.many else 'one wire'}{'' if port.required else ', if any'}"


def _gives(port: OutputPort) -> str:
    if port.is_profile or (port.kind == "rows" and not port.counted):
        return "a table about the rows" + (", whose counts lead to them" if port.counts else "")
    return _TABLES[port.kind]


def _rows(group: SettingSpec, labels: str, names: str) -> Iterator[str]:
    for spec in group.members:
        setting = f"{labels}**{spec.label}** (`{names}{spec.name}`)"
        cells = (setting, _escaped(spec.help), _value(spec), _default(spec))
        yield "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"
        yield from _rows(spec.item or spec, f"{labels}› ", f"{names}{spec.name}{'[]' if spec.item else ''}.")


def _value(spec: SettingSpec) -> str:
    if spec.item:
        return "list" if spec.item.members else f"list, each: {_value(spec.item)}"
    if spec.choices and 0 < len(options := spec.choices.options()) <= _MOST_CHOICES_LISTED:
        listed = (_choice(value, text) for value, text in options)
        return "; ".join(listed) + ("; or another" if spec.choices.open else "")
    return "folder" if spec.file and spec.file.folder else _KINDS.get(spec.kind, spec.kind)


def _choice(value: object, text: str) -> str:
    return _as_json(value) if str(value) == text else f"{_escaped(text)} ({_as_json(value)})"


def _default(spec: SettingSpec) -> str:
    return "required" if spec.required else "unset" if spec.default in (None, []) else _as_json(spec.default)


def _as_json(value: object) -> str:
    return f"`{json.dumps(value, ensure_ascii=False)}`"


def _escaped(text: str) -> str:
    """Outside backticks, Markdown would take `<column>` for a tag."""
    return re.sub(r"(`[^`]*`)|<", lambda found: found[1] or "&lt;", text)
