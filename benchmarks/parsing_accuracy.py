"""Scores the knowledge base on labelled files, and the peers where they do the same task.

A file has `input`, `source` and a column for each token. A record counts only if every token is right,
ignoring case, periods and commas.
"""

import argparse
from collections import defaultdict
from collections.abc import Callable, Mapping
from pathlib import Path

import nameparser
import usaddress

import qkb
from benchmarks.csv_files import read_rows

Answer = Callable[[str], Mapping[str, str | None]]
NAME = ["prefix", "given", "middle", "family", "suffix"]
STREET = ["pre_direction", "street_name", "street_type", "post_direction"]
ADDRESS = ["street_number", *STREET, "unit", "po_box", "city", "state", "postal_code"]
COARSE = ["street_number", "street", "unit", "po_box", "city", "postal_code"]
_USADDRESS_TOKENS = {
    "AddressNumber": "street_number",
    "StreetNamePreDirectional": "pre_direction",
    "StreetNamePostType": "street_type",
    "StreetNamePostDirectional": "post_direction",
    "StreetName": "street_name",
    "Occupancy": "unit",
    "Subaddress": "unit",
    "USPSBox": "po_box",
    "PlaceName": "city",
    "StateName": "state",
    "ZipCode": "postal_code",
}


def by_nameparser(value: str) -> dict[str, str]:
    name = nameparser.HumanName(value)
    return dict(zip(NAME, (name.title, name.first, name.middle, name.last, name.suffix), strict=True))


def by_usaddress(value: str) -> dict[str, str]:
    tokens: dict[str, str] = defaultdict(str)
    for word, tag in usaddress.parse(value):
        tokens[next((t for start, t in _USADDRESS_TOKENS.items() if tag.startswith(start)), tag)] += f" {word}"
    return tokens


def with_whole_street(parse: Answer) -> Answer:
    def answer(value: str) -> dict[str, str | None]:
        tokens = parse(value)
        return {**tokens, "street": " ".join(tokens.get(part) or "" for part in STREET)}

    return answer


def words(text: str | None) -> list[str]:
    return (text or "").replace(",", " ").replace(".", "").casefold().split()


def share_right(answer: Answer, rows: list[dict[str, str]], columns: list[str]) -> float:
    answers = ((row, answer(row["input"])) for row in rows)
    return sum(all(words(row[c]) == words(got.get(c)) for c in columns) for row, got in answers) / len(rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    us = qkb.load("en_US")
    tasks: dict[str, tuple[Answer, list[str], Answer | None]] = {
        "names": (us["name"].parse, NAME, by_nameparser),
        "companies": (us["organization"].parse, ["name", "legal_form", "branch"], None),
        "identify": (lambda value: {"kind": us.identify(value)}, ["kind"], None),
        "gender": (lambda value: {"gender": us.gender(value)}, ["gender"], None),
        "addresses_us": (us["address"].parse, ADDRESS, by_usaddress),
    }
    for task, locale in {"us_coarse": "en_US", "ca": "en_CA", "gb": "en_GB"}.items():
        ours = with_whole_street(qkb.load(locale)["address"].parse)
        tasks[f"addresses_{task}"] = (ours, COARSE, with_whole_street(by_usaddress))
    for task, (ours, columns, peer) in tasks.items():
        by_source = defaultdict(list)
        for row in read_rows(folder / f"{task}.csv") if (folder / f"{task}.csv").exists() else ():
            by_source[row["source"]].append(row)
        for source, rows in by_source.items():
            line = f"{task + '/' + source:<40} {len(rows):>5} records  right {share_right(ours, rows, columns):.3f}"
            if peer:
                line += f"  peer {share_right(peer, rows, columns):.3f}"
            if task == "gender":
                wrong = sum(us.gender(row["input"]) not in ("U", row["gender"]) for row in rows)
                line += f"  wrong {wrong / len(rows):.3f}"
            print(line)


if __name__ == "__main__":
    main()
