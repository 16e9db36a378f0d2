import shutil
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest

from dfarchitect.designer.charts.globe import View, unwrapped, written_longitude
from dfarchitect.designer.charts.scatter import Scatter
from dfarchitect.designer.theme import Colour
from tests.designer.studio import LEFT, node, wait_until

RED, BLUE = Colour("red", "red"), Colour("blue", "blue")
EXAMPLES = Path(__file__).parents[2] / "resources/examples"
ROWS = "Name,City,State,ZIP\n<b>Ada</b>,,,59601\nOren,,,05401\nTova,,,59601\nIan,Denver,CO,\nOrla,,,none\n"


def open_map(studio, rows=ROWS):
    (studio.folder / "in.csv").write_text(rows)
    place = node("place", "geocode", "read", city="City", state="State", postal_code="ZIP")
    studio.open([node("read", "text_input", path="in.csv"), place])
    studio.preview("place")
    return studio.panel.viewer


def listed(viewer):
    return [row["Name"] for row in viewer.rows.rows.records()] if viewer.listing.isVisible() else None


def test_a_click_lists_the_rows_of_a_dot_and_the_legend_hides_a_precision(studio):
    viewer = open_map(studio)
    scatter = viewer.scatter
    assert [box.text() for box in viewer.legend.values()] == ["Postal code: 3", "City: 1"]
    QTest.mouseClick(scatter, LEFT, pos=scatter.place_of(0).toPoint() + QPoint(3, 2))
    assert listed(viewer) == ["<b>Ada</b>", "Tova"]
    assert viewer.heading.text().startswith("2 rows at 46.")
    QTest.mouseClick(scatter, LEFT, pos=QPoint(1, 1))
    assert listed(viewer) is None
    viewer.legend["postal code"].click()
    QTest.keyClick(scatter, Qt.Key.Key_Return)
    assert (listed(viewer), viewer.heading.text()) == (["Ian"], "1 row in view")
    viewer.unplaced.click()
    assert listed(viewer) == ["Orla"]
    studio.panel.look.setCurrentIndex(1)
    assert studio.panel.view.isVisible() and studio.panel.view.rows.rowCount() == 5


def test_the_view_outlives_a_new_preview_until_home_is_pressed(studio):
    scatter = open_map(studio).scatter
    whole = scatter.view
    QTest.keyClick(scatter, Qt.Key.Key_Plus)
    QTest.keyClick(scatter, Qt.Key.Key_Up)
    chosen = scatter.view
    assert chosen.scale > whole.scale and chosen.latitude > whole.latitude
    studio.preview("place")
    scatter = studio.panel.viewer.scatter
    assert scatter.view == chosen
    QTest.keyClick(scatter, Qt.Key.Key_Home)
    assert scatter.view.latitude == whole.latitude


def test_a_dot_clicked_at_the_edge_stays_in_view_beside_its_rows(studio):
    scatter = open_map(studio).scatter
    scatter.look_at(scatter.view.moved(scatter.place_of(0).x() - scatter.width() + 20, 0))
    wide = scatter.width()
    QTest.mouseClick(scatter, LEFT, pos=scatter.place_of(0).toPoint())
    wait_until(lambda: scatter.width() < wide)
    assert scatter.rect().contains(scatter.place_of(0).toPoint())


def test_rows_of_which_none_is_located_show_as_a_table(studio):
    assert open_map(studio, "Name,City,State,ZIP\nOrla,,,none\n") is None
    assert studio.panel.view.isVisible()


def test_a_square_on_the_ground_is_a_square_with_each_dot_in_its_colour(tidy):
    scatter = Scatter(np.array([59.995, 60.005]), np.array([10, 10.02]), np.array([0, 1]), [RED, BLUE])
    scatter.resize(600, 300)
    across = scatter.place_of(1) - scatter.place_of(0)
    assert across.x() == pytest.approx(-across.y()) and across.x() > 200
    image = scatter.grab().toImage()
    for number, name in enumerate(("red", "blue")):
        turn = image.pixelColor(scatter.place_of(number).toPoint()).hue() - QColor(name).hue()
        assert min(turn % 360, -turn % 360) <= 5
    scatter.deleteLater()


def test_zooming_keeps_the_place_under_the_pointer():
    before = View(60, 10, 50)
    after = before.zoomed(3, 200, -100)
    for view in (before, after):
        assert view.latitude + 100 / view.scale == pytest.approx(62)
        assert view.longitude + 200 / view.scale_across == pytest.approx(18)


def test_guam_lies_west_of_hawaii_and_london_east_of_boston():
    assert unwrapped(np.array([144.8, -157.9])).tolist() == [-215.2, -157.9]
    assert unwrapped(np.array([0.1, -71.0])).tolist() == [0.1, -71.0]
    assert written_longitude(-215.2) == "144.8° E"


def test_a_million_points_are_drawn_and_one_is_found_among_them(tidy):
    random, many = np.random.default_rng(1), 1_000_000
    scatter = Scatter(random.normal(40, 4, many), random.normal(-95, 9, many), random.integers(0, 2, many), [RED] * 2)
    scatter.resize(1200, 600)
    scatter.grab()
    assert 123 in scatter.points_at(scatter.place_of(123))
    scatter.deleteLater()


def test_the_example_in_a_real_window(desktop, tmp_path):
    shutil.copytree(EXAMPLES / "data/town", tmp_path / "data/town")
    desktop.launch(shutil.copy(EXAMPLES / "enrich.dfjob", tmp_path))
    desktop.preview("geocode")
    start = desktop.wait(lambda seen: seen["dots"])["dots"]
    desktop.xdotool("mousemove", *start["first"], "click", "--repeat", 5, 4)
    zoomed = desktop.wait(lambda seen: seen["dots"]["scale"] > 7 * start["scale"])["dots"]
    x, y = zoomed["first"]
    assert (x, y) == pytest.approx(start["first"], abs=8)
    desktop.drag((x, y), (x - 80, y + 10))
    moved = desktop.wait(lambda seen: seen["dots"]["first"] == pytest.approx([x - 80, y + 10], abs=1))["dots"]
    assert moved["listed"] is None
    desktop.click(moved["first"])
    [row] = desktop.wait(lambda seen: seen["dots"]["listed"])["dots"]["listed"]
    assert (row["Name"], row["geocode_precision"], row["Population"]) == ("Ada Quillon", "address point", "2140")
    desktop.key("Escape")
    desktop.wait(lambda seen: not seen["dots"]["listed"])
    assert desktop.quit() == 0
