"""The cleanse example from discovery to export, with a real pointer and keyboard.

With SCREENSHOTS set to a folder, it leaves a picture of each step there. That needs scrot.
"""

import csv
import os
import shutil
import subprocess
from importlib.resources import files
from pathlib import Path

from qkb.domains.published import published


class Steward:
    def __init__(self, desktop):
        self.desktop, self.key, self.type = desktop, desktop.key, desktop.type

    def sees(self, text="", *, window=None, also=lambda seen: True):
        def is_in_front(seen):
            return seen["size"] and window in (None, seen["active"])

        # A message in the status bar may be gone before the work that follows it has ended.
        self.desktop.wait(lambda seen: is_in_front(seen) and text in seen["text"])
        return self.desktop.wait(lambda seen: is_in_front(seen) and not seen["busy"] and also(seen))

    def click(self, start):
        """The field, button or tab of that name, or else the first whose name starts so."""

        def fitting(seen):
            return sorted(name for name in seen["places"] if name.startswith(start))

        seen = self.sees(also=fitting)
        self.desktop.click(seen["places"][fitting(seen)[0]])

    def rows(self, view, also=lambda rows: True):
        def cells(seen):
            return [row["cells"] for row in seen["rows"][view]]

        return cells(self.sees(also=lambda seen: view in seen["rows"] and also(cells(seen))))

    def pick(self, view, first_cell):
        def places(seen):
            return [row["at"] for row in seen["rows"].get(view, ()) if row["cells"][0] == first_cell]

        self.desktop.click(places(self.sees(also=places))[0])

    def answer(self, text):
        self.sees(window="Question")
        self.type(text)
        self.key("Return")

    def picture(self, name):
        width, height = self.sees()["size"]
        assert width <= 1366 and height <= 768
        if folder := os.environ.get("SCREENSHOTS"):
            subprocess.run(
                ["scrot", "-d", "1", "-o", Path(folder) / f"{name}.png"], env=self.desktop.environment, check=True
            )


def copy_example(folder):
    examples = Path(str(files("resources") / "examples"))
    shutil.copy(examples / "cleanse.dfjob", folder)
    shutil.copytree(examples / "supplier_knowledge", folder / "supplier_knowledge")
    (folder / "data").mkdir()
    shutil.copy(examples / "data" / "towns.csv", folder / "data")
    marked_up = "S99,<b>Kiln</b> & Sons,Fernby,Northmoor,N1 204,30,14/03/2019,kiln@example.com\n"
    (folder / "data" / "suppliers.csv").write_text((examples / "data" / "suppliers.csv").read_text() + marked_up)


def discover_and_publish(steward):
    steward.key("ctrl+k")
    steward.sees("Jobs use version 1", window="KnowledgeWindow")
    steward.pick("Domains", "Region")
    steward.picture("01-values")
    steward.pick("Domains", "Supplier")
    steward.click("Discover")
    steward.sees(also=lambda seen: "Sample" in seen["places"])
    steward.picture("02-sample")
    steward.key("alt+d")
    proposed = {row[0]: row[1:3] for row in steward.rows("Proposals", bool)}
    assert proposed["Yewbridge Printing House"] == ["3", "Correct"]
    assert proposed["Yewbrigde Printing House"] == ["1", "Error → Yewbridge Printing House"]
    steward.picture("03-proposals")
    steward.pick("Proposals", "Yewbridge Printing House")
    steward.key("a", "a")
    steward.pick("Proposals", "<b>Kiln</b> & Sons")
    steward.key("r")
    steward.sees("is not saved yet, and has 2 unpublished changes: Supplier")
    steward.key("ctrl+t")
    steward.type("yewbridge printng house")
    steward.sees("→ Yewbridge Printing House")
    steward.picture("04-accepted")

    steward.pick("Domains", "Place")
    steward.click("Rules Across Fields")
    steward.key("ctrl+t")
    steward.type("SV\tN1 204")
    steward.sees(": Southvale's postcodes start with S")
    steward.picture("05-composite")

    steward.click("Publish")
    steward.sees("Supplier: added value Yewbridge Printing House", window="Question")
    steward.picture("06-publish")
    steward.key("Return")
    steward.sees("Jobs use version 2")
    steward.key("ctrl+w")
    steward.sees(window="MainWindow")


