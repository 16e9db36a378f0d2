"""How a batch's pairs name their records, of which one may be a kept one."""

from dataclasses import replace

from dfarchitect.columns import HIDDEN_PREFIX, INTEGER, Column
from dfarchitect.matching.cluster_columns import CLUSTER_ID
from dfarchitect.matching.record_names import RecordNames

ROW_NUMBER = Column(f"{HIDDEN_PREFIX}number", INTEGER)


def for_a_batch(names: RecordNames) -> RecordNames:
    """Kept values are text. A kept record is in no output and has no row number, so the pair shows the clusters."""
    key = Column(names.key.name) if names.key else ROW_NUMBER
    return replace(names, key=key, shown=(CLUSTER_ID, *(Column(name) for name, _ in names.shown)))
