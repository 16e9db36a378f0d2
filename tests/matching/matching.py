"""Sends small literal tables through the Probabilistic Match node."""

from collections import defaultdict

from tests.workbench import node


def fields_of(header):
    """A header cell is a holding, or `column:holding`, or `column:holding:field`."""
    parts = [cell.split(":") for cell in header]
    return [{"column": p[0], "holds": p[:2][-1], **({"name": p[2]} if p[2:] else {})} for p in parts]


def match_nodes(bench, *tables, reference=None, **settings):
    """A source for each table of `|`-separated lines, named a, b ...; and the match."""
    reads, fields = [], []
    for name, text in [*zip("abcde", tables, strict=False), *([("ref", reference)] if reference else [])]:
        header, *rows = ([cell.strip() for cell in line.split("|")] for line in text.strip().splitlines())
        fields += [field for field in fields_of(header) if field not in fields and field["holds"] != "id"]
        bench.table([[cell.split(":")[0] for cell in header], *rows], f"{name}.csv")
        reads.append(node(name, "text_input", path=f"{name}.csv", header_row=1, separator=","))
    match = node("match", "probabilistic_match", [*"abcde"[: len(tables)]], **{"fields": fields} | settings)
    match["inputs"] |= {"reference": "ref"} if reference else {}
    return *reads, match


def matched(bench, *tables, port=None, **settings):
    return bench.preview(*match_nodes(bench, *tables, **settings), port=port).rows.to_pylist()


def groups(rows, column="cluster_id"):
    """The row numbers, from 1, of each group of two or more."""
    found = defaultdict(list)
    for number, row in enumerate(rows, 1):
        found[row[column]].append(number)
    return [numbers for numbers in found.values() if len(numbers) > 1]
