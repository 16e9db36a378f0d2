"""Scores Verify Address on real ranges and addresses: python -m benchmarks.verify_accuracy POSTAL_DATA_FOLDER"""

import argparse
import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from string import ascii_lowercase
from typing import NamedTuple

from benchmarks.csv_files import read_rows
from dfarchitect.postal.directory.opening import open_directory
from dfarchitect.postal.verifying.by_country import verify_all
from dfarchitect.postal.verifying.results import Level, Verified
from dfarchitect.postal.zip_codes import zip_code

SEED = 1
INVENTED = 5_000
_SYLLABLES = "ash bel bra brook car cor dale den el fair fen ford glen ham hol ing kel lan ley mar mer mont nor ock"
_SYLLABLES += " pem quil ridge ros sel ston thorn ton vale ver wick win wood yar"
_NOT_NAMES = re.compile(r"[NSEW]{1,2}|North|South|East|West")


class Address(NamedTuple):
    number: str
    street: str
    city: str
    state: str
    zip: str = ""


def verified(addresses: Sequence[Address], directory: Path) -> list[Verified]:
    _, _, cities, states, zips = zip(*addresses, strict=True)
    return verify_all(
        [f"{one.number} {one.street}" for one in addresses], None, cities, states, zips, directory=directory
    )


def show(title: str, outcomes: Iterable[object]) -> None:
    counts = Counter(outcomes)
    shares = (f"{name}: {count:,} ({count / counts.total():.2%})" for name, count in sorted(counts.items(), key=str))
    print(f"{title} ({counts.total():,}) — {', '.join(shares)}")


def plain_levels(addresses: Sequence[Address], ranges: Sequence[dict[str, str]]) -> list[int]:
    """By exact text and arithmetic alone, sharing no code with the product."""
    ends = defaultdict(list)
    for row in ranges:
        ends[row["street"].lower()].append(sorted((int(row["from_number"]), int(row["to_number"]))))
    names = {street.rpartition(" ")[0] or street for street in ends}
    levels = []
    for address in addresses:
        street, number = address.street.lower(), int(re.findall(r"\d+", address.number)[0])
        if street not in ends:
            levels.append(4 if (street.rpartition(" ")[0] or street) in names else 2)
        else:
            holds = (low <= number <= high and number % 2 in (low % 2, high % 2) for low, high in ends[street])
            levels.append(0 if any(holds) else 3)
    return levels


def with_typo(street: str, chance: random.Random) -> str:
    """One letter dropped, added, replaced or swapped, anywhere in the name but for its type and directions."""
    words = street.split()
    of_name = [at for at, word in enumerate(words[:-1] or words) if word.isalpha() and not _NOT_NAMES.fullmatch(word)]
    if not of_name:
        return street
    which = chance.choices(of_name, [len(words[at]) for at in of_name])[0]
    word = typed = words[which]
    while typed.lower() == word.lower() or not typed:
        at, letter = chance.randrange(len(word)), chance.choice(ascii_lowercase)
        edits = ("", word[at] + letter, letter)
        swapped = word[:at] + word[at : at + 2][::-1] + word[at + 2 :]
        typed = chance.choice([*(word[:at] + edit + word[at + 1 :] for edit in edits), swapped])
    return " ".join([*words[:which], typed, *words[which + 1 :]])


def try_mistakes(addresses: Sequence[Address], directory: Path) -> None:
    """Starts from the addresses that match as they are."""
    chance = random.Random(SEED)
    pairs = zip(addresses, verified(addresses, directory), strict=True)
    good = [(one, found.verdict.street.key) for one, found in pairs if found.verdict.street]

    def fates(title: str, changed: Sequence[Address]) -> None:
        outcomes = (
            "no match" if not found.verdict.street else "own street" if found.verdict.street.key == key else "another"
            for (old, key), new, found in zip(good, changed, verified(changed, directory), strict=True)
            if new != old
        )
        show(title, outcomes)

    fates("  One typo in the name", [one._replace(street=with_typo(one.street, chance)) for one, _ in good])
    fates("  Type left out", [one._replace(street=re.sub(" (St|Rd|Ave|Dr|Ln)$", "", one.street)) for one, _ in good])
    real = {one.street.lower() for one in addresses}
    invented = []
    for one, _ in chance.choices(good, k=INVENTED):
        name = "".join(chance.sample(_SYLLABLES.split(), chance.choice((1, 2, 2, 2, 3)))).title()
        invented.append(one._replace(street=f"{name} {chance.choice(('St', 'St', 'Ave', 'Rd'))}"))
    invented = [one for one in invented if one.street.lower() not in real]
    show("  Invented streets, by level", (int(found.verdict.level) for found in verified(invented, directory)))


