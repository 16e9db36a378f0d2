"""Reads the docstring under a class's attribute.

Pydantic does it as each class is made, which for all the nodes would add a quarter of a second to every start.
"""

import ast
import inspect
import sys
from functools import cache
from itertools import pairwise


def attribute_docstring(owner: type, name: str) -> str:
    """Empty if there is none, or if the class has no source to read."""
    return _in_module(owner.__module__).get((owner.__name__, name), "")


@cache
def _in_module(module: str) -> dict[tuple[str, str], str]:
    try:
        tree = ast.parse(inspect.getsource(sys.modules[module]))
    except (KeyError, OSError, TypeError):
        return {}
    found = {}
    for owner in (part for part in ast.walk(tree) if isinstance(part, ast.ClassDef)):
        for statements in pairwise(owner.body):
            match statements:
                case ast.AnnAssign(target=ast.Name(id=name)), ast.Expr(value=ast.Constant(value=str(text))):
                    found[owner.name, name] = text
    return found
