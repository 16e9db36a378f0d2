"""Several lines of a mailing label, read together: a person, a business, a street and a place."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from qkb.analysis import Analysis, Tokens
from qkb.countries import NEUTRAL, country_of, locale_for
from qkb.words import join_words

if TYPE_CHECKING:
    from qkb.knowledge import KnowledgeBase

DETECT, PERSON, BUSINESS, STREET, PLACE, OTHER = "detect", "person", "business", "street", "place", "other"
ROLES = (PERSON, BUSINESS, STREET, PLACE, OTHER)
_ROLE_OF_KIND = {"person": PERSON, "organization": BUSINESS, "address": STREET} | dict.fromkeys(
    ("city", "state", "postal_code", "country"), PLACE
)
_ORGANIZATION_TOKENS = {"name": "organization", "legal_form": "legal_form", "branch": "branch"}
_PLACE_TOKENS = ("locality", "city", "state", "postal_code", "country")

Lines = Iterable[tuple[str | None, str]]
"""Each line's text, and its role or DETECT."""


class Label:
    def __init__(self, kb: "KnowledgeBase") -> None:
        self._kb = kb
        self.tokens = (*kb["name"].tokens, *_ORGANIZATION_TOKENS.values(), *kb["address"].tokens, OTHER)

    def assemble(self, lines: Lines) -> dict[str, list[str]]:
        """The lines by role. A second person or business, and whatever fits no role, is `other`."""
        label, present = self._in_its_country(lines)
        return label._by_role(present)

    def _in_its_country(self, lines: Lines) -> tuple["Label", list[tuple[str, str]]]:
        """The lines that hold something, and the rules of the country that the last of them names."""
        present = [
            (part, role)
            for text, role in lines
            for part in map(str.strip, (text or "").splitlines())
            if part and part.lower() not in self._kb.placeholders
        ]
        last, role = present[-1] if len(present) > 2 else ("", OTHER)
        if role in (DETECT, PLACE) and country_of(last) and self._kb.identify(last) == "country":
            # Lebanon and Peru are also towns, but a town follows the street, not a line with a postal code.
            is_town = self._kb["city"].analyze(last).reason is None
            if not is_town or sum(any(map(str.isdigit, text)) for text, _ in present) > 1:
                return Label(self._kb.in_locale(locale_for(last) or NEUTRAL)), present
        return self, present

    def _by_role(self, present: list[tuple[str, str]]) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {role: [] for role in ROLES}
        declared = {role for _, role in present}
        for text, role in present:
            if role == DETECT:
                role = self._detect(text, found)
                if role in (PERSON, BUSINESS) and (found[role] or role in declared):
                    role = OTHER
            found[role].append(text)
        return found

    def analyze(self, lines: Lines) -> Analysis:
        """All the tokens, with the least confidence of any part and the first reason for doubt."""
        label, present = self._in_its_country(lines)
        return label._analyze(label._by_role(present))

    def _analyze(self, found: Mapping[str, list[str]]) -> Analysis:
        tokens: Tokens = dict.fromkeys(self.tokens)
        parts = []
        if found[PERSON]:
            parts.append(self._kb["name"].analyze(" ".join(found[PERSON])))
        if found[BUSINESS]:
            business = self._kb["organization"].analyze(" ".join(found[BUSINESS]))
            parts.append(replace(business, tokens={_ORGANIZATION_TOKENS[t]: v for t, v in business.tokens.items()}))
        parts += self._address(", ".join(found[STREET]), ", ".join(found[PLACE]))
        if found[OTHER]:
            other = ", ".join(found[OTHER])
            parts.append(Analysis({OTHER: other}, "", 0.5, tuple(other.split()), "unplaced_line"))
        for part in parts:
            for token, text in part.tokens.items():
                tokens[token] = " ".join(filter(None, (tokens[token], text))) or None
        return Analysis(
            tokens,
            " / ".join(part.pattern for part in parts if part.pattern),
            min((part.confidence for part in parts), default=0.0),
            tuple(word for part in parts for word in part.unhandled),
            next((part.reason for part in parts if part.reason), None if parts else "missing"),
            next((part.override for part in parts if part.override), None),
        )

    def standardize(self, lines: Lines, *, proper_case: bool = False) -> Mapping[str, str | None]:
        """A standard line for each role."""
        label, present = self._in_its_country(lines)
        return label._standardize(label._by_role(present), proper_case)

    def _standardize(self, found: Mapping[str, list[str]], proper_case: bool) -> Mapping[str, str | None]:
        address: Any = self._kb["address"]
        standard_address = address.standardize_proper if proper_case else address.standardize
        has_own_order = self._kb.layers.settings.get("address_order") != "any"
        street, place, both = self._in_postal_order(found) if has_own_order else self._in_typed_order(found)
        street_line = standard_address(street)
        whole = standard_address(both) or ""
        return {
            PERSON: self._kb["name"].standardize(" ".join(found[PERSON])),
            BUSINESS: self._kb["organization"].standardize(" ".join(found[BUSINESS])),
            STREET: street_line,
            # A place is read best behind its street, where a city cannot be taken for a street's name.
            PLACE: whole.removeprefix(street_line).lstrip(", ") or None
            if street_line and whole.startswith(street_line)
            else standard_address(place),
            OTHER: ", ".join(found[OTHER]) or None,
        }

    def _in_postal_order(self, found: Mapping[str, list[str]]) -> tuple[str, str, str]:
        """The street, the place, and both."""
        address = self._kb["address"]
        tokens = self._analyze({**found, PERSON: [], BUSINESS: [], OTHER: []}).tokens
        street = {token: tokens[token] for token in address.tokens if token not in _PLACE_TOKENS}
        place = {token: tokens[token] for token in _PLACE_TOKENS}
        return address.assemble(street), address.assemble(place), address.assemble(street | place)

    def _in_typed_order(self, found: Mapping[str, list[str]]) -> tuple[str, str, str]:
        """Where the country's order is not known, the writer's is kept: Lindenweg 5, 10115 Berlin."""
        words = self._kb["address"].read_words(", ".join(found[STREET]))
        end = len(words)
        while end and words[end - 1].token in (*_PLACE_TOKENS, ""):
            end -= 1
        street, rest = (join_words(word.text for word in part).strip(", ") for part in (words[:end], words[end:]))
        place = ", ".join(filter(None, [rest, *found[PLACE]]))
        return street, place, ", ".join(filter(None, [street, place]))

    def _detect(self, text: str, found: Mapping[str, list[str]]) -> str:
        kind = self._kb.identify(text)
        is_guess = kind == "organization" and not self._kb.is_evident(text, kind)
        is_bare_name = (is_guess or kind in ("person", "city", "state", "unknown")) and not any(map(str.isdigit, text))
        # Many towns are also names, so there the position decides: people come before the street.
        if is_bare_name and found[STREET] and (not found[PLACE] or kind not in ("person", "organization")):
            return PLACE
        if is_bare_name and found[PERSON] and " " in text and self._is_town(text):
            return PLACE
        return _ROLE_OF_KIND.get(kind, OTHER)

    def _is_town(self, text: str) -> bool:
        """Here, or among the world's larger ones."""
        if self._kb.locale != NEUTRAL and self._kb["city"].analyze(text).reason is None:
            return True
        return self._kb.in_locale(NEUTRAL).identify(text) == "city"

    def _address(self, street: str, place: str) -> list[Analysis]:
        address = self._kb["address"]
        if not place:
            return [address.analyze(street)] if street else []
        whole, alone = address.analyze(f"{street}, {place}" if street else place), address.analyze(street)
        on_the_street = [token for token in address.tokens if token not in _PLACE_TOKENS]
        if all(whole.tokens[token] == alone.tokens[token] for token in on_the_street):
            return [whole]
        # Read as one address, words crossed from one role to the other.
        return [*([alone] if street else []), self._kb["city_state_postal"].analyze(place)]
