"""Chooses among the spellings of a person's name, so that a typing error in the winner does not survive."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, cast

from dfarchitect.cleansing.knowledge import Knowledge, Results, Values
from dfarchitect.columns import INTEGER, Column, find
from dfarchitect.engine.steps import Steps
from dfarchitect.engine.table import Table
from dfarchitect.matching.cluster_columns import CHOSEN_SURVIVOR
from dfarchitect.matching.survivorship.flags import is_yes
from dfarchitect.matching.survivorship.members import Cells
from dfarchitect.matching.survivorship.rules import Unit
from qkb.folding import fold

if TYPE_CHECKING:
    from qkb.definitions.name import Name
    from qkb.knowledge import KnowledgeBase

_LONGEST_NAME = 100
_INITIAL_OR_GENERATION = re.compile(r".|[JS]N?R|[IVX]+")
_LEAST_BEARERS = 2
"""In a million. The lists of given names have typing errors too, such as Jonh."""


def with_spellings(steps: Steps, members: Table, cells: Cells, units: Sequence[Unit], knowledge: Knowledge) -> Table:
    """Adds what `spelling_keys` needs for each unit with that rule."""
    maps = [
        replace(knowledge, locale_column=None).value_map(
            _spellings, [cells.value(name).name], (Column(f"letters_{at}"), Column(f"unlisted_{at}", INTEGER))
        )
        for name in (unit.columns[0] for unit in units if unit.rule == "likeliest_spelling")
        for at in [cells.position(name)]
    ]
    return steps.map_distinct(members, maps) if maps else members


def spelling_keys(cells: Cells, name: str) -> tuple[list[str], list[str]]:
    """Columns to compute over each team, and the keys on them by which its rows rank, the highest first."""
    at, present = cells.position(name), cells.present(name)
    letters = f"letters_{at}"
    over_team = [
        f"arg_min(if({present}, {letters}, NULL), rank) OVER (PARTITION BY team) AS own_{letters}",
        f"count(*) OVER (PARTITION BY team, {letters}) AS votes_{at}",
    ]
    # Any other name, such as a married one, is for the record rules to prefer.
    is_near = f"""coalesce(damerau_levenshtein({letters}, own_{letters}) <= 1
        AND len(split({letters}, ' ')) = len(split(own_{letters}, ' ')), false)"""
    reviewed = find(cells.columns, CHOSEN_SURVIVOR.name)
    return over_team, [
        *([f"rank = 1 AND {is_yes(cells.text(reviewed.name))}"] if reviewed else []),
        f"if({is_near}, votes_{at}, 0)",
        # How common a name is must not count: Roberta is no error for Robert, nor Smyth for Smith.
        f"-unlisted_{at}",
    ]


def _spellings(kb: KnowledgeBase, values: Values) -> Results:
    """Each name without case, accents and punctuation, and how many of its words are in no table of names."""
    names = cast("Name", kb["name"]).names
    spelt = [fold(value).split() if value and len(value) <= _LONGEST_NAME else [] for value in values]
    unlisted = {
        word
        for word in {word for words in spelt for word in words}
        if not (_INITIAL_OR_GENERATION.fullmatch(word) or names.is_family_name(word))
        and names.given_frequency(word) < _LEAST_BEARERS
    }
    return [" ".join(words) for words in spelt], [sum(word in unlisted for word in words) for words in spelt]
