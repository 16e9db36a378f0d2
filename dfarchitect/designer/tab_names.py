"""Names the tabs so that no two read the same."""

from collections.abc import Sequence
from pathlib import Path


def told_apart(path: Path, others: Sequence[Path]) -> str:
    """The file's name, with as much of its folder as sets it apart from the others of that name."""
    rivals = [other.parent.parts for other in others if other.name == path.name and other != path]
    if not rivals:
        return path.name
    folder = path.parent.parts
    depth = next((n for n in range(1, len(folder)) if all(rival[-n:] != folder[-n:] for rival in rivals)), len(folder))
    return f"{path.name} ({Path(*folder[-depth:])})"
