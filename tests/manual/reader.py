"""Follows one page from top to bottom, in a working folder that holds the examples.

| Block | What is done with it |
| sh, console | Run, unless a comment gives one of `shell.REASONS`. A console block's output is compared |
| python | Run, and results in comments are compared |
| sql | Each line is run as an expression |
| json | A job is run. A node's settings are validated, as are bare ones marked `settings=TYPE` |
| any, marked `file=PATH` | Written there. A knowledge folder is then checked; another file must be used further down |
| any, marked `same=PATH` | Compared with that file of the project |
| any, marked `check=NAME` | Given to that function of `claims` |
"""

import json
import re

import dfarchitect
import qkb
from dfarchitect.node.registry import node_types
from tests.expressions.evaluation import computed
from tests.manual import claims
from tests.manual.pages import ROOT
from tests.manual.shell import Shell
from tests.manual.snippets import run_python


def follow(blocks):
    """Gives what was not installed, so that some commands could not be run."""
    names = {"__name__": "manual"}
    with Shell() as shell:
        for index, block in enumerate(blocks):
            try:
                _follow(block, shell, names, blocks[index + 1 :])
            except (Exception, SystemExit) as error:
                error.add_note(f"In the block at {block.place}")
                raise
    return shell.lacking


def _follow(block, shell, names, later):
    match block.language, block.marks:
        case _, {"check": claim}:
            getattr(claims, claim)(block.text, shell)
        case _, {"same": path}:
            assert block.text == (ROOT / path).read_text(encoding="utf-8"), f"It differs from {path}."
        case _, {"file": path}:
            claims.write(path, block.text)
            if path.startswith("knowledge/domains/"):
                assert shell.run("dfarchitect knowledge check knowledge") == 0, shell.printed
            elif path.startswith("knowledge/"):
                assert not (problems := qkb.check("knowledge")), problems
            else:
                assert any(path in other.text for other in later), f"No later block uses {path}."
        case "sh" | "console", _:
            shell.follow(block)
        case "python", _:
            run_python(block.text, names)
        case "sql", _:
            for line in block.text.splitlines():
                columns = {name: [None] for name in re.findall(r"\[(.+?)]", line)}
                assert len(computed(re.sub(r"\$\{\w+}", "2025-03-01", line), **columns)) == 1
        case "json", {"settings": type_name}:
            _validate(type_name, json.loads(block.text))
        case "json", _ if "nodes" in json.loads(block.text):
            dfarchitect.run(claims.write("shown.dfjob", block.text))
        case "json", _ if "type" in (node := json.loads(block.text)):
            _validate(node["type"], node["settings"])
            assert set(node.get("inputs", ())) <= {port.name for port in node_types()[node["type"]].inputs}
        case _:
            raise AssertionError("Nothing checks this block. tests/manual/reader.py lists the ways.")


def _validate(type_name, settings):
    node_types()[type_name].settings_model.model_validate(settings)
