from dfarchitect.job.model import Source
from tests.designer.studio import node


def test_each_run_adds_a_point_and_breaches_are_marked(studio):
    sales = studio.folder / "sales.csv"
    sales.write_text("Sales\n12000\n")
    rules = [
        {"name": "Positive", "condition": "[Sales] > 0"},
        {"name": "<b>Total", "condition": "SUM([Sales]) >= 10000"},
    ]
    rules = [rule | {"on_breach": "log"} for rule in rules]
    studio.open([node("read", "text_input", path="sales.csv"), node("watch", "monitor", "read", rules=rules)])

    def preview():
        studio.tab.previews.show_port(Source("watch", "trend"))
        studio.settle()
        return studio.panel.viewer

    def run():
        studio.tab.run()
        studio.settle()

    assert preview().message.isVisible()
    run()
    assert [mark.size for mark in studio.panel.viewer.trend.chart.marks] == [0]
    sales.write_text("Sales\n700\n50.5\n")
    run()
    viewer = preview()
    assert [entry.text(1) for entry in viewer.rules.entries] == ["met", "breached"]
    viewer.rules.go_to(1)
    chart = viewer.trend.chart
    assert [(mark.figure, mark.alarming) for mark in chart.marks] == [("12,000", False), ("750.5", True)]
    assert [limit.size for limit in chart.limits] == [10_000]
    assert (viewer.trend.title.text(), viewer.trend.remark.text()) == ("<b>Total", "Breached in 1 of 2 runs")
