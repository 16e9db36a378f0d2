"""Notes and frames: what a job's canvas holds for its readers. They have no effect on a run."""

from typing import Annotated, Literal, Self, get_args

from pydantic import BaseModel, ConfigDict, Field

MAX_ANNOTATIONS = 200
"""Of notes, and again of frames."""
MAX_NOTE_CHARACTERS = 5_000
MAX_TITLE_CHARACTERS = 200
MIN_WIDTH, MIN_HEIGHT = 80, 40
_FARTHEST = 10_000_000

Tint = Literal["yellow", "green", "blue", "purple", "red", "grey"]
TINTS: tuple[Tint, ...] = get_args(Tint)
_Coordinate = Annotated[int, Field(ge=-_FARTHEST, le=_FARTHEST)]


class _Box(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    x: _Coordinate
    y: _Coordinate
    width: int = Field(200, ge=MIN_WIDTH)
    height: int = Field(80, ge=MIN_HEIGHT)

    @classmethod
    def largest_side(cls) -> int:
        return 1_000_000

    def moved(self, right: float, down: float) -> Self:
        return self.placed(self.x + right, self.y + down)

    def placed(self, x: float, y: float) -> Self:
        x, y = (min(max(round(value), -_FARTHEST), _FARTHEST) for value in (x, y))
        return self.model_copy(update={"x": x, "y": y})

    def resized(self, width: float, height: float) -> Self:
        """To the nearest size that is allowed."""
        width = min(max(round(width), MIN_WIDTH), self.largest_side())
        height = min(max(round(height), MIN_HEIGHT), self.largest_side())
        return self.model_copy(update={"width": width, "height": height})

    def model_post_init(self, context: object, /) -> None:
        if max(self.width, self.height) > self.largest_side():
            raise ValueError(f"A {type(self).__name__.lower()} can be at most {self.largest_side():,} wide and high.")


class Note(_Box):
    text: str = Field("", max_length=MAX_NOTE_CHARACTERS)
    colour: Tint = "yellow"

    @classmethod
    def largest_side(cls) -> int:
        return 4_000


class Frame(_Box):
    """It holds whatever lies inside it, and so keeps no list of members."""

    title: str = Field("", max_length=MAX_TITLE_CHARACTERS)
    colour: Tint = "blue"


Annotation = Note | Frame
