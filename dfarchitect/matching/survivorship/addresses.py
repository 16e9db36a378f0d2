"""Finds the columns that make up each address, so that filling gaps never mixes two addresses."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from unicodedata import combining, normalize

_PARTS = {
    "street": "street str strasse rue calle rua via straat gata gatan vej ulica road thoroughfare",
    "address": "address addr adr adresse anschrift direccion domicilio indirizzo endereco morada adres",
    "detail": "house building unit apt apartment suite flat floor pobox box hausnummer hausnr huisnummer",
    "city": "city town suburb locality village place municipality ort wohnort stadt ville commune ciudad "
    "localidad poblacion citta comune cidade plaats woonplaats stad postort miasto",
    "region": "state province prov county region district territory bundesland kanton provincia estado",
    "postal_code": "zip zipcode postcode postal postalcode plz postleitzahl cp cap cep postnummer eircode pincode",
    "country": "country land pays pais paese",
    "position": "latitude longitude lat lon lng",
}
_PART_OF_WORD = {word: part for part, words in _PARTS.items() for word in words.split()}
_FILLERS = {"line", "code", "name", "number", "no", "nr", "num", "type", "po", "post", "of", "or", "codigo", "full"}
_ELSEWHERE = {"email", "e", "ip", "mac", "web", "url", "birth", "born", "phone", "price", "sales"}
_STREETS = ("street", "address")
_PART_OF_KIND = {"address": "street", "city": "city", "state": "region"} | {
    kind: kind for kind in ("postal_code", "country")
}
_NO_TOWN = {"phone", "email", "date"}

Kinds = Callable[[Sequence[str]], Mapping[str, str]]
"""Says what the values of each of these columns mostly are, in the words of `kb.identify`."""


def address_groups(columns: Sequence[str], kinds: Kinds) -> list[tuple[str, ...]]:
    """Each address as its columns, the street first. Values are consulted where headers do not suffice."""
    headers = {name: found for name in columns if (found := _read_header(name))}
    parts = {name: part for name, (part, _) in headers.items()}
    if not ({*_STREETS} & {*parts.values()} and "city" in parts.values()):
        unnamed = [name for name in columns if name not in parts and not _is_elsewhere(_words(name))]
        parts |= _by_values(columns, parts, kinds(unnamed))
    by_label: dict[str, list[str]] = defaultdict(list)
    for name in filter(parts.__contains__, columns):
        by_label[headers[name][1] if name in headers else ""].append(name)
    groups = _joined_to_streets(list(by_label.values()), parts)
    return [street_first(group, parts) for group in groups if len(group) > 1]


def street_first(columns: Sequence[str], parts: Mapping[str, str] | None = None) -> tuple[str, ...]:
    """The columns, led by the street if there is one: a town alone is no address."""
    parts = parts or {name: found[0] for name in columns if (found := _read_header(name))}
    streets = [name for name in columns if parts.get(name) in _STREETS]
    lead = min(streets, key=lambda name: bool({"number", "no", "nr"} & {*_words(name)}), default=columns[0])
    return (lead, *(name for name in columns if name != lead))


def _words(header: str) -> list[str]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", header).casefold()
    plain = "".join(letter for letter in normalize("NFKD", spaced) if not combining(letter))
    plain = re.sub(r"\b(post|pin)[\W_]*code", "postcode", plain.replace("_", " ").replace("addressee", ""))
    return re.findall(r"[^\W\d]+", re.sub(r"(address|street|addr)", r" \1 ", plain))


def _is_elsewhere(words: Sequence[str]) -> bool:
    """Whether a header such as `Email address` or `Country of birth` only sounds like part of an address."""
    return bool(_ELSEWHERE & {*words}) or {"business", "unit"} <= {*words}


def _read_header(header: str) -> tuple[str, str] | None:
    """The part of an address that a header names, and its label, such as `billing`."""
    words = _words(header)
    found = [_PART_OF_WORD[word] for word in words if word in _PART_OF_WORD]
    if not found or _is_elsewhere(words):
        return None
    label = " ".join(word for word in words if word not in _PART_OF_WORD and word not in _FILLERS)
    return next((part for part in found if part != "address"), "address"), label


def _by_values(columns: Sequence[str], named: Mapping[str, str], kinds: Mapping[str, str]) -> dict[str, str]:
    found = {name: _PART_OF_KIND[kind] for name, kind in kinds.items() if kind in _PART_OF_KIND}
    parts = {**named, **found}
    streets = [n for n, name in enumerate(columns) if parts.get(name) in _STREETS]
    if not streets:
        return {}  # Five digits alone may be any code.
    if "city" not in parts.values():
        # A town looks like any other name, but it stands after the street and among the other parts.
        last = max(streets[0] + 1, *(n for n, name in enumerate(columns) if name in parts))
        between = columns[streets[0] : last + 1]
        found |= {n: "city" for n in between if n in kinds and n not in parts and kinds[n] not in _NO_TOWN}
    return found


def _joined_to_streets(groups: list[list[str]], parts: Mapping[str, str]) -> list[list[str]]:
    """`Home town` belongs to a lone `Street`, unless that has a town. `Order state` does not."""
    with_street = [group for group in groups if any(parts[name] in _STREETS for name in group)]
    apart = []
    for group in (group for group in groups if group not in with_street):
        brought = {parts[name] for name in group}
        home = next((g for g in with_street if not any(parts[name] in brought for name in g)), None)
        if home and brought & {"city", "postal_code"}:
            home += group
        else:
            apart.append(group)
    return with_street + apart
