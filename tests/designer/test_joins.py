from itertools import combinations

from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtCore import QPointF

from dfarchitect.designer.relationships.diagram import Diagram
from dfarchitect.designer.relationships.links import End, Link
from tests.designer.studio import join_analysis, node

TABLES = {
    "orders": "Order,Account\n1,A\n2,A\n3,B\n4,Z\n5,\n",
    "accounts": "Account,Agent\nA,Vask\nB,Vask\nC,Tull\n",
    "agents": "Agent\nVask\nTull\n",
}


def open_shop(studio):
    for name, content in TABLES.items():
        (studio.folder / f"{name}.csv").write_text(content)
    joins = [
        join_analysis("sold", "orders", "accounts", "Account"),
        join_analysis("kept", "agents", "accounts", "Agent"),
    ]
    studio.open([*(node(name, "text_input", path=f"{name}.csv") for name in TABLES), *joins])


def test_each_region_of_the_venn_diagram_opens_its_rows(studio):
    open_shop(studio)
    studio.preview("sold")
    viewer, found = studio.panel.viewer, {}
    assert viewer.summary.text() == "Many to one  ·  3 joined rows"
    for region in range(4):
        rows = studio.open_mark(viewer.venn, region)
        found[studio.panel.drill_page.heading.text()] = [next(iter(row.values())) for row in rows]
        assert viewer.venn.marks[region].figure == str(len(rows))
        studio.go_back()
    assert found == {
        "Rows of orders with no match in accounts": ["4", "5"],
        "Rows of orders with a match in accounts": ["1", "2", "3"],
        "Rows of accounts with a match in orders": ["A", "B"],
        "Rows of accounts with no match in orders": ["C"],
    }
    assert viewer.venn.mark_at(QPointF(1, 1)) is None
    assert studio.open_mark(viewer.strays["left"].chart, "Z") == [{"Order": "4", "Account": "Z"}]


def test_the_card_counts_the_rows_that_were_analysed(studio):
    open_shop(studio)
    studio.preview("sold")
    assert studio.status("sold").text == "8 rows in"


def test_the_relationships_follow_the_job_and_a_link_opens_its_analysis(studio):
    open_shop(studio)
    window, page = studio.window, studio.tab.relationships
    window.tab.panels.setCurrentWidget(page)
    studio.settle()
    assert list(page.diagram.boxes) == ["agents", "accounts", "orders"]
    assert page.diagram.links == [
        Link("sold", End("orders", "Account", 5, 2, many=True), End("accounts", "Account", 3, 1), "many-to-one"),
        Link("kept", End("agents", "Agent", 2, 0), End("accounts", "Agent", 3, 0, many=True), "one-to-many"),
    ]
    studio.change("sold", keys=[{"left": "Nowhere", "right": "Account"}])
    studio.settle()
    assert [link.cardinality for link in page.diagram.links] == [None, "one-to-many"]
    assert "There is no column 'Nowhere'" in page.warning.text()

    studio.open_mark(page.diagram, "kept")
    assert studio.canvas.selected_nodes() == ["kept"]
    assert studio.panel.viewer.isVisible() and studio.panel.viewer.summary.text().startswith("One to many")


@given(st.lists(st.tuples(st.sampled_from("abcdef"), st.sampled_from("abcdef")), min_size=1, max_size=8))
def test_no_box_covers_another_and_all_are_in_view(tidy, pairs):
    diagram = Diagram()
    diagram.show_links([Link(f"j{n}", End(a, "k"), End(b, "k"), "many-to-one") for n, (a, b) in enumerate(pairs)])
    diagram.resize(diagram.minimumSizeHint())
    assert set(diagram.boxes) == {table for pair in pairs for table in pair}
    assert not any(one.intersects(other) for one, other in combinations(diagram.boxes.values(), 2))
    assert all(diagram.rect().contains(diagram.place_of(index).toRect()) for index in range(len(pairs)))
    assert not diagram.grab().isNull()


def test_a_filter_is_marked_clear_of_the_key_and_the_count(tidy, monkeypatch):
    places = {}
    monkeypatch.setattr(
        "dfarchitect.designer.relationships.diagram.write", lambda _, place, text, *a, **k: places.update({text: place})
    )
    diagram = Diagram()
    filtered = End("orders", "Account", 50_000, 31_000, condition="[Total] > 0")
    diagram.show_links([Link("sold", filtered, End("accounts", "Id", 3, 0), "many-to-one")])
    diagram.grab()
    assert not places["filtered"].intersects(places["Account"])
    assert places["filtered"].center().y() < places["31,000 unmatched"].top()
