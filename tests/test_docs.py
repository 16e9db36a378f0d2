import re
from pathlib import Path

import pytest

import dfarchitect
from tools.node_reference import PAGE, reference

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def test_the_node_reference_is_current():
    assert PAGE.read_text(encoding="utf-8") == reference(), "Run: uv run python tools/node_reference.py"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_job_in_the_manual_runs(bench):
    job = re.search(r"```json\n(.*?)```", (ROOT / "docs/jobs.md").read_text(encoding="utf-8"), re.S)[1]
    bench.table([["Name"], ["Ada Quillon"], ["Quillon, Ada"]], "customers.csv")
    dfarchitect.run(bench.file("manual.dfjob", job))
    assert (bench.folder / "clusters.csv").read_text().count(",1,2\n") == 2
