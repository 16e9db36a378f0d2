import csv
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dfarchitect.browsing.bins import MOST_BINS, date_bins, number_bins
from dfarchitect.browsing.condition import condition_of
from dfarchitect.browsing.inputs import input_rows
from dfarchitect.browsing.kept import before
from dfarchitect.browsing.kept_rows import KeptRows
from dfarchitect.browsing.selection import CLUSTERED, Selection
from dfarchitect.browsing.summaries import list_values, summary_of
from dfarchitect.browsing.view import Between, Contains, Missing, OneOf, SortKey, View
from dfarchitect.engine.executor import Options
from dfarchitect.engine.exporting import export
from dfarchitect.engine.keeping import Keeping
from dfarchitect.engine.local import LocalSteps
from dfarchitect.engine.preview import previews
from dfarchitect.errors import UserError
from dfarchitect.job.model import Job
from dfarchitect.job.plan import make_plan

TOWN = 'To"wn]'
HEADER = ["t", TOWN, "Spent", "Joined"]
ORDERS = [
    ["a", "dover", "$1,200.50", "25/04/2021"],
    ["b", "Élan", "9", "03/04/2021"],
    ["c", "", "n/a", ""],
    ["d", "Dover", "", "01/05/2020"],
    ["e", "O'Hara  Bay", "100", "2021-04-25 14:05"],
    ["f", "=SUM(A1)", "9", "soon"],
]


class Bench:
    def __init__(self, folder, steps):
        self.folder, self.steps, self._kept = folder, steps, 0

    def keep(self, *nodes, rows=ORDERS, header=HEADER):
        """The rows of the last of a chain of nodes, each a type and its settings."""
        with (self.folder / "in.csv").open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([header, *rows])
        chain = [{"id": "n0", "type": "text_input", "settings": {"path": "in.csv"}}]
        for n, (kind, chosen) in enumerate(nodes, 1):
            chain.append({"id": f"n{n}", "type": kind, "inputs": {"in": f"n{n - 1}"}, "settings": chosen})
        self.plan = make_plan(Job.model_validate({"nodes": chain}), self.folder / "job.dfjob")
        self._kept += 1
        keeping = Keeping(self.folder / f"kept{self._kept}", inputs=True)
        [shown] = previews(self.plan, chain[-1]["id"], None, Options(), whole=True, keeping=keeping)
        return KeptRows(self.steps, shown.kept)


@pytest.fixture
def bench(tmp_path):
    with LocalSteps() as steps:
        yield Bench(tmp_path, steps)


def shown(rows, view=None, **how):
    return "".join(Selection(rows, view or View(), **how).as_text([], 100)["t"].to_pylist())


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ([SortKey("Spent")], "bfeacd"),
        ([SortKey("Spent", True)], "aebfcd"),
        ([SortKey("Joined")], "dbaefc"),
        ([SortKey(TOWN, True)], "ebadfc"),
        ([SortKey("Spent"), SortKey("t", True)], "fbeacd"),
    ],
)
def test_sorts_as_the_sort_node_does(bench, keys, expected):
    assert shown(bench.keep(), View(sort=tuple(keys))) == expected
    chosen = [{"column": key.column, "order": "descending" if key.descending else "ascending"} for key in keys]
    assert shown(bench.keep(("sort", {"keys": chosen}))) == expected


def test_a_guess_at_the_date_order_is_stated(bench):
    rows = bench.keep(rows=[["a", "01/02/2021"], ["b", "02/01/2021"]], header=["t", "Born"])
    view = View(sort=(SortKey("Born"),))
    assert shown(rows, view) == "ba"
    [doubt] = Selection(rows, view).doubts()
    assert "‘Born’" in doubt and "day first" in doubt


@pytest.mark.parametrize(
    ("view", "expected"),
    [
        (View(search="DOV"), "ad"),
        (View(search="%"), ""),
        (View(filters=(OneOf(TOWN, ("Dover", "O'Hara  Bay")),)), "de"),
        (View(filters=(OneOf(TOWN, ("Dover",), negated=True),)), "abcef"),
        (View(filters=(Contains(TOWN, "élan"),)), "b"),
        (View(filters=(Missing("Spent"),)), "d"),
        (View(filters=(Between("Spent", "number", "9", "100", includes_high=False),)), "bf"),
        (View(filters=(Between("Joined", "date", "2021-04-04", "2021-04-25"),)), "ae"),
        (View(search="o", filters=(Missing("Spent", negated=True), Between("Spent", "number", "1e2", None))), "ae"),
    ],
)
def test_filters_keep_what_their_filter_node_keeps(bench, view, expected):
    rows = bench.keep()
    assert shown(rows, view) == expected
    assert Selection(rows, view).counts()[0] == len(expected)
    assert shown(bench.keep(("filter", {"condition": condition_of(view, dict(rows.table.columns))}))) == expected


def test_hidden_values_add_up_and_sorting_cycles():
    view = View().with_filter(OneOf("x", ("a",), True)).with_filter(OneOf("x", ("b",), True))
    assert view.filters == (OneOf("x", ("a", "b"), True),)
    view = view.with_filter(OneOf("x", ("c", "d"))).with_filter(OneOf("x", ("c",), True))
    assert view.filters == (OneOf("x", ("d",)),)
    view = View().sorted_next("x").sorted_next("y", keep_others=True).sorted_next("x", keep_others=True)
    assert view.sort == (SortKey("x", True), SortKey("y"))
    assert view.sorted_next("x").is_plain and view.within(["y"]).sort == (SortKey("y"),)


