"""What a frame holds, and a frame for what is selected."""

from dfarchitect.designer.layout import CARD_HEIGHT, CARD_WIDTH, Area, Heights, card_areas
from dfarchitect.job.annotations import Frame
from dfarchitect.job.edits import Part
from dfarchitect.job.model import Job

TITLE_HEIGHT = 26
PADDING = 14


def held_by(job: Job, index: int) -> Part:
    """The nodes and notes whose middles are in the frame, and the frames that are wholly in it."""
    area = Area.of(job.frames[index])
    cards = ((name, (x + CARD_WIDTH / 2, y + CARD_HEIGHT / 2)) for name, (x, y) in job.layout.items())
    return Part(
        frozenset(name for name, middle in cards if area.holds(middle)).intersection(job.ids),
        frozenset(at for at, note in enumerate(job.notes) if area.holds(Area.of(note).centre)),
        frozenset(
            at
            for at, other in enumerate(map(Area.of, job.frames))
            if area.holds((other.x, other.y)) and area.holds((other.right, other.bottom))
            if other != area or at < index  # Of two that coincide, one has to be the outer.
        ),
    )


def with_contents(job: Job, part: Part) -> Part:
    for index in part.frames:
        part |= held_by(job, index)
    return part


def areas_of(job: Job, part: Part, heights: Heights | None = None) -> list[Area]:
    return [
        *(area for name, area in card_areas(job, heights).items() if name in part.nodes),
        *(Area.of(job.notes[index]) for index in part.notes),
        *(Area.of(job.frames[index]) for index in part.frames),
    ]


def frame_around(area: Area) -> Frame:
    frame = Frame(x=0, y=0).placed(area.x - PADDING, area.y - PADDING - TITLE_HEIGHT)
    return frame.resized(area.width + 2 * PADDING, area.height + 2 * PADDING + TITLE_HEIGHT)
