"""A private X server with the designer on it, worked with a real pointer and keyboard through xdotool."""

import json
import os
import select
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

from dfarchitect.node.knowledge_settings import Definition
from qkb import DEFAULT_SENSITIVITY

LABELS = dict(next(mark for mark in Definition.__metadata__ if hasattr(mark, "options")).options())
TOOLS = ("Xvfb", "openbox", "xdotool")
PATIENCE = 60


@contextmanager
def running(command, **options):
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


def read_line(stream):
    assert select.select([stream], [], [], PATIENCE)[0], "No answer came."
    return stream.readline()


class Desktop(ExitStack):
    def __init__(self, folder):
        super().__init__()
        self.folder = folder

    def start(self):
        quiet = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "text": True}
        screen = ["Xvfb", "-displayfd", "1", "-screen", "0", "1366x768x24", "-nolisten", "tcp", "-noreset"]
        number = read_line(self.enter_context(running(screen, **quiet)).stdout).strip()
        self.environment = os.environ | {"DISPLAY": f":{number}", "QT_QPA_PLATFORM": "xcb"}
        manage = ["openbox", "--config-file", Path(__file__).with_name("openbox.xml"), "--startup", "echo ready"]
        manager = running(manage, env=self.environment, **quiet)
        read_line(self.enter_context(manager).stdout)

    def launch(self, *arguments, probe="probe.py", blank_job=True):
        """With no arguments, it goes past the welcome screen to a blank job unless told not to."""
        command = [sys.executable, Path(__file__).with_name(probe), *arguments]
        errors = self.enter_context((self.folder / "stderr.txt").open("a"))
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": errors, "text": True}
        self.designer = self.enter_context(running(command, env=self.environment, cwd=self.folder, **pipes))
        self.wait(lambda seen: seen["active"] in ("MainWindow", "QMessageBox"))
        if blank_job and not arguments:
            self.key("ctrl+n")
            self.wait(lambda seen: seen["title"].startswith("Untitled"))

    def look(self):
        print(file=self.designer.stdin, flush=True)
        line = read_line(self.designer.stdout)
        assert line, (self.folder / "stderr.txt").read_text()
        return json.loads(line)

    def wait(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition(seen := self.look()):
            assert time.monotonic() < deadline, (seen, (self.folder / "stderr.txt").read_text())
            time.sleep(0.02)
        return seen

    def xdotool(self, *words):
        subprocess.run(["xdotool", *map(str, words)], env=self.environment, check=True, timeout=PATIENCE)

    def key(self, *keys):
        self.xdotool("key", *keys)

    def type(self, text):
        self.xdotool("type", "--delay", 2, text)

    def click(self, point, times=1):
        self.xdotool("mousemove", *point, "click", "--repeat", times, "--delay", 20, 1)

    def drag(self, start, end):
        self.xdotool("mousemove", *start, "mousedown", 1)
        for share in (0.3, 0.6, 0.9, 1):
            self.xdotool("mousemove", *(round(a + (b - a) * share) for a, b in zip(start, end, strict=True)))
            self.look()  # Lets the window see this move before the next.
        self.xdotool("mouseup", 1)

    def build(self, node, column, row):
        """Find a node in the palette, drag it to a cell of the canvas, wire it and fill in its form."""
        new = node["type"]
        self.key("alt+9")
        self.type(new)
        seen = self.wait(lambda seen: seen["searched"] == new)
        left, top = seen["canvas"]
        self.drag(seen["palette"][new], (left + 115 + 220 * column, top + 60 + 110 * row))
        seen = self.wait(lambda seen: new in seen["nodes"] and not seen["busy"])  # Its ports are then in place.
        for port, source in node.get("inputs", {}).items():
            self.drag(seen["nodes"][source]["out"], seen["nodes"][new][port])
            self.wait(lambda seen, source=source: [source, new] in seen["wires"])
        self.click(seen["nodes"][new]["at"], times=2)
        if clear := self.wait(lambda seen: seen["form"] and seen["form"]["settled"])["form"]["clear"]:
            self.click(clear)
            self.wait(lambda seen: not seen["form"]["clear"])
        self.fill("name", node["id"])
        for place, value in leaves(node["settings"]):
            self.fill(place, value)
        self.click(self.wait(lambda seen: seen["form"]["settled"])["form"]["ok"])
        self.wait(lambda seen: node["id"] in seen["nodes"] and seen["active"] == "MainWindow")

    def fill(self, place, value):
        # Once the form has settled, no error will come or go and move its fields.
        form = self.wait(lambda seen: seen["form"] and seen["form"]["settled"])["form"]
        if place not in form["editors"]:
            self.click(form["add"][max((at for at in form["add"] if place.startswith(f"{at}/")), key=len)])
            form = self.wait(lambda seen: place in seen["form"]["editors"] and seen["form"]["settled"])["form"]
        self.click(form["editors"][place])
        self.key("ctrl+a")
        self.type(LABELS.get(value, str(value)) if place.endswith("definition") else str(value))
        self.key("Delete")  # Declines a longer completion.
        if place != "name" and value != DEFAULT_SENSITIVITY:
            self.wait(lambda seen: dict(leaves(seen["form"]["settings"])).get(place) == value)

    def save_as(self, name):
        self.key("ctrl+s")
        self.wait(lambda seen: seen["active"] == "QFileDialog")
        self.key("ctrl+a")
        self.type(name)
        self.key("Return")
        self.wait(lambda seen: seen["title"] == f"{name}.dfjob – DF Architect" and seen["active"] == "MainWindow")

    def preview(self, node_id):
        """Waits for the rows that F5 brings. Auto-preview's may be there first, and vanish when the key arrives."""
        self.click(self.wait(lambda seen: node_id in seen["nodes"] and not seen["busy"])["nodes"][node_id]["at"])
        earlier = self.wait(lambda seen: seen["selected"] == [node_id] and not seen["busy"])["result"]
        self.key("F5")
        seen = self.wait(lambda seen: seen["previewed"] == node_id and seen["result"] != earlier and not seen["busy"])
        return seen["rows"]

    def run(self):
        self.key("F9")
        return self.wait(lambda seen: seen["log"].startswith("The run") and not seen["busy"])["log"]

    def quit(self):
        self.key("ctrl+q")
        return self.designer.wait(PATIENCE)


def leaves(value, place=""):
    if isinstance(value, dict | list):
        for key, entry in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(entry, f"{place}/{key}".lstrip("/"))
    else:
        yield place, value
