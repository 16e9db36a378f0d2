from tests.designer.studio import matching_job, node


def figures(part):
    return {mark.label: mark.figure for mark in part.chart.marks}


def test_statistics_are_those_of_the_last_run(studio):
    studio.open([matching_job()[0], node("cities", "frequency_distribution", "read", columns=["City"])])
    window, page = studio.window, studio.tab.statistics
    studio.canvas.select(["cities"])
    window.menus.view.statistics.trigger()
    assert "Press F9" in page.message.text() and page.message.isVisible()

    window.tab.run()
    studio.settle()
    window.menus.view.statistics.trigger()
    assert figures(page.ports) == {"Input ‘in’, from read": "5", "Output ‘out’": "4"}
    assert page.time.text().startswith("In the last run it took") and not page.warning.isVisible()
    window.menus.job.auto_preview.setChecked(True)
    studio.canvas.select(["read"])
    assert figures(page.rows) == {"In": "5", "Out": "5"}
    assert list(figures(page.details)) == [
        n.replace("_", " ").capitalize() for n in window.tab.runner.report.node("read").details
    ]

    studio.open_mark(page.ports.chart, "Output ‘out’")
    assert studio.panel.view.isVisible() and studio.panel.shown.total_rows == 5
    window.menus.view.statistics.trigger()
    studio.change("read", path="elsewhere.csv")
    assert page.warning.isVisible() and figures(page.rows)["In"] == "5"
    window.tab.run()
    studio.settle()
    window.menus.view.statistics.trigger()
    assert page.message.isVisible()
