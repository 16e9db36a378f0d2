"""What the definitions that hold a city have in common."""

from functools import cached_property
from itertools import groupby

from qkb.addresses.places import CITY, COUNTRY, STATE, Places, as_typed, classify_place_word, on_one_line, phrase_key
from qkb.analysis import Analysis
from qkb.definition import LONGEST_VALUE, Key
from qkb.pattern_definition import PatternDefinition
from qkb.patterns import Plan
from qkb.sensitivity import DEFAULT_SENSITIVITY
from qkb.terms import Term
from qkb.words import UNKNOWN, Word

_DOUBTFUL = 0.7


def _place_class(word: Word, kind: str, token: str) -> str | None:
    if kind in (CITY, STATE, COUNTRY):
        return kind
    return CITY if token == "city" and word.key.isalpha() else None


class PlaceDefinition(PatternDefinition[Key]):
    word_tables: tuple[str, ...] = ("city_aliases", "states")

    # Line breaks become commas first, since tidying would make them spaces.
    def standardize(self, value: str | None) -> str | None:
        return super().standardize(self._on_one_line(value))

    def match_key(self, value: str | None, sensitivity: int = DEFAULT_SENSITIVITY) -> tuple[str, ...] | None:
        return super().match_key(self._on_one_line(value), sensitivity)

    def terms(self, value: str) -> list[Term]:
        """The name of a city, a state or a country is one term."""
        placed, terms = self._placed_words(value), []
        state = self._places.states.entries.get(phrase_key([word for word, kind, _ in placed if kind == STATE]), "")
        for (place, token), run in groupby(placed, lambda one: (_place_class(*one), one[2])):
            if place:
                words, kinds, _ = zip(*run, strict=True)
                terms.append(self._place_term(list(words), place if place in kinds else UNKNOWN, token, state))
            else:
                terms += [self._term(*one) for one in run]
        return terms

    def _place_term(self, words: list[Word], kind: str, token: str, state: str) -> Term:
        places, text = self._places, as_typed(words)
        if kind == COUNTRY:
            return Term(text, kind, "country", True, places.standard_country(words), token)
        if kind == STATE:
            meaning, known = "state", places.states.ending_at(words, len(words)) is not None
            standard = places.standard_state(words)
        else:
            # Its own state's cities are tried first, since all of them take long to load.
            meaning, known = "city", places.knows_city(words, state) or places.knows_city(words, "")
            standard = places.standard_city(text)
        return Term(text, kind, meaning if known else f"unknown {meaning}", known, standard * known, token)

    @staticmethod
    def _on_one_line(value: str | None) -> str | None:
        return on_one_line(value) or value if value and len(value) <= LONGEST_VALUE else value

    @cached_property
    def _places(self) -> Places:
        return Places(self._layers)

    def _split(self, value: str) -> list[str]:
        return on_one_line(value).replace(",", " , ").split()

    def _classify(self, text: str) -> Word:
        return classify_place_word(text, self._places)

    def _analyze(self, value: str) -> Analysis:
        words, plan = self._read(value)
        return self._analysis(words, plan, with_doubts=plan.reason in (None, "incomplete"))

    def _analysis(self, words: list[Word], plan: Plan, with_doubts: bool) -> Analysis:
        """A parse that the rules are content with may still name a place that the tables lack."""
        texts = [word.text for word in words]
        unhandled = tuple([texts[at] for at in plan.unhandled])
        confidence, reason = plan.confidence, plan.reason
        if with_doubts and not plan.override:
            city, state, postal_code = (
                [words[at] for at in plan.positions.get(token, ()) if plan.pattern[at] != COUNTRY]
                for token in ("city", "state", "postal_code")
            )
            if (city or state or postal_code) and (doubt := self._places.doubt(city, state, postal_code)):
                confidence, reason = min(confidence, _DOUBTFUL), doubt
        return Analysis(self._tokens(texts, plan), plan.pattern, confidence, unhandled, reason, plan.override)

    def _last_line(self, city: str, state: str, postal_code: str) -> str:
        """Reads back as these three. A postal code gets back its zeros, or it might pass for a unit."""
        region = " ".join(filter(None, (state, postal_code and self._places.postal_codes.standard(postal_code))))
        return ", ".join(filter(None, (city, region)))
