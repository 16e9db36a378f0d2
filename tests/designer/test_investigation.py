"""The example's planted faults, found with a real pointer and keyboard."""

from dfarchitect.examples import copy_examples
from dfarchitect.job import file


def drill(desktop, point, times=2):
    """Open what is at a point, and come back with its heading and rows."""
    desktop.click(point, times)
    seen = desktop.wait(lambda seen: seen["drilled"] is not None)
    desktop.key("Escape")
    desktop.wait(lambda seen: seen["drilled"] is None)
    return seen["heading"], seen["drilled"]


def show(desktop, node_id):
    desktop.preview(node_id)
    return desktop.look()


def test_the_examples_faults_open_as_rows(desktop, tmp_path):
    copy_examples(tmp_path)
    desktop.launch("investigate.dfjob")
    desktop.wait(lambda seen: seen["nodes"] and not seen["busy"])

    desktop.click(show(desktop, "customer_profile")["listed"]["Phone"])
    seen = desktop.wait(lambda seen: "999.999.9999" in seen["marks"].get("Patterns", ()))
    heading, [row] = drill(desktop, seen["marks"]["Patterns"]["999.999.9999"])
    assert heading == "Phone: pattern 999.999.9999" and row["Phone"].count(".") == 2

    _, [one, other] = drill(desktop, show(desktop, "customer_id_check")["first_cells"]["duplicates"])
    assert one["Customer Id"] == other["Customer Id"] and one["Account"] != other["Account"]
    _, rows = drill(desktop, show(desktop, "one_account_per_order")["first_cells"]["out"])
    assert (len({row["Order Id"] for row in rows}), len({row["Account"] for row in rows})) == (1, 2)

    desktop.key("F11")
    desktop.click(desktop.wait(lambda seen: seen["enlarged"])["tabs"]["Relationships"])
    seen = desktop.wait(lambda seen: "Analysed joins" in seen["marks"] and not seen["busy"])
    desktop.click(seen["marks"]["Analysed joins"]["orders_to_customers"])
    seen = desktop.wait(lambda seen: seen["previewed"] == "orders_to_customers" and not seen["busy"])
    heading, rows = drill(desktop, seen["marks"]["Rows that match and rows that do not"]["only in orders"], times=1)
    assert heading == "Rows of orders with no match in customers"
    assert {row["Account"] for row in rows} == {"AC-9001", "AC-9002"}

    desktop.key("F11")
    desktop.xdotool(
        "mousemove", *desktop.wait(lambda seen: not seen["enlarged"])["nodes"]["products"]["out"], "click", 3
    )
    desktop.wait(lambda seen: seen["menu"])
    desktop.key("p")
    seen = desktop.wait(lambda seen: seen["previewed"] == "Profile of products" and not seen["busy"])
    assert "*" not in seen["title"]
    desktop.click(seen["note"])
    desktop.type("Costs ${price}")
    desktop.wait(lambda seen: "*" in seen["title"])
    desktop.key("ctrl+s")
    assert not desktop.wait(lambda seen: "*" not in seen["title"])["engine_loaded"]
    assert desktop.quit() == 0
    assert "Traceback" not in (tmp_path / "stderr.txt").read_text()
    notes = file.load(tmp_path / "investigate.dfjob").node("products_profile").settings["notes"]
    assert notes == [{"column": "Product Id", "text": "Costs $${price}"}]


def test_the_better_key_and_the_failed_checks_show_in_the_preview(studio):
    studio.window.tabs.open_example("investigate")
    studio.settle()
    verdicts = {row["key"]: row["verdict"] for row in studio.preview("customer_keys").records()}
    assert (verdicts["Account"], verdicts["Customer Id"]) == ("key", "near key")

    def failing(node_id, number, column):
        studio.preview(node_id)
        studio.panel.port.setCurrentText("summary")
        studio.panel.port.activated.emit(studio.panel.port.currentIndex())
        studio.settle()
        return [row[column] for row in studio.open_cell(studio.panel.view, number, "failed")]

    assert failing("customer_checks", 1, "ZIP")[1] == "UNKNOWN"
    assert failing("customer_checks", 2, "Credit Limit") == ["-500", "900000"]
    assert failing("customer_checks", 3, "Tier") == ["Platnum", "VIP"]
    assert failing("shipments", 0, "Order Id") == [None, "0", None]
