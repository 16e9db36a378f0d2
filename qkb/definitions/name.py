"""A person's name."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache

from qkb.analysis import Tokens
from qkb.casing import is_mixed_case, proper_case
from qkb.definition import LONGEST_VALUE, TokenColumns
from qkb.folding import key_of
from qkb.names.counts import PersonalNames
from qkb.names.joint import split_people, write_family_first
from qkb.names.key import CONJUNCTION, INITIAL, NameKey, NameKeys
from qkb.names.order import FAMILY, GIVEN, NameOrder
from qkb.names.remarks import REMARKS, SIGN, NameRemarks, name_positions, plan_with_remarks
from qkb.pattern_definition import PatternDefinition
from qkb.patterns import Plan
from qkb.terms import Term
from qkb.words import COMMA, PUNCTUATION, UNKNOWN, Word, WordTable, join_words

NICKNAME, NUMBER, PARTICLE = "N", "9", "Y"

_CLOSERS = {"(": ")", '"': '"', "“": "”", "'": "'", "‘": "’", "[": "]"}
# This search runs on every value, and is quickest if it starts with one set of characters.
_NEEDS_CARE = re.compile(r'[("“&.:](?:(?<=[("“&])|\w\w|(?<=[Hh]\.) D)')
_WORD_OR_PHRASE = re.compile(
    r'\([^()]*\)|"[^"]*"|“[^“”]*”|(?:mrs?|ms|mme|dr|prof|rev)\.(?=\w\w)|att\w+\.? at law\b\.?'
    r"|(?:attn|attention|fao|c/o)\.?:(?=\w)"
    # Ph. D. is one word, and J.Vask two, but M.Phil one.
    r"|ph\. d\b\.?|(?:[^\W\d_]\.)+(?!(?:phil|eng|div|min|comm?|arch|tech|sci|pharm)\b)(?=[^\W\d_]{3})"
    r"|[^\s,(&]+|[,(&]",
    re.IGNORECASE,
)
_TWO_CONSONANTS = re.compile("[B-DF-HJ-NP-TV-XZ]{2}|[b-df-hj-np-tv-xz]{2}")
_INITIALS = re.compile(r"(?:[^\W\d_]\.-?)+[^\W\d_]?\.?")


def _is_quoted(text: str) -> bool:
    return len(text) > 2 and _CLOSERS.get(text[0]) == text[-1]


def _unquoted(text: str) -> str:
    return text[1:-1].strip() if _is_quoted(text) else text


class Name(PatternDefinition[NameKey]):
    title = "Name"
    tokens: tuple[str, ...] = ("prefix", "given", "middle", "family", "suffix", "nickname")
    catch_all = "family"
    word_tables = ("name",)

    def formal(self, value: str | None) -> str | None:
        """The standard form with the formal given name: William Vask for BILL VASK."""
        standard = self.standardize(value)
        if not standard or len(standard) > LONGEST_VALUE or self._is_placeholder(standard):
            return standard
        words, plan = self._read(standard)
        texts = [word.text for word in words]
        given = plan.positions.get("given", ())
        for at in given:
            word = words[at]
            # Each half of a joint name has a given name of its own.
            if at == given[0] or words[at - 1].kind == CONJUNCTION:
                listed = word.standard if word.kind == GIVEN else None
                texts[at] = listed or (word.text.isalpha() and self.names.formal_name(word.key)) or word.text
        return join_words(texts)

    def people(self, value: str | None) -> list[str]:
        """The one name, or the two of a joint name, in the input's own words. Empty for no value."""
        tidy = " ".join(value.split()) if value else ""
        if len(tidy) > LONGEST_VALUE or not tidy or self._is_placeholder(tidy):
            return [tidy] if tidy else []
        return split_people(tidy, lambda text: self._read(text)[0], self.parse) or [tidy]

    def without_remarks(self, value: str) -> str:
        """Oren Vask for Attn: Oren Vask, and for Oren Vask c/o Ada Quillon."""
        words = list(map(self._word, self._split(value)))
        positions = name_positions(self._pattern(words))
        return value if len(positions) == len(words) else join_words(words[at].text for at in positions)

    def title_gender(self, value: str) -> str | None:
        """`female` or `male`, if the name's titles say one of them."""
        if len(value) > LONGEST_VALUE or not any(self._word(text).standard for text in self._split(value)):
            return None
        genders = self._keys.genders_of_titles(self._words_by_token(value))
        return genders[0] if len(genders) == 1 else None

    def assemble(self, tokens: Mapping[str, str | None]) -> str:
        """Family name first, since the comma shows where it ends."""
        return write_family_first(self._present(tokens))

    def _present(self, tokens: Mapping[str, str | None]) -> dict[str, str]:
        texts = {token: " ".join((tokens.get(token) or "").split()) for token in self.tokens}
        return {token: text for token, text in texts.items() if text and not self._is_placeholder(text)}

    @cached_property
    def _order(self) -> NameOrder:
        return NameOrder(self.names)

    @cached_property
    def _remarks(self) -> NameRemarks:
        return NameRemarks(self._layers)

    @cached_property
    def _keys(self) -> NameKeys:
        return NameKeys(self._layers, self._table, self.names, self._order)

    @cached_property
    def _table(self) -> WordTable:
        return WordTable(self._layers, "name")

    @cached_property
    def names(self) -> PersonalNames:
        return PersonalNames(self._layers)

    def _split(self, value: str) -> list[str]:
        if _NEEDS_CARE.search(value) or " at " in value.lower():
            return _WORD_OR_PHRASE.findall(" ".join(value.split()))
        return value.replace(",", " , ").split()

    def _classify(self, text: str) -> Word:
        return Word(text, "", SIGN) if self._remarks.may_be_in_one(text) else self._classify_alone(text)

    def _classify_alone(self, text: str) -> Word:
        key = key_of(text)
        if not key:
            return Word(text, key, text if text in (COMMA, CONJUNCTION) else PUNCTUATION)
        entry = self._table.find(key)
        if not entry and len(key) > 1 and text.isalpha() and text.isascii():
            return Word(text, key, GIVEN if self.names.is_given_name(key) else UNKNOWN)
        if _is_quoted(text) and not (entry and entry.kind in "GS"):
            return Word(text, key, NICKNAME)
        if _INITIALS.fullmatch(text) and len(key) > 1 and not (entry and entry.kind in "SsM"):
            return Word(text, key, INITIAL)
        if entry:
            return Word(text, key, entry.kind, entry.standard)
        if key.isdigit():
            return Word(text, key, NUMBER)
        if len(key) == 1:
            return Word(text, key, INITIAL if text.upper() != text.lower() else UNKNOWN)
        if "-" in text:
            return Word(text, key, self._hyphenated_kind(text))
        return Word(text, key, GIVEN if self.names.is_given_name(key) else UNKNOWN)

    def _term(self, word: Word, kind: str, token: str) -> Term:
        term = super()._term(word, kind, token)
        if kind != UNKNOWN:
            return term
        meaning = "family name" if term.known else self.names.listed_as(word.text)
        return term._replace(meaning=meaning, known=True) if meaning else term

    def _hyphenated_kind(self, text: str) -> str:
        keys = [key_of(piece) for piece in text.split("-")]
        first, last = self._table.entries.get(keys[0]), self._table.entries.get(keys[-1])
        if last and last.kind == PARTICLE:
            # In Vask-de Quillon, the family name goes on after the hyphen.
            return "y"
        if first and first.kind in "Ss" and (len(keys[-1]) == 1 or (first.kind == "S" and len(keys[0]) > 2)):
            # PA-C, FNP-BC
            return "S"
        return GIVEN if all(map(self.names.is_given_name, keys)) else UNKNOWN

    def _pattern(self, words: list[Word]) -> str:
        """Also settles, in the list itself, the class of each word that may belong to a remark."""
        pattern = ""
        for word in words:
            pattern += word.kind
        if SIGN not in pattern:
            return self._refine(words, pattern)
        words[:] = self._remarks.mark([self._classify_alone(w.text) if w.kind == SIGN else w for w in words])
        kinds = [word.kind for word in words]
        positions = name_positions("".join(kinds))
        refined = self._refine([words[at] for at in positions], "".join(kinds[at] for at in positions))
        for at, kind in zip(positions, refined, strict=True):
            kinds[at] = kind
        return "".join(kinds)

    @cached_property
    def _refine(self) -> Callable[[list[Word], str], str]:
        return self._order.refine

    @cached_property
    def _plan(self) -> Callable[[str], Plan]:
        @lru_cache(maxsize=1 << 13)
        def plan(pattern: str) -> Plan:
            # Users see, and so override, the pattern without its L.
            shown = self._rules.plan(pattern.replace(FAMILY, UNKNOWN))
            if not shown.override and any(kind in REMARKS for kind in pattern):
                return plan_with_remarks(pattern, plan, self._rules)
            return shown if shown.override else replace(self._rules.plan(pattern), pattern=shown.pattern)

        return plan

    def _tokens(self, texts: list[str], plan: Plan) -> Tokens:
        tokens = super()._tokens(texts, plan)
        if nickname := tokens.get("nickname"):
            tokens["nickname"] = _unquoted(nickname)
        return tokens

    def _parse_columns(self, values: Sequence[str]) -> TokenColumns:
        columns = super()._parse_columns(values)
        if any(nicknames := columns.get("nickname", ())):
            columns["nickname"] = [nickname and _unquoted(nickname) for nickname in nicknames]
        return columns

    def _standardize(self, value: str) -> str:
        found = self._words_by_token(value)
        mixed_case = is_mixed_case(value)
        names = found["given"] + found["nickname"] + found["middle"] + found["family"]
        texts = [self._standard_affix(word, mixed_case) for word in found["prefix"] if word.kind != COMMA]
        texts += [
            word.text
            if word.text in ("JR", "SR") and word in found["given"][:1]
            else self._standard_name(word, mixed_case)
            for word in names
        ]
        # Among suffixes, MS is a degree.
        texts += [
            word.key if word.standard == "Ms." else self._standard_affix(word, mixed_case)
            for word in found["suffix"]
            if word.kind != COMMA
        ]
        return join_words(texts)

    @staticmethod
    def _standard_affix(word: Word, mixed_case: bool) -> str:
        if word.standard or word.kind not in REMARKS or mixed_case:
            return word.standard or word.text
        return word.text.lower() if word.key in ("OF", "FOR", "THE", "AND", "AS") else proper_case(word.text)

    def _standard_name(self, word: Word, mixed_case: bool) -> str:
        if word.kind == CONJUNCTION:
            return word.text.lower()
        if word.kind == "G" or (word.kind == "S" and not self.names.is_family_name(word.key)):
            return word.standard
        if (word.kind in "Yy" or word.text == "y") and mixed_case and word.text.islower():
            return word.text
        # Initials run together (JD, TJ), unless the word is a known name (Ng) or particle (St).
        if _TWO_CONSONANTS.fullmatch(word.text) and word.kind != PARTICLE:
            return proper_case(word.text) if self.names.is_common_family_name(word.key) else word.text.upper()
        return " ".join(map(proper_case, word.text.split()))

    def _strictest_key(self, value: str) -> NameKey | None:
        return self._keys.of_whole_name(self._words_by_token(value))

    def _loosening_steps(self) -> Mapping[int, Callable[[NameKey], NameKey]]:
        return self._keys.loosening_steps()
