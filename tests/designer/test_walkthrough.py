"""The main job, built from an empty canvas with a real pointer and keyboard."""

import subprocess
import sys

import psutil

from dfarchitect.job import file
from tests.designer.studio import node

CONTACTS = """\
Name,Address,Place,Phone
Mr. Robert Quillon,12 Elm Street,"Dover, DE 19901",302-555-0142
"Quillon, Bob",12 Elm St,"Dover, Delaware",555-0142
Ada Vask,7 Mill Road,"Salem, OR 97301",(503) 555-0117
Ilse Brandt,480 Harbor Avenue,"Reno, NV 89501",775.555.0190
Ms. Ilse Brandt,480 Harbor Ave,"Sparks, NV",
Oren Tull,12 Elm Street,"Dover, DE 19901",302-555-0166
"""


def fields(*rows):
    return [dict(zip(("column", "definition", "sensitivity"), row, strict=False)) for row in rows]


TIDIED = fields(("Name", "name"), ("Address", "address"), ("Phone", "phone"))
STRICT = fields(("Name", "name"), ("Address", "address", 75), ("Place_city", "city"))
LOOSE = fields(("Name", "name"), ("Address", "address", 50))
STRICT_KEYS = [["Name_code", "Address_code", "Place_city_code"]]
CELLS = {
    (0, 0): node("read", "text_input", path="${input}"),
    (1, 0): node("place", "parse", "read", column="Place", definition="city_state_postal"),
    (2, 0): node("name", "parse", "place", column="Name", definition="name"),
    (3, 0): node("tidy", "standardize", "name", fields=TIDIED),
    (2, 1): node("strict_codes", "match_codes", "tidy", fields=STRICT),
    (3, 1): node("strict_clusters", "cluster", "strict_codes", conditions=STRICT_KEYS),
    (4, 1): node("write_strict", "text_output", "strict_clusters", path="strict.csv"),
    (2, 2): node("loose_codes", "match_codes", "tidy", fields=LOOSE),
    (3, 2): node("loose_clusters", "cluster", "loose_codes", conditions=[["Name_code", "Address_code"]]),
    (4, 2): node("write_loose", "text_output", "loose_clusters", path="loose.csv"),
}


def build_walkthrough(desktop, source):
    desktop.key("ctrl+e")
    desktop.wait(lambda seen: seen["active"] == "VariablesDialog")
    desktop.type(f"input\t{source}")
    desktop.key("Return", "Return")
    desktop.wait(lambda seen: seen["active"] == "MainWindow")
    for cell, wanted in CELLS.items():
        desktop.build(wanted, *cell)


def test_a_job_built_by_hand_gives_the_same_bytes_headless(desktop, tmp_path):
    (tmp_path / "contacts.csv").write_text(CONTACTS)
    desktop.launch()
    build_walkthrough(desktop, "contacts.csv")
    assert desktop.preview("place")[0]["Place_city"] == "Dover"
    assert [row["cluster_size"] for row in desktop.preview("strict_clusters")] == list("221111")
    assert not (tmp_path / "strict.csv").exists()
    desktop.save_as("contacts")
    workers = psutil.Process(desktop.designer.pid).children()
    assert desktop.quit() == 0
    assert workers and not [worker for worker in workers if worker.is_running()]
    saved = file.load(tmp_path / "contacts.dfjob").nodes
    assert [one.model_dump(exclude={"disabled"}) for one in saved] == list(CELLS.values())

    desktop.launch("contacts.dfjob")
    assert "contacts.dfjob" in desktop.look()["title"]
    assert [row["cluster_size"] for row in desktop.preview("loose_clusters")] == list("222211")
    assert "Wrote 6 rows" in desktop.run()
    assert desktop.quit() == 0
    assert "Traceback" not in (tmp_path / "stderr.txt").read_text()

    outputs = [tmp_path / "strict.csv", tmp_path / "loose.csv"]
    from_designer = [output.read_bytes() for output in outputs]
    for output in outputs:
        output.unlink()
    subprocess.run([sys.executable, "-m", "dfarchitect", "run", "contacts.dfjob"], cwd=tmp_path, check=True)
    assert [output.read_bytes() for output in outputs] == from_designer
