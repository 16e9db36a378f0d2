"""Tell what kind of value a text is. Shapes are tried first, then places, then names."""

import re
from functools import cached_property
from typing import TYPE_CHECKING, cast

from qkb.definition import LONGEST_VALUE
from qkb.definitions.email import ADDRESS
from qkb.folding import key_of
from qkb.organization_odds import OrganizationOdds
from qkb.place_kinds import PlaceKinds

if TYPE_CHECKING:
    from qkb.definitions.name import Name
    from qkb.knowledge import KnowledgeBase

KINDS = (
    "person",
    "organization",
    "address",
    "city",
    "state",
    "postal_code",
    "country",
    "phone",
    "email",
    "date",
    "url",
    "iban",
    "vat_number",
    "tax_number",
    "business_title",
    "unknown",
)
_UNKNOWN = "unknown"
_DIGIT = re.compile(r"\d")
_LETTER = re.compile(r"[^\W\d_]")
_URL = re.compile(
    r"(?:(?:https?|ftp)://|www\.)\S+|[a-z\d-]+(?:\.[a-z\d-]+)*\.(?:com|org|net|edu|gov|io|info|biz|uk|ca|de|fr|eu)"
    r"(?:/\S*)?",
    re.IGNORECASE,
)
_PHONE = re.compile(
    r"(?:(?:tel|phone|ph|fax|cell|mobile|mob|home|work)\b[.: ]*)?(?P<number>\(?\+?[\d ()./‐‑–-]+)"
    r"(?:,? ?(?:x|ext\.?|extension|#) ?\d{1,6})?(?: \(?(?:cell|mobile|home|work|fax|office)\)?)?",
    re.IGNORECASE,
)
_NOT_A_PHONE = re.compile(r"-?\d+\.\d+|\d{1,3}(?:\.\d{1,3}){3}|\d{1,4}([./-])\d\d?\1\d\d?|\d\d?([./-])\d\d?\2\d{4}")
_TAX_NUMBER = re.compile(r"\d{3}-\d\d-\d{4}|\d\d-\d{7}|[A-Z]{2} ?\d\d ?\d\d ?\d\d ?[A-D]")
_PREFIXED_NUMBER = re.compile(r"[A-Za-z]{2,3}[ -]?\d[\w .-]{6,}")
_REFERENCE = re.compile(r"\S*\d\S*\d\S*\d\S*|\S*\d\S*[^\W\d]\S*\d\S*|[^\W\d]\d+|\w{1,4}[-_/]\d+")
_MOST_WORDS_IN_A_NAME = 20
# How clearly the words must be a person's to outweigh a town of the same name, such as Glen Allen.
_CLEARLY_A_PERSON = -6.5


