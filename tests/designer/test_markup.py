"""Markup in values, in columns' names and in nodes' names stays text wherever it is shown."""

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QHelpEvent, QTextDocumentFragment
from PySide6.QtWidgets import QApplication, QLabel, QToolTip

from dfarchitect.designer.charts.chart import Chart
from tests.designer.studio import join_analysis, node, wait_until

NAME, COLUMN, VALUE = "<u>R&D</u>", "<i>Kind</i>", "<b>&amp;</b>"


def as_read(tip):
    return QTextDocumentFragment.fromHtml(tip).toPlainText()


def everything_shown(window):
    """The text of each label and tooltip in view, as the user reads it."""
    texts = []
    for widget in filter(QLabel.isVisible, window.findChildren(QLabel)):
        assert widget.textFormat() == Qt.TextFormat.PlainText or not widget.text()
        texts += [widget.text(), as_read(widget.toolTip())]
    for chart in filter(Chart.isVisible, window.findChildren(Chart)):
        for index in range(len(chart.marks)):
            point = chart.place_of(index).center().toPoint()
            QApplication.sendEvent(chart, QHelpEvent(QEvent.Type.ToolTip, point, chart.mapToGlobal(point)))
            texts.append(as_read(QToolTip.text()))
    QToolTip.hideText()
    wait_until(lambda: not QToolTip.isVisible())
    shown = "\n".join(texts)
    for markup, inner in ((NAME, "R&D"), (COLUMN, "Kind"), (VALUE, "&amp;")):
        assert shown.count(inner) == shown.count(markup)
    return shown


def test_markup_stays_text(studio):
    (studio.folder / "odd.csv").write_text(f"{COLUMN},Size\n{VALUE},1\nplain,2\n")
    profile = node("profile", "column_profile", NAME)
    studio.open([node(NAME, "text_input", path="odd.csv"), profile, join_analysis("join", NAME, NAME, COLUMN)])
    window = studio.window
    studio.preview("profile")
    viewer = studio.panel.viewer
    assert f"{VALUE}\n1 row" in everything_shown(window).replace("\u2028", "\n")
    assert as_read(viewer.columns.currentItem().toolTip(0)) == COLUMN
    assert studio.open_mark(viewer.values.chart, VALUE) == [{COLUMN: VALUE, "Size": "1"}]
    assert f"{COLUMN}: value {VALUE}" in everything_shown(window)

    studio.preview("join")
    assert f"Rows of {NAME} (left) with a match" in everything_shown(window)
    window.tab.panels.setCurrentWidget(window.tab.relationships)
    studio.settle()
    assert f"{NAME} by {COLUMN}" in everything_shown(window)
    window.tab.run()
    studio.settle()
    window.menus.view.statistics.trigger()
    assert f"from {NAME}" in everything_shown(window)

    menu = studio.right_click(studio.point(NAME, out="out"))
    assert menu.actions()[0].text() == "&Profile ‘<u>R&&D</u>’"
    menu.close()
