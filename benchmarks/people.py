"""Writes invented US people with duplicates, as records.csv and truth.csv.

Names follow the 1990 US census. People live in households that share a surname, an address and often a
phone; about 1% of later members are twins. About 30% of the rows are corrupted copies.
"""

import argparse
import datetime as dt
import random
import string
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, count
from pathlib import Path
from typing import TypeVar

import names
import nicknames
import platformdirs

from benchmarks.csv_files import write_rows

T = TypeVar("T")
Person = dict[str, str]

COLUMNS = ["first_name", "last_name", "dob", "street", "city", "state", "zip", "phone", "email"]
KEPT = platformdirs.user_cache_path("dfarchitect-benchmarks")
_BLANK_RATES = {"dob": 0.1, "phone": 0.25, "email": 0.4, "street": 0.03, "zip": 0.03}
_STATES = "CA TX FL NY PA IL OH GA NC MI NJ VA WA AZ MA TN IN MO MD WI"
_STREET_TYPES = {
    "Street": "St",
    "Avenue": "Ave",
    "Road": "Rd",
    "Drive": "Dr",
    "Lane": "Ln",
    "Court": "Ct",
    "Boulevard": "Blvd",
}


class Population:
    def __init__(self, seed: int = 1) -> None:
        self.random = r = random.Random(seed)
        self._nicknames = {name: sorted(found) for name, found in nicknames.NickNamer().nickname_lookup.items()}
        surnames, weights = _census("last")
        self._surname = self._sampler(surnames, weights)
        self._given = [self._sampler(*_census(key)) for key in ("first:male", "first:female")]
        self._road = self._sampler(surnames[:5000], [1 / (n + 10) for n in range(5000)])
        endings, common, states = ["ville", "ton", " City", "burg", ""], surnames[:9000], _STATES.split()
        towns = [(r.choice(common) + r.choice(endings), r.choice(states)) for _ in range(3000)]
        places = [(*r.choice(towns), f"{code:05d}") for code in r.sample(range(1000, 99999), 10000)]
        self._place = self._sampler(places, [1 / (n + 300) for n in range(10000)])

    def household(self, entities: Iterator[int]) -> Iterator[tuple[int, list[str]]]:
        """Each row of one household's members, with the number of its person."""
        r = self.random
        home, born = self._address() | {"last_name": self._surname(), "phone": self._phone()}, ""
        for _ in range(r.choices([1, 2, 3, 4], [55, 27, 11, 7])[0]):
            if not (born and r.random() < 0.01):
                born = (dt.date(1935, 1, 1) + dt.timedelta(r.randrange(26000))).isoformat()
            person = home | {"first_name": r.choice(self._given)(), "dob": born}
            if r.random() < 0.5:
                person["phone"] = self._phone()
            person["email"], entity = self._email(person), next(entities)
            copies = r.choices([0, 1, 2, 3, 5], [72, 18, 6, 3, 1])[0]
            for row in [person, *(self._corrupt(person) for _ in range(copies))]:
                blank = {column for column, rate in _BLANK_RATES.items() if r.random() < rate}
                yield entity, ["" if column in blank else row[column] for column in COLUMNS]

    def _corrupt(self, original: Person) -> Person:
        r, p = self.random, dict(original)
        if r.random() < 0.15:
            p["first_name"] = r.choice(self._nicknames.get(p["first_name"].lower(), [p["first_name"]])).title()
        elif r.random() < 0.03:
            p["first_name"] = p["first_name"][0]
        if r.random() < 0.03:
            p["last_name"] = self._surname()
        if r.random() < 0.02:
            p["first_name"], p["last_name"] = p["last_name"], p["first_name"]
        if r.random() < 0.15:
            p |= self._address()
        if r.random() < 0.4:
            start, kind = p["street"].rsplit(" ", 1)
            p["street"] = f"{start} {_STREET_TYPES[kind]}"
        if r.random() < 0.2:
            p["phone"] = self._phone()
        if r.random() < 0.3:
            p["phone"] = "({}) {}-{}".format(*p["phone"].split("-"))
        if r.random() < 0.2:
            p["email"] = self._email(p)
        if r.random() < 0.08:
            y, m, d = p["dob"].split("-")
            p["dob"] = r.choice([f"{y}-{d}-{m}", f"{int(y) + r.choice([-10, -1, 1])}-{m}-{d}", f"{y}-01-01"])
        for column in ("first_name", "last_name", "street", "city", "email"):
            if r.random() < 0.08:
                p[column] = self._typo(p[column], string.ascii_lowercase)
        if r.random() < 0.03:
            p["zip"] = self._typo(p["zip"], string.digits)
        return p

    def _typo(self, text: str, alphabet: str) -> str:
        if len(text) < 3:
            return text
        r = self.random
        at = r.randrange(len(text) - 1)
        before, this, after = text[:at], text[at], text[at + 1 :]
        changes = [after, r.choice(alphabet) + after, after[0] + this + after[1:], r.choice(alphabet) + this + after]
        return before + r.choice(changes)

    def _address(self) -> Person:
        r, (city, state, code) = self.random, self._place()
        street = f"{int(10 ** r.uniform(0.5, 4))} {self._road()} {r.choice(list(_STREET_TYPES))}"
        return {"street": street, "city": city, "state": state, "zip": code}

    def _phone(self) -> str:
        r = self.random
        return f"{r.randint(201, 989)}-{r.randint(200, 999)}-{r.randint(0, 9999):04d}"

    def _email(self, person: Person) -> str:
        r, given, family = self.random, person["first_name"].lower(), person["last_name"].lower()
        user = r.choice([f"{given}.{family}", given[0] + family, given + family[0]])
        return f"{user}{r.randrange(1000)}@example.{r.choice(['com', 'org', 'net'])}"

    def _sampler(self, values: Sequence[T], weights: Sequence[float]) -> Callable[[], T]:
        cumulative = list(accumulate(weights))
        return lambda: self.random.choices(values, cum_weights=cumulative)[0]


def _census(key: str) -> tuple[list[str], list[float]]:
    table = [line.split() for line in Path(names.FILES[key]).read_text(encoding="ascii").splitlines()]
    return [row[0].title() for row in table], [max(float(row[1]), 0.0002) for row in table]


def write_people(folder: Path, rows: int) -> None:
    population, entities = Population(), count(1)
    found: list[tuple[int, list[str]]] = []
    while len(found) < rows:
        found += population.household(entities)
    del found[rows:]
    population.random.shuffle(found)
    ids = population.random.sample(range(1, rows + 1), rows)
    folder.mkdir(parents=True, exist_ok=True)
    write_rows(folder / "records.csv", [["id", *COLUMNS], *([n, *v] for n, (_, v) in zip(ids, found, strict=True))])
    write_rows(folder / "truth.csv", [("id", "entity"), *((n, e) for n, (e, _) in zip(ids, found, strict=True))])


def people(rows: int) -> Path:
    """A folder with that many rows, kept between benchmarks."""
    folder = KEPT / f"people-{rows}"
    if not (folder / "truth.csv").exists():
        write_people(folder, rows)
    return folder


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("rows", type=int, nargs="?", default=1_000_000)
    arguments = parser.parse_args()
    write_people(arguments.folder, arguments.rows)
