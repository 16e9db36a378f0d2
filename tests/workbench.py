"""Builds and runs small jobs in a test's own folder."""

import csv
import json

import dfarchitect
from dfarchitect.engine.executor import Options
from dfarchitect.engine.preview import previews
from dfarchitect.job.file import load
from dfarchitect.job.plan import make_plan


def node(node_id, node_type, source=None, /, **settings):
    return {"id": node_id, "type": node_type, "inputs": {"in": source} if source else {}, "settings": settings}


READ = node("read", "text_input", path="in.csv")


class Workbench:
    def __init__(self, folder):
        self.folder = folder

    def file(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def table(self, rows, name="in.csv"):
        with (self.folder / name).open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows(rows)
        return self.folder / name

    def job(self, *nodes, name="job.dfjob", **parts):
        return self.file(name, json.dumps({"format": 1, "nodes": nodes, **parts}))

    def plan(self, *nodes, types=None, **parts):
        path = self.job(*nodes, **parts)
        return make_plan(load(path), path, types=types)

    def problems(self, *nodes, **parts):
        return [str(problem) for problem in self.plan(*nodes, **parts).problems]

    def run(self, *nodes, **options):
        return dfarchitect.run(self.job(*nodes), **options)

    def preview(self, *nodes, port=None, options=None, whole=True):
        """What the last node gives."""
        *_, shown = previews(self.plan(*nodes), nodes[-1]["id"], port, options or Options(), whole=whole)
        return shown

    def apply(self, node_type, rows, /, port=None, **settings):
        """Send a literal table, header first, through one node, and get its columns as lists."""
        self.table(rows)
        read = node("read", "text_input", path="in.csv", separator=",", header_row=1)
        return self.preview(read, node("it", node_type, "read", **settings), port=port).rows.to_pydict()
