import re
import subprocess
import sys
from pathlib import Path

from tests.workbench import READ, node

GUIDE = Path(__file__).parents[2] / "docs/writing-a-node.md"


def install(bench, name, source):
    bench.file(f"site/{name}.py", source)
    bench.file(f"site/{name}-1.dist-info/METADATA", f"Metadata-Version: 2.1\nName: {name}\nVersion: 1\n")
    bench.file(f"site/{name}-1.dist-info/entry_points.txt", f"[dfarchitect.nodes]\n{name} = {name}\n")


def test_the_guides_plug_in_runs_beside_a_broken_one(bench, monkeypatch):
    install(bench, "initials", re.search(r"```python\n(.*?)```", GUIDE.read_text(encoding="utf-8"), re.S)[1])
    install(bench, "broken", "import nothing_like_this")
    monkeypatch.setenv("PYTHONPATH", str(bench.folder / "site"))
    bench.table([["name"], ["Ada Quillon"]])
    job = bench.job(READ, node("it", "initials", "read", column="name"))
    done = subprocess.run([sys.executable, "-m", "dfarchitect", "preview", job, "it"], capture_output=True, text=True)
    assert done.stdout == "name,name_initials\nAda Quillon,AQ\n"
    assert "The plug-in 'broken' did not load" in done.stderr