class Identifier:
    def __init__(self, kb: "KnowledgeBase") -> None:
        self._kb = kb

    @cached_property
    def _odds(self) -> OrganizationOdds:
        return OrganizationOdds(self._kb.layers)

    @cached_property
    def _places(self) -> PlaceKinds:
        return PlaceKinds(self._kb)

    def identify(self, value: str | None) -> str:
        """One of KINDS; `unknown` also for a missing value or a placeholder."""
        text = " ".join(value.split()) if value else ""
        if not text or len(text) > LONGEST_VALUE or self._kb["text"].analyze(text).reason == "placeholder":
            return _UNKNOWN
        if "@" in text and (match := ADDRESS.search(text)) and "." in match["domain"]:
            return "email"
        if _URL.fullmatch(text):
            return "url"
        if _DIGIT.search(text) and (kind := self._with_digits(text)):
            return kind
        if len(_LETTER.findall(text)) < 2 or text.count(" ") >= _MOST_WORDS_IN_A_NAME:
            return "organization" if self._odds.has_sure_sign(text) and key_of(text) else _UNKNOWN
        return self._beside_remarks(text) or self._of_words(text)

    def is_evident(self, value: str, kind: str) -> bool:
        """Whether its words speak for the kind found. Person and organization are also what is left over."""
        if kind == "organization":
            return self._odds.has_firm_word(value) and not (value.islower() and not self._odds.has_legal_form(value))
        return kind != "person" or self._odds.has_personal_words(self._name.without_remarks(value))

    @cached_property
    def _name(self) -> "Name":
        return cast("Name", self._kb["name"])

    def _beside_remarks(self, text: str) -> str | None:
        """Attn: Oren Vask is a person. An estate is a body of its own, and so is a trustee's firm."""
        name = self._name.without_remarks(text)
        if name == text or "ESTATE" in key_of(text):
            return None
        if self._name.analyze(text).reason in ("care_of", "attention"):
            kind = self._of_words(name)
            return kind if kind in ("person", "organization", "business_title") else None
        is_person = " " in name and not self._odds.has_legal_form(text) and self._of_words(name) == "person"
        return "person" if is_person and self._odds.has_personal_words(name) else None

    def _is_valid(self, definition: str, text: str) -> bool:
        return self._kb[definition].analyze(text).reason is None

    def _with_digits(self, text: str) -> str | None:
        date = self._kb["date"].analyze(text)
        is_date = date.confidence > 0.5 or date.reason == "ambiguous" or date.tokens["time"]
        # Four or six bare digits are more often a count or a code than a date.
        if is_date and not (text.isdigit() and len(text) < 8):
            return "date"
        if self._places.is_postal_code(text):
            return "postal_code"
        if _TAX_NUMBER.fullmatch(text) and self._is_valid("tax_number", text):
            return "tax_number"
        if phone := _PHONE.fullmatch(text):
            return "phone" if self._is_phone(phone["number"].strip()) else _UNKNOWN
        if _PREFIXED_NUMBER.fullmatch(text):
            for definition in ("iban", "vat_number"):
                if self._is_valid(definition, text):
                    return definition
        if _REFERENCE.fullmatch(text):
            return _UNKNOWN
        if self._odds.has_legal_form(text) or self._odds.is_brand(text):
            return "organization"
        return self._places.with_digits(text, like_a_firm=self._odds.has_sure_sign(text))

    @staticmethod
    def _is_phone(number: str) -> bool:
        digits = len(_DIGIT.findall(number))
        if _NOT_A_PHONE.fullmatch(number) or re.fullmatch(r"\d{3}-\d\d-\d{4}", number):
            return False
        # With no layout to go by, only the usual lengths tell a phone from an account number.
        return digits in (10, 11) if number.isdigit() else 7 <= digits <= 15

    def _of_words(self, text: str) -> str:
        odds, one_word = self._odds, " " not in text and "," not in text
        if one_word and odds.is_common_name(text) and not self._places.is_state_code(text):
            # France and Nevada are names of people, but far more often of places.
            place = None if odds.is_frequent_name(text) else self._places.of_words(text)
            return place if place in ("country", "state") else "person"
        if self._is_business_title(text):
            return "business_title"
        place = self._places.of_words(text)
        if place and (place != "city" or one_word or "," in text or odds.log_odds(text) > _CLEARLY_A_PERSON):
            return "organization" if place == "city" and odds.has_firm_shape(text) else place
        if one_word:
            if odds.is_personal_name(text):
                return "person"
            return _UNKNOWN if odds.is_no_name(text) else "organization"
        if odds.log_odds(text) <= 0:
            return "person"
        if odds.has_sure_sign(text):
            return "organization"
        if self._places.is_street(text):
            return "address"
        if self._places.ends_in_a_state(text):
            return "city"
        return _UNKNOWN if odds.is_no_name(text) else "organization"

    def _is_business_title(self, text: str) -> bool:
        analysis = self._kb["business_title"].analyze(text)
        if analysis.reason or "R" not in analysis.pattern or self._odds.has_legal_form(text):
            return False
        # Ada Vask, Director is a person, and Head Start an organization.
        unknown = analysis.pattern.count("?")
        return unknown == 0 or (unknown == 1 and analysis.pattern.endswith("R") and self._odds.log_odds(text) > 3)
