"""Writes out the short forms in continental and Latin American streets, so that both spellings read alike."""

import re

_TYPES = {
    "c.": "Calle",
    "c.so": "Corso",
    "ch.": "Chemin",
    "imp.": "Impasse",
    "l.go": "Largo",
    "p.za": "Piazza",
    "p.zza": "Piazza",
    "p.le": "Piazzale",
    "pº": "Paseo",
    "pza.": "Plaza",
    "r.": "Rua",
    "tv.": "Travessa",
    "v.": "Via",
    "v.le": "Viale",
}
_ENDINGS = {"pl.": "platz", "ln": "laan", "ln.": "laan"}
_TYPE = re.compile(rf"^(\d+\w?,? )?({'|'.join(map(re.escape, _TYPES))})(?= \w\w)", re.IGNORECASE)
_ENDING = re.compile(r"(?<=\w{3})(?:pl\.|(?<!o)ln\.?)(?= \d|$)", re.IGNORECASE)
_NUMBER_SIGN = re.compile(r"(?<=[^\d\s])(,? )(?:n\.?[º°o]\.?|n\.|nr\.?|núm\.?|д\.|дом) ?(?=\d)", re.IGNORECASE)
_FLAT = re.compile(r"(?<=\d) (?:m\.|lok\.) ?(?=\d)", re.IGNORECASE)


def in_full(street: str | None) -> str | None:
    if not street:
        return street
    street = _TYPE.sub(lambda found: (found[1] or "") + _TYPES.get(found[2].lower(), found[2]), street)
    street = _ENDING.sub(lambda found: _ENDINGS[found[0].lower()], street)
    return _FLAT.sub("/", _NUMBER_SIGN.sub(r"\1", street))
