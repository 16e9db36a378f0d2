"""Says for which nodes a memory file holds anything."""

from pathlib import Path

from dfarchitect.memory.file import MEMORY, Memory


def holds_anything(memory: Memory) -> bool:
    """Decisions, be they undone, or cluster ids."""
    with MEMORY.reading(memory.path) as database:
        query = "SELECT 1 FROM actions WHERE topic = ?1 UNION ALL SELECT 1 FROM id_runs WHERE topic = ?1 LIMIT 1"
        return bool(database and database.execute(query, (memory.topic,)).fetchone())


def topics(path: Path) -> list[str]:
    """Those under which the file has any decisions."""
    with MEMORY.reading(path) as database:
        rows = database.execute("SELECT DISTINCT topic FROM actions ORDER BY topic") if database else ()
        return [topic for (topic,) in rows]
