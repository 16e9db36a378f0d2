"""A street line or a whole address, in the forms of the locale's postal service."""

from collections.abc import Callable, Mapping
from copy import copy
from functools import cached_property

from qkb.addresses.form import STREET_TOKENS, AddressForm, Parts
from qkb.addresses.key import AddressKey, address_key, loosening_steps
from qkb.addresses.last_line import mark_last_line
from qkb.addresses.town_line import mark_town_line
from qkb.addresses.words import AddressWords
from qkb.analysis import Analysis
from qkb.casing import is_mixed_case
from qkb.patterns import UNHANDLED, Plan
from qkb.place_definition import PlaceDefinition
from qkb.words import COMMA, Word


def _with_leading_type(parts: Parts, plan: Plan) -> Parts:
    """Takes Rue out of the name Rue Dubois, to abbreviate and compare it as a type."""
    name = plan.positions.get("street_name", ())
    if len(name) < 2 or plan.pattern[name[0]] != "L":
        return parts
    words = parts["street_name"]
    return _replaced(parts, "street_name", {"street_type": words[:1], "street_name": words[1:]})


def _replaced(parts: Parts, token: str, others: Parts) -> Parts:
    """Keeps the order in which the parts were typed."""
    return {name: words for key in parts for name, words in (others if key == token else {key: parts[key]}).items()}


class Address(PlaceDefinition[AddressKey]):
    title = "Address"
    tokens = (
        "building",
        "street_number",
        "pre_direction",
        "street_name",
        "street_type",
        "post_direction",
        "unit",
        "po_box",
        "locality",
        "city",
        "state",
        "postal_code",
        "country",
    )
    catch_all = "building"
    word_tables = ("street_types", "address", "city_aliases", "states")

    def standardize_proper(self, value: str | None) -> str | None:
        """The standard form in proper case: 18 N Kiln Rd Apt 2B, Dayton OH 45402."""
        standard = self.standardize(value)
        if (
            not value
            or not standard
            or standard != standard.upper()
            or self.analyze(standard).reason in ("placeholder", "too_long")
        ):
            return standard
        as_written = {text.upper(): text for text in self._split(value) if is_mixed_case(text)}
        return self._form.proper(standard, self._parts(*self._read(standard)), as_written)

    def of_street_lines(self) -> "Address":
        """The definition for values that hold no city, which spares loading the list of cities."""
        streets = copy(self)
        streets.__dict__["_mark_place"] = lambda words, pattern, places: pattern
        return streets

    def assemble(self, tokens: Mapping[str, str | None]) -> str:
        text = {token: " ".join((tokens.get(token) or "").split()) for token in self.tokens}
        street = [text[token] for token in STREET_TOKENS]
        unit = text["unit"]
        if unit and " " not in unit and self._word(unit).kind in "95HIDf?":
            # Alone, 4 might be read as a house number and W as a direction.
            unit = f"# {unit}"
        is_remark = text["building"].startswith("(") and bool(text["street_name"] or text["po_box"])
        lines = [
            unit if self._is_british else "",
            "" if is_remark else text["building"],
            " ".join(filter(None, street)),
            "" if self._is_british else unit,
            text["po_box"],
            text["building"] if is_remark else "",
            text["locality"],
            self._last_line(text["city"], text["state"], text["postal_code"]),
            text["country"],
        ]
        return ", ".join(filter(None, lines))

    @cached_property
    def _is_british(self) -> bool:
        return bool(self._layers.settings.get("address_order") == "british")

    @cached_property
    def _vocabulary(self) -> AddressWords:
        return AddressWords(self._layers, self._places)

    @cached_property
    def _form(self) -> AddressForm:
        return AddressForm(self._layers, self._places)

    @cached_property
    def _mark_place(self) -> Callable[..., str]:
        return mark_town_line if "address_order" in self._layers.settings else mark_last_line

    def _split(self, value: str) -> list[str]:
        return self._vocabulary.split(value)

    def _classify(self, text: str) -> Word:
        return self._vocabulary.classify(text)

    def _pattern(self, words: list[Word]) -> str:
        return self._mark_place(words, self._vocabulary.pattern(words), self._places)

    def _analyze(self, value: str) -> Analysis:
        words, plan = self._read(value)
        return self._analysis(words, plan, with_doubts=plan.reason in (None, "no_street", "no_house_number"))

    def _parts(self, words: list[Word], plan: Plan) -> Parts:
        """Keeps a remark that no rule placed apart from the name of a building."""
        parts = {
            token: [words[at[0]]] if len(at) == 1 else [words[one] for one in at]
            for token, at in plan.positions.items()
        }
        if plan.unhandled:
            first, last = plan.unhandled[0], plan.unhandled[-1]
            catch_all = plan.positions[self.catch_all]
            rest = [words[at] for at in catch_all if not first <= at <= last and plan.pattern[at] != COMMA]
            remark = {UNHANDLED: [words[at] for at in catch_all if first <= at <= last]}
            parts = _replaced(parts, self.catch_all, {self.catch_all: rest} | remark if rest else remark)
        if "L" in plan.pattern and "street_type" not in parts:
            parts = _with_leading_type(parts, plan)
        if "v" in plan.pattern or "q" in plan.pattern or "b" in plan.pattern:
            for token in parts.keys() & {"unit", "po_box"}:
                parts[token] = [half for word in parts[token] for half in self._halves(word)]
        return parts

    def _halves(self, word: Word) -> list[Word]:
        texts = self._vocabulary.unglued(word.text) if word.kind in "vqb" else None
        return list(map(self._word, texts)) if texts else [word]

    def _standardize(self, value: str) -> str:
        return self._form.standard(self._parts(*self._read(value)))

    def _strictest_key(self, value: str) -> AddressKey | None:
        return address_key(self._parts(*self._read(value)), self._places)

    def _loosening_steps(self) -> Mapping[int, Callable[[AddressKey], AddressKey]]:
        return loosening_steps(self._layers.settings["place_identity"])
