"""What the definitions that hold a city have in common."""

from functools import cached_property

from qkb.definition import LONGEST_VALUE, Analysis, Key
from qkb.pattern_definition import PatternDefinition
from qkb.patterns import Plan
from qkb.places import COUNTRY, Places, classify_place_word, on_one_line
from qkb.sensitivity import DEFAULT_SENSITIVITY
from qkb.words import Word

_DOUBTFUL = 0.7


class PlaceDefinition(PatternDefinition[Key]):
    # Line breaks become commas first, since tidying would make them spaces.
    def standardize(self, value: str | None) -> str | None:
        return super().standardize(self._on_one_line(value))

    def match_key(self, value: str | None, sensitivity: int = DEFAULT_SENSITIVITY) -> tuple[str, ...] | None:
        return super().match_key(self._on_one_line(value), sensitivity)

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
