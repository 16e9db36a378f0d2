"""What the editor asks of its worker: check unsaved knowledge, and try a value against it."""

from dataclasses import dataclass
from functools import lru_cache

from dfarchitect.designer.worker.protocol import Request, Task
from qkb import Problem
from qkb.bench import Examination, examine
from qkb.knowledge import KnowledgeBase
from qkb.own.checking import problems_in, word_tables
from qkb.own.contents import Contents
from qkb.own.folder import Files
from qkb.pattern_definition import PatternDefinition


@dataclass(frozen=True)
class Survey:
    """What the editor's lists offer, and what is wrong."""

    problems: list[Problem]
    titles: dict[str, str]
    by_pattern: list[str]
    """The definitions that have rules."""
    word_tables: dict[str, dict[str, str]]
    schemes: tuple[str, ...]
    version: str


@dataclass(frozen=True)
class Trial(Request):
    """Tells a Survey and then, if the definition exists, an Examination."""

    files: Files
    locale: str
    definition: str
    value: str

    def perform(self, task: Task) -> None:
        kb, survey = _load(tuple(self.files.items()), self.locale)
        task.tell(survey)
        if self.definition in kb:
            examination: Examination = examine(kb[self.definition], self.value)
            task.tell(examination)


@lru_cache(maxsize=2)
def _load(files: tuple[tuple[str, bytes], ...], locale: str) -> tuple[KnowledgeBase, Survey]:
    contents = Contents.read(dict(files))
    problems = problems_in(contents, locale)
    kb = KnowledgeBase(locale, contents.without(problems))
    titles = dict(sorted(((name, kb[name].title) for name in kb.definitions), key=lambda item: item[1]))
    by_pattern = [name for name in titles if isinstance(kb[name], PatternDefinition)]
    return kb, Survey(problems, titles, by_pattern, word_tables(kb), kb.schemes, kb.version)
