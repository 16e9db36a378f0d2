"""The Quality Knowledge Base: parse, standardize and make match codes. Text in, text out.

kb = qkb.load("en_US")
kb["name"].standardize("VASK, OREN")  # "Oren Vask"
"""

from functools import cache
from typing import TYPE_CHECKING

from qkb.errors import KnowledgeError
from qkb.sensitivity import DEFAULT_SENSITIVITY, SENSITIVITIES

if TYPE_CHECKING:
    from qkb.knowledge import KnowledgeBase

__all__ = ["DEFAULT_SENSITIVITY", "SENSITIVITIES", "KnowledgeError", "load", "locales"]


def locales() -> tuple[str, ...]:
    """The names that `load` accepts."""
    from qkb.layers import built_in_locales

    return built_in_locales()


@cache
def load(locale: str = "en_US") -> "KnowledgeBase":
    """The knowledge base of a locale. Its tables are read when a value first needs them."""
    from qkb.knowledge import KnowledgeBase

    return KnowledgeBase(locale)
