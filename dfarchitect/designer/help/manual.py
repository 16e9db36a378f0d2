"""Finds the manual's pages, in an installed copy or in a checkout."""

from importlib.resources import files
from pathlib import Path

_RESOURCES = Path(str(files("resources"))).resolve()
ROOT = shipped if (shipped := _RESOURCES / "manual").is_dir() else _RESOURCES.parent
"""It holds README.md and docs/."""


def page(name: str) -> Path:
    return ROOT / "docs" / f"{name}.md"


def pages() -> dict[Path, str]:
    """With their titles: the README, the tutorial and the tasks, and then the rest by title."""
    first = [ROOT / "README.md", page("tutorial"), *sorted(ROOT.glob("docs/tasks/*.md"))]
    rest = sorted(set(ROOT.glob("docs/*.md")) - {*first, page("nodes")}, key=lambda path: _title(path).casefold())
    return {path: _title(path) for path in (*first, *rest) if path.is_file()}


def _title(path: Path) -> str:
    with path.open(encoding="utf-8") as file:
        return next((line[2:].strip().replace("`", "") for line in file if line.startswith("# ")), path.stem)
