"""Reads yes and no as people write them, in SQL."""

from dfarchitect.engine.sql import literal

_YES = r"y|yes|t|true|on|x|✓|✔|☑|checked|j|ja|oui|si|sí|sì|sim|wahr|vrai|-?0*[1-9]\d*(?:[.,]0+)?"
_NO = r"n|no|f|false|off|☐|unchecked|nein|nee|nej|non|não|nao|falsch|faux|0+(?:[.,]0+)?"
_REFUSAL = (
    r"(?i)\b(?:no|not|don['’]?t|never|stop|dn[cmes]|opt(?:ed)?[ _-]?out|nicht|keine?|pas)\b"
    r"|\b(?:not?_|do_?not|unsub|suppress|remove|refus|declin|withdr|block|deceased)"
)

# A refusal in words is a yes in a column of opt-outs and a no in a column of consents. Either way it is kept.
_PRECEDENCE = {"any": ("refusal", "yes", "other", "no"), "all": ("no", "refusal", "other", "yes")}


def is_yes(text: str) -> str:
    return f"coalesce({_spells(text, _YES)}, false)"


def precedence(text: str, rule: str) -> str:
    """A number that is highest for the value which the rule `any` or `all` keeps."""
    level = {kind: -position for position, kind in enumerate(_PRECEDENCE[rule])}
    return f"""CASE WHEN {_spells(text, _NO)} THEN {level["no"]}
                    WHEN {_spells(text, _YES)} THEN {level["yes"]}
                    WHEN regexp_matches({text}, {literal(_REFUSAL)}) THEN {level["refusal"]}
                    ELSE {level["other"]} END"""


def _spells(text: str, words: str) -> str:
    pattern = rf"(?i)[\s\xa0]*(?:{words})[.!]?[\s\xa0]*"
    return f"regexp_full_match({text}, {literal(pattern)})"
