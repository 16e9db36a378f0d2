"""What the editor asks of its worker: check unsaved knowledge, and try a value against it."""

from dataclasses import dataclass
from functools import lru_cache

from dfarchitect.designer.worker.protocol import Request, Task
from qkb import Problem
from qkb.bench import examine
from qkb.knowledge import KnowledgeBase
from qkb.own.checking import problems_in, word_tables
from qkb.own.contents import Contents
from qkb.own.folder import DEFINITION, Files, place_of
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


class NoExamination:
    """The definition's file has a problem, or is gone."""


@dataclass(frozen=True)
class Trial(Request):
    """Tells a Survey and then an Examination or NoExamination."""

    files: Files
    locale: str
    definition: str
    value: str

    def perform(self, task: Task) -> None:
        kb, survey = _load(tuple(self.files.items()), self.locale)
        task.tell(survey)
        if self.definition in kb:
            task.tell(examine(kb[self.definition], self.value))
        else:
            task.tell(NoExamination())


@lru_cache(maxsize=2)
def _load(files: tuple[tuple[str, bytes], ...], locale: str) -> tuple[KnowledgeBase, Survey]:
    contents = Contents.read(dict(files))
    problems = problems_in(contents, locale)
    kb = KnowledgeBase(locale, contents.without(problems))
    titles = dict(sorted(((name, kb[name].title) for name in kb.definitions), key=lambda item: item[1]))
    by_pattern = [name for name in titles if isinstance(kb[name], PatternDefinition)]
    # The bench stays on a definition while its file is broken by an edit under way.
    places = filter(None, (place_of(file) for file, _ in files))
    titles |= {p.name: f"{p.name} (has a problem)" for p in places if p.path == DEFINITION and p.name not in kb}
    return kb, Survey(problems, titles, by_pattern, word_tables(kb), kb.schemes, kb.version)
