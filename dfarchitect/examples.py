"""The example jobs, copied to where the user can change and run them."""

import shutil
from importlib.resources import files
from pathlib import Path

import platformdirs

from dfarchitect.errors import UserError, suggest
from dfarchitect.job.file import SUFFIX, load
from dfarchitect.job.model import Job

FIRST_EXAMPLE = "deduplicate"
FOR_NEWCOMERS = (FIRST_EXAMPLE, "profile", "standardize", "reviewed", "enrich", "cleanse")
_SHIPPED = Path(str(files("resources"))) / "examples"


def example_names() -> list[str]:
    return sorted(path.stem for path in _SHIPPED.glob(f"*{SUFFIX}"))


def shipped_examples() -> dict[str, Job]:
    """By name. Those for newcomers come first, and the others follow by title."""
    jobs = {name: load(_SHIPPED / f"{name}{SUFFIX}") for name in example_names()}
    return {name: jobs[name] for name in (*FOR_NEWCOMERS, *sorted(jobs, key=lambda name: jobs[name].title))}


def default_folder() -> Path:
    return platformdirs.user_documents_path() / "DF Architect examples"


def copy_examples(folder: Path) -> None:
    """Files that are there already stay as they are: the user may have changed them."""
    new = [name for name in example_names() if not (folder / f"{name}{SUFFIX}").exists()]
    try:
        for source in _SHIPPED.rglob("*"):
            relative = source.relative_to(_SHIPPED)
            if source.is_file() and relative.parts[0] != "output" and not (folder / relative).exists():
                (folder / relative).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(source, folder / relative)
    except OSError as error:
        raise UserError(f"Cannot copy the examples to {folder}: {error.strerror}.") from error
    for name in new:
        if (decisions := _SHIPPED / f"{name}.decisions.csv").exists():
            _decide(folder / f"{name}{SUFFIX}", decisions)


def _decide(job: Path, decisions: Path) -> None:
    """An example ships its review decisions as text, for its node `match`."""
    from dfarchitect.memory.exchange import import_decisions
    from dfarchitect.memory.file import Memory, beside

    import_decisions(Memory(beside(job), "match"), decisions)


def example_job(name: str) -> Path:
    """The user's own copy of an example."""
    if name not in example_names():
        raise UserError(f"There is no example '{name}'.{suggest(name, example_names())}")
    copy_examples(default_folder())
    return default_folder() / f"{name}{SUFFIX}"
