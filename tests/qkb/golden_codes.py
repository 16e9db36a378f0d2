"""Pins match codes to the declared knowledge version. To pin them anew:

uv run python -m tests.qkb.golden_codes
"""

import argparse
import csv
from pathlib import Path

import qkb
from qkb.version import KNOWLEDGE_VERSION

FILE = Path(__file__).with_suffix(".csv")
SENSITIVITIES = (95, 85, 70, 50)
_DIGITS = 9
_PLACES = [
    "St. Louis, Missouri 63101-1234",
    "Ft Worth TX",
    "Newcastle upon Tyne NE1 4ZZ",
    "Trois-Rivières (Québec) G9A 5Z9",
    "10115 Berlin",
]
# Invented. A definition that is not listed is pinned on ANY.
VALUES = {
    "name": [
        "Dr. William F. Zorvath III",
        "VASK, BILL",
        "Mrs Kate O'Neil-Smyth",
        "Ana María de la Peña López",
        "Oren and Ada Jonson",
        "J. R. McQuillon Jr, PhD",
        "Иван Петров",
    ],
    "given_name": ["Bill", "Katharine", "Mary Ann", "Zoë"],
    "family_name": ["Smyth", "van der Vask", "MacQuillon", "O'Neil-Peña"],
    "organization": [
        "The Quillon Intl. Tool Co., Inc.",
        "Vask & Sons Ltd",
        "Q.T.S. Services Group #12",
        "Zorvath Müller GmbH",
    ],
    "address": [
        "18 North Kiln Road Apt. 2, Dayton, Ohio 45402-1234",
        "P.O. Box 77",
        "RR 2 Box 9",
        "900 W 12th St Ste 4B",
        "Flat 3, Quillon House, 14 Kiln Lane, Leeds LS1 4ZZ",
        "304-1255 rue des Potiers O, Montréal QC H2X 1Z9",
        "Töpferstraße 12, 10115 Berlin",
    ],
    "city_state_postal": _PLACES,
    "city": ["St. Louis", "NYC", "Pittsburg", "Stoke-on-Trent", "Trois-Rivières"],
    "state": ["Calif.", "new york", "Québec", "N. Yorks"],
    "postal_code": ["45402-1234", "2134", "ls14zz", "h2x 1z9"],
    "country": ["U.S.A.", "Deutschland", "Great Britain", "CAN"],
    "phone": ["(805) 555-0142 x7", "555-0142", "+44 20 7946 0958", "020 7946 0958"],
    "email": ["Oren.Vask+news@Example.com", "Ada <ada_q7@example.org>"],
    "date": ["03/04/2021", "4 March 1987", "2021-12-31", "31.12.99"],
    "business_title": ["Sr. V.P., Sales & Mktg", "Chief Executive Officer"],
    "iban": ["GB82 WEST 1234 5698 7654 32"],
}
ANY = ["The Blue Kilns of Fernby 12", "GB 123 4567 82", "12-3456789", "01234567"]


def current_codes():
    """By locale, definition and value, the start of the code at each sensitivity."""
    return {
        (locale, name, value): [(kb[name].match_code(value, s) or "")[:_DIGITS] for s in SENSITIVITIES]
        for locale in qkb.locales()
        for kb in [qkb.load(locale)]
        for name in sorted(kb.definitions)
        for value in VALUES.get(name, ANY)
    }


def pinned():
    """The version and the codes in the file."""
    with FILE.open(newline="", encoding="utf-8") as file:
        (_, version), _, *rows = csv.reader(file)
    return int(version), {tuple(row[:3]): row[3:] for row in rows}


def changed(before, now):
    return [case for case in before if before[case] != now.get(case, before[case])]


def main():
    parser = argparse.ArgumentParser(description="Pin the current match codes.")
    parser.add_argument("--unreleased", action="store_true", help="no release has this knowledge version yet")
    unreleased, now = parser.parse_args().unreleased, current_codes()
    if FILE.exists() and not unreleased:
        version, before = pinned()
        if version >= KNOWLEDGE_VERSION and (cases := changed(before, now)):
            parser.exit(1, f"Codes changed, as of {cases[0]}. Raise KNOWLEDGE_VERSION in qkb/version.py.\n")
    with FILE.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerows([["version", KNOWLEDGE_VERSION], ["locale", "definition", "value", *SENSITIVITIES]])
        writer.writerows([*case, *codes] for case, codes in now.items())


if __name__ == "__main__":
    main()
