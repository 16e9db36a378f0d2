"""Verifies addresses, each by the rules of its country."""

import re
from collections import defaultdict
from pathlib import Path
from typing import Any

import qkb
from dfarchitect.postal.directory.entries import state_named
from dfarchitect.postal.directory.lookup import Directory
from dfarchitect.postal.directory.opening import open_directory
from dfarchitect.postal.verifying.reading import Values
from dfarchitect.postal.verifying.results import Level, Reading, Verdict, Verified
from dfarchitect.postal.verifying.verifier import ABROAD, FOREIGN_CODE, FOREIGN_STATE, LOCALES, verifier_for
from qkb.countries import country_of, locale_for

_LAST_CODE = re.compile(r"\b([A-Z]\d[A-Z][ -]?\d[A-Z]\d|[A-Z]{1,2}\d[A-Z\d]? ?\d[A-Z]{2})\b\D*$", re.IGNORECASE)


def verify_all(
    addresses: Values,
    second_lines: Values | None = None,
    cities: Values | None = None,
    states: Values | None = None,
    postal_codes: Values | None = None,
    countries: Values | None = None,
    *,
    directory: Path | None = None,
    locale: str = "en_US",
    knowledge: Path | None = None,
) -> list[Verified]:
    """A result for each address. `locale` is for those that neither name a country nor show theirs."""
    opened = open_directory(directory) if directory else None
    blank = [None] * len(addresses)
    if second_lines:
        addresses = [
            f"{one}, {two}" if one and two and not two.isspace() else one or two
            for one, two in zip(addresses, second_lines, strict=True)
        ]
    columns = (addresses, *(_tidy(column) if column else blank for column in (cities, states, postal_codes)))
    named = {text: locale_for(text) for text in set(countries or ())}
    stated = [named[text] for text in countries] if countries else blank
    results: list[Any] = blank.copy()

    def verify(locales: dict[int, str]) -> dict[int, Verified]:
        rows_of = defaultdict(list)
        for row, one in locales.items():
            rows_of[one].append(row)
        found: dict[int, Verified] = {}
        for one, rows in rows_of.items():
            verifier = verifier_for(qkb.load(one, knowledge), opened)
            found.update(
                zip(rows, verifier.verify(*([column[row] for row in rows] for column in columns)), strict=True)
            )
        return found

    if any(named.values()):
        for row, result in verify({row: one or locale for row, one in enumerate(stated)}).items():
            results[row] = result
    else:
        results = verifier_for(qkb.load(locale, knowledge), opened).verify(*columns)
    lost = [row for row, result in enumerate(results) if result[0][0] and not stated[row] and _may_be_abroad(result)]
    shown = {row: _locale_shown(results[row].reading, addresses[row], opened) for row in lost}
    for row, result in verify({row: one for row, one in shown.items() if one and one != locale}).items():
        if _fares_better(result.verdict, results[row].verdict):
            results[row] = result
    return results


def _tidy(values: Values) -> Values:
    tidy = {value: " ".join(value.split()) or None if value else None for value in set(values)}
    return list(map(tidy.__getitem__, values))


def _may_be_abroad(unmatched: Verified) -> bool:
    """A city's name alone does not tell its country."""
    level, reading = unmatched.verdict.level, unmatched.reading
    is_open = level in (Level.SEVERAL, Level.NOT_COVERED) and not (reading.state or reading.postal_code)
    return is_open or level == Level.NO_CITY


def _fares_better(abroad: Verdict, at_home: Verdict) -> bool:
    if at_home.level != Level.NO_CITY:
        return abroad.level == Level.MATCHED
    return abroad.level != Level.NO_CITY or at_home in (ABROAD, FOREIGN_CODE, FOREIGN_STATE)


def _locale_shown(reading: Reading, line: str | None, directory: Directory | None) -> str | None:
    """From a country in the line, the shape of the postal code, a state or province, or the directory."""
    if reading.country:
        return locale_for(reading.country)
    in_line = _LAST_CODE.search((line or "")[-40:])
    for code in (reading.postal_code, in_line and in_line[1]):
        if code and (country := country_of(None, code)):
            return locale_for(country)
    last_words = [] if reading.state or (reading.city and not reading.place_in_line) else (line or "").split()[-3:]
    for state in (reading.state, *(" ".join(last_words[at:]) for at in range(len(last_words)))):
        if state and (country := state_named(state)[0]):
            return LOCALES[country]
    countries = list(directory.countries) if directory else []
    if directory and len(countries) > 1:
        countries = [one for one in countries if reading.city and directory.places_of_city(reading.city, "", one)]
    return LOCALES[countries[0]] if len(countries) == 1 else None
