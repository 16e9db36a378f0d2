"""The manual's pages as a reader sees them: code blocks, inline code, links and anchors."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path

from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
README = ROOT / "README.md"
TUTORIAL = ROOT / "docs/tutorial.md"
PAGES = [README, *sorted(ROOT.glob("docs/**/*.md"))]


@dataclass(frozen=True)
class Block:
    """The opening fence gives the language and then any marks, as in ```csv file=teams.csv"""

    place: str
    language: str
    marks: dict[str, str]
    text: str


def name_of(page):
    return page.relative_to(ROOT).as_posix()


@cache
def _tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))


def _inline(page, *types):
    return [child for token in _tokens(page) for child in token.children or () if child.type in types]


def blocks(page):
    for token in _tokens(page):
        if token.type in ("fence", "code_block"):
            language, *marks = token.info.split() or [""]
            place = f"{name_of(page)}:{token.map[0] + 1}"
            yield Block(place, language, dict(mark.split("=", 1) for mark in marks), token.content)


def inline_code(page):
    return [token.content for token in _inline(page, "code_inline")]


def pictures(page):
    """Each picture's file and its description."""
    return [((page.parent / token.attrs["src"]).resolve(), token.content) for token in _inline(page, "image")]


def links(page):
    """The file and the anchor of each link within the project."""
    for token in _inline(page, "link_open"):
        if not re.match(r"https?:", token.attrs["href"]):
            target, _, anchor = token.attrs["href"].partition("#")
            yield (page.parent / target).resolve() if target else page, anchor


@cache
def anchors(page):
    """As GitHub makes them from the headings."""
    tokens, seen, found = _tokens(page), Counter(), set()
    for opening, heading in pairwise(tokens):
        if opening.type == "heading_open":
            slug = re.sub(r"[^\w\- ]", "", "".join(child.content for child in heading.children).lower())
            slug = slug.replace(" ", "-")
            found.add(f"{slug}-{seen[slug]}" if seen[slug] else slug)
            seen[slug] += 1
    return found