def cambridge(folder: Path) -> list[Address]:
    directory, addresses = folder / "streets_cambridge_ma.csv", []
    for row in read_rows(folder / "addresses_cambridge_ma.csv"):
        number, *street = row["address"].split()
        addresses.append(Address(number, " ".join(street), row["city"], row["state"]))
    levels = [int(found.verdict.level) for found in verified(addresses, directory)]
    show("Cambridge, by level", levels)
    lines = verify_all([f"{' '.join(one)}".strip() for one in addresses], directory=directory)
    show("  On one line with no commas", (int(found.verdict.level) for found in lines))
    pairs = zip(plain_levels(addresses, read_rows(directory)), levels, strict=True)
    show("  Against plain arithmetic", ("same" if plain == ours else f"{plain} became {ours}" for plain, ours in pairs))
    try_mistakes(addresses, directory)
    return addresses


def county(path: Path) -> list[Address]:
    """An address from each range, with its ZIP code's city."""
    directory, chance, addresses = open_directory(path), random.Random(SEED), []
    for district in sorted({code for area in directory.contents().coverage for code in area.districts}):
        listed = zip_code(district)
        for street in (street for place in directory.places_of_code(district) for street in directory.streets(place)):
            for one in directory.ranges(street):
                low, high = sorted((one.from_number, one.to_number))
                if listed and not one.series:
                    number = chance.randrange(low, high + 1, 1 if one.parity == "both" else 2)
                    addresses.append(Address(str(number), street.name, listed.city, listed.state, district))
    show("TIGER county, by level", (int(found.verdict.level) for found in verified(addresses, path)))
    lines = verify_all([" ".join(one) for one in addresses], directory=path)
    show("  On one line with no commas", (int(found.verdict.level) for found in lines))
    for title, blank in (("  No ZIP code", {"zip": ""}), ("  No city or state", {"city": "", "state": ""})):
        show(
            title, (int(found.verdict.level) for found in verified([one._replace(**blank) for one in addresses], path))
        )
    try_mistakes(addresses, path)
    return addresses


def offices(path: Path) -> None:
    rows = read_rows(path)
    results = verify_all(*([row[name] for row in rows] for name in ("address", "suite", "city", "state", "zip")))
    show("Offices with no directory, by level", (int(found.verdict.level) for found in results))
    outcomes = (
        "not confirmed" if level != Level.NOT_COVERED else f"confirmed{' after a change' if changes else ''}"
        for level, _, _, changes, *_ in (found.verdict for found in results)
    )
    show("  City and ZIP code", outcomes)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="the folder with the Cambridge files, a TIGER file and the offices")
    folder = parser.parse_args().folder
    in_town = cambridge(folder)
    tiger = min(folder.glob("tl_*_edges.zip"))
    in_county = county(tiger)
    # Real names are harder than invented ones. Those that both places have are left out.
    known = {one.street.lower() for one in in_town}
    strangers = [
        one._replace(street=street)
        for street in sorted({one.street for one in in_county if one.street.lower() not in known})
        for one in random.Random(street).sample(in_town, 10)
    ]
    results = verified(strangers, folder / "streets_cambridge_ma.csv")
    show("The county's streets sought in Cambridge, by level", (int(found.verdict.level) for found in results))
    offices(folder / "offices_us.csv")


if __name__ == "__main__":
    main()
