"""Phrases that several parts of the window share."""

import re
from collections.abc import Sequence

from dfarchitect.errors import Problem, SettingPath
from dfarchitect.job.model import Job
from dfarchitect.node.registry import node_types
from dfarchitect.node.spec import SettingSpec, describe, labelled_place

MOST_PROBLEMS = 5


def prose(docstring: str) -> str:
    """Help text, with quotation marks for its backticks."""
    return re.sub(r"`([^`]*)`", r"‘\1’", " ".join(docstring.split()))


def cardinality(found: str | None) -> str:
    return {None: "Not analysed", "none": "Nothing matches"}.get(found, (found or "").replace("-", " ").capitalize())


def explained(problem: Problem, job: Job | None = None) -> str:
    """A problem after the setting at fault, such as "Columns 2, Holds: …". The job tells which form's words to use."""
    type_name = job.node(problem.node).type if job and problem.node and problem.node in job.ids else ""
    setting = setting_label(type_name, problem.setting)
    return f"{setting}: {problem.message}" if setting else problem.message


def setting_label(type_name: str, place: SettingPath) -> str:
    """A setting in the words of its node's form."""
    node_class = node_types().get(type_name)
    return labelled_place(describe(node_class.settings_model) if node_class else SettingSpec("group"), place)


def located(problem: Problem, job: Job | None = None) -> str:
    return f"{problem.node} – {explained(problem, job)}" if problem.node else explained(problem)


def failure(heading: str, problems: Sequence[Problem], job: Job | None = None) -> str:
    return "\n".join([heading, *(located(problem, job) for problem in problems[:MOST_PROBLEMS])])