@pytest.mark.parametrize("typed", [False, True])
def test_each_bar_counts_the_rows_that_its_filter_keeps(bench, typed):
    lines = [["x", f"{n / 10}", f"{1990 + n % 30}-{1 + n % 12:02}-28", "ab"[n % 3 == 0]] for n in range(300)]
    lines += [["x", "9999999", "9999-12-31", ""], ["x", "", "", ""]]
    fields = [{"column": "Size", "to": "float"}, {"column": "Day", "to": "date"}]
    rows = bench.keep(*[("convert_type", {"fields": fields})] * typed, rows=lines, header=["t", "Size", "Day", "Kind"])
    size, day, kind = (summary_of(rows, rows.table, name) for name in ("Size", "Day", "Kind"))
    assert (size.span.least, size.span.greatest, size.missing, day.span.scale) == ("0", "9999999", 1, "date")
    assert [(bar.filter.values, bar.rows) for bar in kind.bars] == [(("a",), 200), (("b",), 100)]
    assert max(bar.rows for bar in size.bars) < 30, "One outlier must not squeeze the rest into a bar."
    for summary in (size, day, kind):
        assert sum(bar.rows for bar in summary.bars) == 302 - summary.missing
        for bar in (*summary.bars[:2], summary.bars[-1]):
            assert Selection(rows, View(filters=(bar.filter,))).counts()[0] == bar.rows
    found = list_values(rows, rows.table, "Size", 2, containing="29.")
    assert (found.counts, found.distinct) == (
        (("29.1", 1), ("29.2", 1)) if typed else (("29.0", 1), ("29.1", 1)),
        10 - typed,
    )


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.floats(-1e300, 1e300), min_size=2, max_size=2), st.lists(st.dates(), min_size=2, max_size=2))
def test_bins_are_few_and_cover_their_range(numbers, days):
    bins = number_bins("x", *sorted(numbers))
    assert len(bins) <= MOST_BINS + 1 and float(bins[0].low) <= min(numbers) and float(bins[-1].high) >= max(numbers)
    bins = date_bins("x", *sorted(days))
    assert len(bins) <= MOST_BINS + 1 and date.fromisoformat(bins[0].low) <= min(days)
    assert bins[-1].high == str(max(days))


def test_changes_in_place_and_in_derived_columns(bench):
    rows = bench.keep(("scan_and_replace", {"replacements": [{"find": "n/a"}], "spaces": "pack"}))
    selection = Selection(rows, View(only_changed=True))
    total, changes = selection.counts()
    assert total == 2 and [(one.column, one.cells) for one in changes] == [(TOWN, 1), ("Spent", 1)]
    table = selection.as_text([one.number for one in changes], 100)
    assert [table[before(one.number)].to_pylist() for one in changes] == [[None, "O'Hara  Bay"], ["n/a", None]]

    rows = bench.keep(("change_case", {"fields": [{"column": TOWN, "case": "lower", "output": "Small"}]}))
    assert [(one.column, one.source, one.cells) for one in Selection(rows, View()).counts()[1]] == [("Small", TOWN, 4)]
    assert not bench.keep(("sort", {"keys": [{"column": "Spent"}]})).kept.compared


def test_rows_that_did_not_come_out(bench):
    rows = bench.keep(("distinct", {"columns": ["Spent"], "keep": "first"}))
    found = input_rows(rows, 0, 100, None, only_dropped=True)
    assert (found.rows["t"].to_pylist(), found.dropped) == (["f"], 1)
    rows = bench.keep(("aggregate", {"group_by": ["Spent"]}))
    assert input_rows(rows, 0, 100, None, only_dropped=False).dropped is None


def test_clusters_stay_together_and_known_when_filtered(bench):
    rows = bench.keep(("cluster", {"conditions": [["Spent"]]}))
    how = {"clusters": True, "grouped": True}
    assert shown(rows, **how) == "bfacde"
    view = View(sort=(SortKey("t", True),))
    assert shown(rows, view, **how) == "fbedca"
    ordered = bench.steps.stream(Selection(rows, view, **how).in_order(["t"]))
    assert "".join(text for batch in ordered for text in batch["t"].to_pylist()) == "fbedca"
    table = Selection(rows, View(filters=(OneOf("t", ("a", "f")),)), **how).as_text([], 100)
    assert table[CLUSTERED].to_pylist() == [True, False]


def test_export_guards_formulas_and_spares_the_job(bench):
    rows = bench.keep()
    table = Selection(rows, View(sort=(SortKey("t", True),), search="9")).in_order([TOWN, "t"])
    [note] = export(bench.plan, bench.steps, table, bench.folder / "out.tsv")
    assert (bench.folder / "out.tsv").read_text("utf-8") == '"To""wn]"\tt\n\'=SUM(A1)\tf\nÉlan\tb\n'
    assert "apostrophe" in note
    for name in ("out.xlsx", "out.parquet", "out.jsonl", "out.fwf"):
        export(bench.plan, bench.steps, table, bench.folder / name)
        assert (bench.folder / name).stat().st_size
    source = (bench.folder / "in.csv").read_bytes()
    for name, cause in (("in.csv", "never overwritten"), ("job.dfjob", "own file"), ("out.xls", "not written")):
        with pytest.raises(UserError, match=cause):
            export(bench.plan, bench.steps, table, bench.folder / name)
    assert (bench.folder / "in.csv").read_bytes() == source


def test_a_failed_export_leaves_the_old_file(bench):
    rows = bench.keep(rows=[["two\nlines", "x"]], header=["t", "u"])
    (target := bench.folder / "out.fwf").write_text("old")
    with pytest.raises(UserError):
        export(bench.plan, bench.steps, rows.table, target)
    assert target.read_text() == "old"
