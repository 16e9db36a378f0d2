"""Phrases that several parts of the window share."""

import re
from collections.abc import Sequence

from dfarchitect.errors import Problem, SettingPath
from dfarchitect.node.registry import node_types
from dfarchitect.node.spec import SettingSpec, describe, labelled_place
from dfarchitect.phrases import spoken

MOST_PROBLEMS = 5


def prose(docstring: str) -> str:
    """Help text, with quotation marks for its backticks."""
    return re.sub(r"`([^`]*)`", r"‘\1’", " ".join(docstring.split()))


def cardinality(found: str | None) -> str:
    return {None: "Not analysed", "none": "Nothing matches"}.get(found, (found or "").replace("-", " ").capitalize())


def explained(problem: Problem) -> str:
    """A problem after the setting at fault, such as "Fields 2, column: …"."""
    parts = (f" {part + 1}" if isinstance(part, int) else f", {part}" for part in problem.setting)
    setting = spoken("".join(parts).removeprefix(", "))
    return f"{setting}: {problem.message}" if setting else problem.message


def setting_label(type_name: str, place: SettingPath) -> str:
    """A setting in the words of its node's form."""
    node_class = node_types().get(type_name)
    return labelled_place(describe(node_class.settings_model) if node_class else SettingSpec("group"), place)


def located(problem: Problem) -> str:
    return f"{problem.node} – {explained(problem)}" if problem.node else explained(problem)


def failure(heading: str, problems: Sequence[Problem]) -> str:
    return "\n".join([heading, *map(located, problems[:MOST_PROBLEMS])])
