"""The pieces, the moves and the state."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from springtable.rules import Move, Options
from springtable.rules.common import Length, leaders

HAND = 3
ACTIONS = 2
REFUSAL_ACTIONS = 2
GATES = 5
FULL_WATER = 3
LAUNCH_GRASS = 2
TARGETS = {"full": 1000, "short": 500}

Ending = Literal["fortune", "cap"]
Phase = Literal["deal", "beef", "lots", "act", "gate", "bloom", "draw", "permit", "over"]
Forfeit = Literal["grass", "cow"]


class RawhideOptions(Options, frozen=True):
    length: Length = "full"
    max_rounds: Annotated[int, Meta(ge=1, le=1000)] = 50


class Build(Move, frozen=True):
    border: int


class Hang(Move, frozen=True):
    """Replace a fence of the new enclosure with a gate."""

    border: int


class Bloom(Move, frozen=True):
    territory: int


class Launch(Move, frozen=True):
    card: int


class Drive(Move, frozen=True):
    to: int
    forfeit: Forfeit | None = None  # what to give up, if the herd has no water for this step


class Allow(Move, frozen=True):
    pass


class Refuse(Move, frozen=True):
    pass


class Herd(Struct, frozen=True):
    card: int
    at: int
    cows: int
    water: int = FULL_WATER
    grass: int = LAUNCH_GRASS


class Gate(Struct, frozen=True):
    border: int
    owner: int


class Trip(Struct, frozen=True):
    """A drive that is over, kept for the end screen."""

    card: int
    fate: Literal["sold", "perished", "abandoned"]
    cows: int  # at the end
    dollars: int = 0


class Ranch(Struct, frozen=True):
    """All that everyone knows of one player."""

    dollars: int = 0
    gates_left: int = GATES
    herd: Herd | None = None
    trail: tuple[int, ...] = ()  # where the latest herd has been
    trips: tuple[Trip, ...] = ()


class Position(Struct, frozen=True, kw_only=True):
    """What lies face up on the table."""

    phase: Phase = "deal"
    ranches: tuple[Ranch, ...]
    grass: frozenset[int]
    fences: frozenset[int] = frozenset()
    gates: tuple[Gate, ...] = ()
    discards: tuple[int, ...] = ()
    mover: int = 0
    turns: int = 0  # finished so far
    actions: int = ACTIONS  # left in this turn, counting one that is under way
    undecided: tuple[int, ...] = ()  # seats yet to say whether they ate beef
    built: int | None = None  # the fence that has just earned a gate
    asking: Drive | None = None  # the step that waits for permission
    refused: frozenset[int] = frozenset()  # the gates that stayed shut this turn
    ending: Ending | None = None

    @property
    def ranch(self) -> Ranch:
        return self.ranches[self.mover]

    @property
    def barriers(self) -> frozenset[int]:
        """A gate closes an area as well as a fence does."""
        return self.fences.union(gate.border for gate in self.gates)

    @property
    def richest(self) -> tuple[int, ...]:
        dollars = [ranch.dollars for ranch in self.ranches]
        return leaders(dollars) if any(dollars) else ()

    def owner_of(self, border: int) -> int | None:
        return next((gate.owner for gate in self.gates if gate.border == border), None)


class State(Position, frozen=True, kw_only=True):
    hands: tuple[tuple[int, ...], ...]
    pile: tuple[int, ...]  # in no order, since each draw is a roll