def review(steward):
    steward.key("F7")
    steward.sees("Probably misspelt", window="ReviewWindow")
    steward.picture("07-suggested")
    steward.pick("Values", "Ostlevrane")
    steward.sees("2 records with “Ostlevrane”")
    assert [row[:2] for row in steward.rows("Records", lambda rows: len(rows) == 2)] == [
        ["Suggested", "S06"],
        ["Suggested", "S24"],
    ]
    steward.key("r")
    steward.sees("Rejected “Ostlevrane”")
    steward.key("ctrl+z")
    steward.sees("Undone")
    steward.key("a")
    steward.sees("Approved “Ostlevrane”")

    steward.click("New")
    steward.pick("Values", "<b>Kiln</b> & Sons")
    steward.sees("1 record with “<b>Kiln</b> & Sons”")
    steward.key("r", "Left")
    steward.pick("Values", "Mistral Hardwrae")
    steward.key("t")
    steward.sees(window="Question")
    steward.picture("08-retype")
    steward.answer("Mistral Hardware")
    steward.sees("Corrected “Mistral Hardwrae”", window="ReviewWindow")
    steward.click("Corrected")
    corrected = steward.rows("Values", lambda rows: "Ostlevrane" in [row[0] for row in rows])
    assert {row[0]: row[2] for row in corrected}["Ostlevrane"] == "Ostlervane Office Supplies"
    steward.picture("09-corrected")

    steward.pick("Domains", "Town")
    steward.pick("Values", "Wetley")
    steward.sees("2 records with “Wetley”")
    steward.rows("Records", lambda rows: len(rows) == 2)
    steward.key("Tab")
    steward.sees("1 record:")
    steward.picture("10-one-record")
    assert "→ Wexley  (2)" in steward.sees()["places"]
    steward.key("2")
    assert steward.rows("Records", lambda rows: len(rows) == 1)[0][1] == "S24"
    steward.pick("Domains", "Postcode")
    steward.sees("Retype one")
    steward.picture("11-invalid")


def test_the_example_goes_from_discovery_through_publishing_and_review_to_export(desktop, tmp_path):
    copy_example(tmp_path)
    desktop.launch("cleanse.dfjob", probe="steward_probe.py")
    steward = Steward(desktop)
    discover_and_publish(steward)
    review(steward)

    steward.click("Export")
    steward.sees(window="ExportDialog")
    steward.picture("12-export")
    steward.key("Return")
    steward.sees("Exported 25 records to cleanse_result.csv.")
    with (tmp_path / "cleanse_result.csv").open(encoding="utf-8") as file:
        records = {row["Id"]: row for row in csv.DictReader(file)}

    def outcome(record, column):
        return records[record][f"{column}_Status"], records[record][f"{column}_Output"]

    assert outcome("S18", "Supplier") == ("Corrected", "Yewbridge Printing House")
    assert outcome("S06", "Supplier") == outcome("S24", "Supplier") == ("Corrected", "Ostlervane Office Supplies")
    assert outcome("S22", "Supplier") == ("Corrected", "Mistral Hardware")
    assert outcome("S99", "Supplier") == ("Invalid", "<b>Kiln</b> & Sons")
    assert (outcome("S12", "Town"), outcome("S24", "Town")) == (("Corrected", "Wexley"), ("Suggested", "Wetley"))
    assert outcome("S13", "Postcode") == ("Invalid", "N7 581")

    steward.click("Teach")
    steward.sees("Left out, as being about particular records: 1 decision", window="QMessageBox")
    steward.key("Return")
    steward.sees("The draft is saved, and has 4 unpublished changes", window="KnowledgeWindow")
    steward.picture("13-taught")
    steward.key("alt+p")
    steward.sees(window="Question")
    steward.key("Return")
    assert not steward.sees("Jobs use version 3")["engine_loaded"]
    assert (
        published(tmp_path / "supplier_knowledge").domain("Supplier").leader_of("Mistral Hardwrae")
        == "Mistral Hardware"
    )
    # The X server objects when a request about a window arrives after the window has closed.
    assert [line for line in (tmp_path / "stderr.txt").read_text().splitlines() if "qt.qpa.xcb" not in line] == []
