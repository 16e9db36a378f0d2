"""The file definitions/NAME.toml, which describes a definition made only of data."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any, NoReturn, TypeVar

from qkb.errors import KnowledgeError, Problem, unknown
from qkb.own.contents import Document
from qkb.sensitivity import SENSITIVITIES

Setting = TypeVar("Setting")

NAME = re.compile(r"[a-z][a-z0-9]*(?:_[a-z0-9]+)*")
NAME_RULE = "small letters and digits, joined by single underscores, as in part_number"
SHAPES = {
    "?": "unknown word",
    "9": "number",
    "H": "digits and letters",
    "I": "letter",
    "-": "punctuation",
    ",": "comma",
}
_CASES = ("proper", "upper", "lower", "keep")
_SETTINGS = (
    *("title", "tokens", "catch_all", "standard", "case", "split_numbers", "noise"),
    *("classes", "levels", "parts", "rules"),
)
_TYPE_NAMES = {str: "a text in quotation marks", list: "a list", dict: "a table", bool: "true or false"}
_SLOT = re.compile(r"([^{}\w]*)\{(\w+)\}")

TEMPLATE = """\
title = "{title}"
tokens = ["brand", "item", "size"]
catch_all = "item"  # keeps the words that no rule places
standard = "{{brand}} {{item}} {{size}}"
case = "proper"  # of unlisted words: proper, upper, lower or keep
split_numbers = true  # 12oz is two words

# The classes of the words in words/{name}.csv. These need no table:
# ? unknown word   9 number   H digits and letters   I letter   - punctuation   , comma
[classes]
B = "brand"
U = "unit"

# What each sensitivity starts to ignore:
# spelling, vowels, word_order, spaces, first (letters to keep), or ignore (a whole token)
[levels]
85 = {{ spelling = ["item"] }}
75 = {{ word_order = ["item"] }}
65 = {{ ignore = ["size"] }}
55 = {{ first = {{ item = 6 }} }}

# The first rule that matches the whole pattern gives the words their tokens.
[[rules]]
match = '{{brand: B?}} {{item: .*?}} ,? {{size: (?: 9 U )?}}'
"""


@dataclass(frozen=True)
class Level:
    """For each thing that a sensitivity can start to ignore, the tokens concerned."""

    spelling: tuple[str, ...] = ()
    vowels: tuple[str, ...] = ()
    word_order: tuple[str, ...] = ()
    spaces: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    first: Mapping[str, int] = field(default_factory=dict)


@dataclass(frozen=True)
class Recipe:
    title: str
    tokens: tuple[str, ...]
    catch_all: str
    layout: tuple[tuple[str, str], ...]
    """The standard form: each token, after what separates it from the one before."""
    case: str
    split_numbers: bool
    classes: Mapping[str, str]
    noise: tuple[str, ...]
    """Classes of words that codes ignore."""
    levels: Mapping[int, Level]


def read_recipe(document: Document) -> Recipe:
    return _Reader(document).recipe()


class _Reader:
    def __init__(self, document: Document) -> None:
        self._document = document

    def _refuse(self, key: str, message: str) -> NoReturn:
        raise KnowledgeError.of([Problem(self._document.file, self._document.line_of(key), message)])

    def _get(self, key: str, default: Setting) -> Setting:
        value = self._document.content.get(key, default)
        if not isinstance(value, type(default)):
            self._refuse(key, f"{key} must be {_TYPE_NAMES[type(default)]}.")
        return value

    def _among(self, key: str, what: str, names: Any, choices: tuple[str, ...]) -> tuple[str, ...]:
        names = names if isinstance(names, list) else [names]
        for name in names:
            if name not in choices:
                self._refuse(key, unknown(what, str(name), choices))
        return tuple(names)

    def recipe(self) -> Recipe:
        name = self._document.place.name
        if not NAME.fullmatch(name):
            self._refuse("", f"A definition's name is made of {NAME_RULE}.")
        for key in self._document.content:
            if key == "class":
                self._refuse(key, "A knowledge folder runs no code, so its definitions name no class.")
            self._among(key, "setting", key, _SETTINGS)
        tokens, classes = self._tokens(), self._classes()
        levels: dict[str, Any] = self._get("levels", {})
        return Recipe(
            self._get("title", name.replace("_", " ").capitalize()),
            tokens,
            self._among("catch_all", "token", self._get("catch_all", tokens[-1]), tokens)[0],
            self._layout(tokens),
            self._among("case", "case", self._get("case", "keep"), _CASES)[0],
            self._get("split_numbers", False),
            classes,
            self._among("noise", "class", self._document.content.get("noise", []), (*classes,)),
            dict(self._level(key, steps, tokens) for key, steps in levels.items()),
        )

    def _tokens(self) -> tuple[str, ...]:
        tokens: list[Any] = self._get("tokens", [])
        if not tokens:
            self._refuse("tokens", 'A definition needs tokens, as in tokens = ["brand", "item"].')
        for token in tokens:
            if not isinstance(token, str) or not NAME.fullmatch(token):
                self._refuse("tokens", f"{token!r} cannot be a token. Use {NAME_RULE}.")
            if token == "unhandled" or tokens.count(token) > 1:
                self._refuse("tokens", f"The name {token} is taken.")
        return tuple(tokens)

    def _classes(self) -> dict[str, str]:
        classes: dict[str, Any] = self._get("classes", {})
        for kind, meaning in classes.items():
            if not re.fullmatch("[A-Za-z]", kind) or not isinstance(meaning, str):
                self._refuse(kind, 'A class is one letter with its meaning, as in B = "brand".')
            if kind in SHAPES:
                self._refuse(kind, f"The class {kind} is taken: it means {SHAPES[kind]}.")
        return classes | SHAPES

    def _layout(self, tokens: tuple[str, ...]) -> tuple[tuple[str, str], ...]:
        template = self._get("standard", " ".join(f"{{{token}}}" for token in tokens)).strip()
        layout = _SLOT.findall(template)
        if _SLOT.sub("", template) or not template.startswith("{"):
            self._refuse("standard", "The standard form holds only {tokens}, with spaces or signs between.")
        named = self._among("standard", "token", [token for _, token in layout], tokens)
        if sorted(named) != sorted(tokens):
            self._refuse("standard", "The standard form must hold each token once, so that no word is lost.")
        return tuple((re.sub(r"\s+", " ", separator), token) for separator, token in layout)

    def _level(self, key: str, steps: Any, tokens: tuple[str, ...]) -> tuple[int, Level]:
        self._among(key, "sensitivity", key, (*map(str, SENSITIVITIES),))
        if not isinstance(steps, dict):
            self._refuse(key, f'Write a level as in {key} = {{ spelling = ["{tokens[0]}"] }}.')
        self._among(key, "step", list(steps), tuple(step.name for step in fields(Level)))
        first = steps.get("first", {})
        if not isinstance(first, dict) or not all(type(n) is int and n > 0 for n in first.values()):
            self._refuse(key, f"Give the letters to keep as in first = {{ {tokens[0]} = 6 }}.")
        self._among(key, "token", list(first), tokens)
        listed = {step: self._among(key, "token", at, tokens) for step, at in steps.items() if step != "first"}
        return int(key), Level(**listed, first=first)
