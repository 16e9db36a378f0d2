"""A newcomer's way from a messy workbook to a clean one, in a real window, with every action counted."""

import re
from pathlib import Path

import python_calamine as calamine
import xlsxwriter

from dfarchitect.memory.decisions import in_force
from dfarchitect.memory.file import Memory, beside
from dfarchitect.memory.verdicts import records_of

EXAMPLE = Path(__file__).parents[2] / "resources/examples/data/messy_customers.xlsx"


def rows_of(path):
    with calamine.load_workbook(path) as book:
        return book.get_sheet_by_index(0, load_merged_cells=False).to_python()


def write_messy_workbook(path):
    """The example's sheet, with its title, blank rows and typos, behind two sheets that are of no use."""
    sheets = {
        "Read me": [["Exported from the till"], ["Do not edit"]],
        "Sales": [["Month", "Amount"], *([month, 100 * month] for month in range(1, 13))],
        "Customers": rows_of(EXAMPLE),
    }
    with xlsxwriter.Workbook(path, {"default_date_format": "yyyy-mm-dd"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)


class Newcomer:
    def __init__(self, desktop):
        self.desktop, self.actions = desktop, []

    def reads(self, pattern):
        return re.search(pattern, self.desktop.wait(lambda seen: re.search(pattern, seen["words"]))["words"])

    def clicks(self, button):
        self.desktop.click(self.desktop.wait(lambda seen: button in seen["buttons"])["buttons"][button])
        self.actions.append(button)

    def chooses(self, name):
        self.desktop.wait(lambda seen: seen["active"] == "QFileDialog")
        self.desktop.type(name)
        self.desktop.key("Return")
        self.actions.append(name)

    def presses(self, key):
        self.desktop.key(key)
        self.actions.append(key)


def test_a_messy_workbook_becomes_reviewed_customers_in_seven_actions(desktop, tmp_path):
    write_messy_workbook(tmp_path / "shop.xlsx")
    before = (tmp_path / "shop.xlsx").read_bytes()
    desktop.launch(probe="reading_probe.py", blank_job=False)
    user = Newcomer(desktop)
    user.clicks("New from Data…")
    user.chooses("shop.xlsx")
    user.clicks("Create Job")
    doubtful = int(user.reads(r"Next, review (\d+) doubtful pair")[1])
    user.clicks("1  Review")
    for done in range(1, doubtful + 1):  # Decisions do not count.
        desktop.wait(lambda seen: any("Accept" in button for button in seen["buttons"]))
        desktop.key("a")
        desktop.wait(lambda seen, done=done: f"Decisions ({done})" in seen["buttons"])
    user.presses("ctrl+w")
    user.reads("Next, run the job")
    user.clicks("2  Run")
    outcome = user.reads(r"Done\. (\S+) holds (\d+) records, made from (\d+) rows\.(?! Still)")
    user.clicks("3  Open Result")
    seen = desktop.wait(lambda seen: seen["opened"])

    assert len(user.actions) == 7
    assert Path(seen["opened"]) == tmp_path / "shop_deduplicated.xlsx" == tmp_path / outcome[1]
    (header, *best), (_, *every) = map(rows_of, (seen["opened"], tmp_path / "shop_deduplicated_all_rows.xlsx"))
    assert header[: len(rows_of(EXAMPLE)[2])] == rows_of(EXAMPLE)[2]
    assert int(outcome[2]) == len(best) < len(every) == int(outcome[3])
    cluster_of = {row[0]: row[header.index("cluster_id")] for row in every}
    assert sorted(cluster_of[row[0]] for row in best) == sorted(set(cluster_of.values()))
    decided = [records_of(one.decision) for one in in_force(Memory(beside(tmp_path / "shop.dfjob"), "match"))]
    assert len(decided) == doubtful > 0
    assert all(cluster_of[one.record] == cluster_of[other.record] for one, other in decided)
    assert (tmp_path / "shop.xlsx").read_bytes() == before and not seen["engine_loaded"]
    assert desktop.quit() == 0
    assert "Traceback" not in (tmp_path / "stderr.txt").read_text()
