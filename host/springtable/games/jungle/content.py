"""The figurines, and the shape of content.toml."""

from pathlib import Path
from typing import Annotated, Literal, get_args

from msgspec import Meta, Struct

from springtable.rules.common import Length

FILE = Path(__file__).with_name("content.toml")

Artifact = Literal[
    "idol", "staff", "knife", "covenant", "diamond_eye", "mask", "ashes", "peace_pipe", "tablet"
]
Figurine = Literal["treasure", "trap", Artifact]
Grip = Literal["aimed", "tangled", "blind", "slipped"]

ARTIFACTS: tuple[Artifact, ...] = get_args(Artifact)
FIGURINES: tuple[Figurine, ...] = ("treasure", "trap", *ARTIFACTS)
MOST_TREASURES = 54  # all that the coins can pay for

Count = Annotated[int, Meta(ge=0, le=200)]


class Pile(Struct, frozen=True, forbid_unknown_fields=True):
    treasures: Annotated[int, Meta(ge=0, le=MOST_TREASURES)]
    traps: Count
    artifacts: Annotated[tuple[Artifact, ...], Meta(min_length=1)]

    def __post_init__(self) -> None:
        if len(set(self.artifacts)) < len(self.artifacts):
            raise ValueError("there is only one of each artifact, so list each once")

    @property
    def figurines(self) -> tuple[Figurine, ...]:
        treasure, trap = FIGURINES[:2]
        return (*[treasure] * self.treasures, *[trap] * self.traps, *self.artifacts)


class Card(Struct, frozen=True, forbid_unknown_fields=True):
    name: Annotated[str, Meta(pattern="^[^{}]+$")]
    power: str
    worth: Annotated[float, Meta(ge=0)]


class Simulated(Struct, frozen=True, forbid_unknown_fields=True):
    artifact_weight: Annotated[int, Meta(ge=1, le=20)]


class Content(Struct, frozen=True, forbid_unknown_fields=True):
    piles: dict[Length, Pile]
    grips: dict[Grip, Count]
    simulated: Simulated
    artifacts: dict[Artifact, Card]

    def __post_init__(self) -> None:
        for table, keys in ("piles", Length), ("grips", Grip), ("artifacts", Artifact):
            if absent := [key for key in get_args(keys) if key not in getattr(self, table)]:
                raise ValueError(f"[{table}] lacks {', '.join(absent)}. Add an entry for each")
        if not self.grips["blind"]:
            raise ValueError("grips.blind must be above 0, or the claw may never find anything")

    @property
    def grip_die(self) -> tuple[Grip, ...]:
        """Its faces keep one order, however a record has stored the table."""
        return tuple(grip for grip in get_args(Grip) for _ in range(self.grips[grip]))


def artifacts_in(figurines: tuple[Figurine, ...]) -> tuple[Artifact, ...]:
    return tuple(f for f in figurines if f != "treasure" and f != "trap")
