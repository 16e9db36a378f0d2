import math

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest

from dfarchitect.designer.charts.axes import ticks
from dfarchitect.designer.charts.bar_chart import BarChart
from dfarchitect.designer.charts.chart import Mark
from dfarchitect.designer.charts.histogram import Histogram
from dfarchitect.designer.charts.line_chart import LineChart
from dfarchitect.designer.charts.venn import Venn
from tests.designer.studio import LEFT

SIZES = st.floats(-1e300, 1e300)


@pytest.mark.parametrize("kind", [BarChart, Histogram, LineChart, Venn])
def test_a_chart_opens_marks_by_pointer_and_keyboard(tidy, kind):
    chart, opened = kind("Sizes"), []
    chart.resize(500, 200)
    chart.opened.connect(opened.append)
    assert chart.mark_at(QPointF(250, 100)) is None and not chart.grab().isNull()
    chart.show_marks([Mark(name, size, str(size), target=name if size else None) for size, name in enumerate("abcd")])
    for index in range(4):
        click = QTest.mouseClick if chart.opens_on_click else QTest.mouseDClick
        click(chart, LEFT, pos=chart.place_of(index).center().toPoint())
    for key in (Qt.Key.Key_Home, Qt.Key.Key_Return, Qt.Key.Key_Right, Qt.Key.Key_Down, Qt.Key.Key_Return):
        QTest.keyClick(chart, key)
    assert opened == ["b", "c", "d", "c"]
    assert chart.accessibleDescription() == "c: 2"
    chart.deleteLater()


@pytest.mark.parametrize("sizes", [[0], [5, 5], [-3, -3], [math.nan], [1, math.nan, math.inf, 1e300]])
def test_a_line_is_drawn_through_any_figures(tidy, sizes):
    chart = LineChart("Total")
    chart.resize(400, 150)
    empty = chart.grab().toImage()
    chart.show_marks([Mark("run", size, alarming=True) for size in sizes])
    assert chart.grab().toImage() != empty


@given(SIZES, SIZES)
def test_a_scale_has_a_few_steps_that_span_its_figures(one, other):
    low, high = sorted((one, other))
    scale, slack = ticks(low, high, 4), 1e-9 * max(abs(low), abs(high))
    assert 2 <= len(scale) <= 7 and scale[0] < scale[-1]
    assert scale[0] <= low + slack and high - slack <= scale[-1]
