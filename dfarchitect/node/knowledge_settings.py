"""Setting types for nodes that use the knowledge base."""

from typing import Annotated

import qkb
from dfarchitect.node.settings import Choices

DEFAULT_LOCALE = "en_US"


def _definitions() -> list[tuple[str, str]]:
    knowledge = qkb.load(DEFAULT_LOCALE)
    return [(name, knowledge[name].title) for name in knowledge.definitions]


Locale = Annotated[str, Choices(lambda: [(locale, locale) for locale in qkb.locales()])]
Definition = Annotated[str, Choices(_definitions)]
Sensitivity = Annotated[int, Choices(lambda: [(level, str(level)) for level in qkb.SENSITIVITIES])]
