import datetime
import decimal
import json
from html.parser import HTMLParser

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from dfarchitect.reporting.figures import share, shown
from tests.workbench import READ, node

MARKUP = "<script>alert(1)</script><img src=x onerror=\"go('{{ 7 * 7 }}')\">"


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.attributes, self.texts = set(), [], []
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes += attributes

    def handle_data(self, text):
        self.texts.append(text.strip())


def report(*sources, **settings):
    return {"id": "report", "type": "report", "inputs": {"in": sources}, "settings": settings}


def sections(bench):
    return json.loads((bench.folder / "out.json").read_text(encoding="utf-8"))["sections"]


def test_json_has_a_profile_with_its_companion_tables_and_notes(bench):
    bench.table([["id", "town"], ["1", "Fernby"], ["2", ""], ["3", "Fernby"]])
    profile = node("profile", "column_profile", "read", notes=[{"column": "town", "text": "Ask the depot."}])
    bench.run(READ, profile, report("profile", path="out.json"))
    [section] = sections(bench)
    town = section["table"]["rows"][1]
    assert (town["column"], town["missing"], town["distinct"], town["note"]) == ("town", 1, 1, "Ask the depot.")
    assert section["beside"]["table"]["rows"][0]["rows"] == 3
    values = [(row["value"], row["count"]) for row in section["beside"]["values"]["rows"] if row["column"] == "town"]
    assert values == [("Fernby", 2), (None, 1)]


def test_plain_rows_are_profiled_unless_they_are_to_be_listed(bench):
    bench.table([["code"], ["00417"], ["7e21"], ["x"]])
    bench.run(READ, report("read", path="out.json"))
    assert sections(bench)[0]["table"]["rows"][0]["distinct"] == 3
    bench.run(READ, report("read", path="out.json", plain_rows="list", most_rows=2))
    listed = sections(bench)[0]["table"]
    assert (listed["rows"], listed["total_rows"]) == ([{"code": "00417"}, {"code": "7e21"}], 3)


def test_json_keeps_typed_values_exact_and_stays_valid(bench):
    amount, day = decimal.Decimal("12345678901234567890.10"), datetime.date(2021, 4, 3)
    pq.write_table(pa.table({"amount": [amount], "day": [day], "x": [float("nan")]}), bench.folder / "in.parquet")
    bench.run(node("read", "parquet_input", path="in.parquet"), report("read", path="out.json", plain_rows="list"))
    assert sections(bench)[0]["table"]["rows"] == [{"amount": str(amount), "day": "2021-04-03", "x": None}]


def test_markup_stays_text_in_every_kind_of_section_and_the_page_loads_nothing(bench):
    bench.table([[MARKUP, "n"], [MARKUP, "1"], ["plain", "20"]])
    bench.table([["key"], ["plain"]], "other.csv")
    join = node("join", "join_analysis", keys=[{"left": MARKUP, "right": "key"}])
    bench.run(
        node("read", "text_input", path="in.csv", header_row=1, separator=","),
        node("other", "text_input", path="other.csv", header_row=1),
        node("<b>profile", "column_profile", "read", notes=[{"text": f"Seen: {MARKUP}"}]),
        node("counts", "frequency_distribution", "read", columns=[MARKUP]),
        join | {"inputs": {"left": "read", "right": "other"}},
        report("<b>profile", "counts", "join", "read", path="out.html", title=MARKUP, plain_rows="list"),
    )
    page = Page(bench.folder / "out.html")
    assert {MARKUP, f"Seen: {MARKUP}", "<b>profile"} <= set(page.texts)
    assert not page.tags & {"script", "img", "link", "iframe"}
    assert [name for name, value in page.attributes if name in ("src", "onerror")] == []
    assert all(value.startswith("#") for name, value in page.attributes if name == "href")


def test_the_page_says_how_many_values_and_rows_it_leaves_out(bench):
    bench.table([["code"], *([f"c{n}"] for n in range(100))])
    counts = node("counts", "frequency_distribution", "read", columns=["code"])
    bench.run(READ, counts, report("read", "counts", path="out.html", most_rows=5))
    assert {"… 88 more …", "The first 5 of 100 rows."} <= set(Page(bench.folder / "out.html").texts)


def test_a_monitors_runs_are_drawn_with_their_breaches(bench):
    watch = node("watch", "monitor", "read", rules=[{"name": MARKUP, "condition": "SUM([sales]) >= 10"}])
    for sales in ("12", "7", "15", "11"):
        bench.table([["sales", "n"], [sales, "1"]])
        bench.run(READ, watch, report("watch.trend", path="out.html"))
    page = Page(bench.folder / "out.html")
    assert [value for name, value in page.attributes if name == "cy"][:3] == ["20.0%", "53.33%", "0.0%"]
    assert page.attributes.count(("class", "breached")) == 1
    assert MARKUP in page.texts


def test_another_extension_is_refused(bench):
    bench.table([["a"], ["1"]])
    assert bench.problems(READ, report("read", path="out.pdf")) == [
        "node 'report', setting 'path': A report's name must end in .html or .json."
    ]


@pytest.mark.parametrize(
    ("value", "text"), [(1200, "1,200"), (1200.0, "1,200"), (21041.666, "21,041.67"), (0.00125, "0.00125"), (0.0, "0")]
)
def test_numbers_are_written_for_reading(value, text):
    assert shown(value) == text


def test_a_share_is_rounded_to_nothing_or_all_only_where_that_is_true():
    assert [share(n, 100_000) for n in (0, 1, 99_999, 100_000)] == ["0%", "<0.1%", ">99.9%", "100%"]
