"""The numbers, the moves and the state."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from springtable.games.jungle.content import Artifact, Card, Figurine, Grip
from springtable.rules import Move, Options
from springtable.rules.common import Length, leaders, others

COINS = 708
PURSE = 10
TREASURE = 12
FINE = 10
KNIFE_CUT = 2
MOST_DIGS = 3
TABLET_DIGS = 4
MOST_IN_A_GRAB = 9

# The drawn claw stops over these spots, counted along each row from the front left.
COLUMNS, ROWS = 4, 3
SPOTS = COLUMNS * ROWS
CHUTE = 0
MIDDLE = 6

Ending = Literal["uncovered", "cap"]
Report = Literal["haul", "jam", "return", "missing"]
Phase = Literal[
    "lots", "stir", "ask", "vote", "mask", "verdict",
    "dig", "steer", "grab", "lift", "draw", "haul", "check", "found", "onward",
    "payout", "return", "value", "bid", "sale", "over",
]  # fmt: skip


class JungleOptions(Options, frozen=True):
    length: Length = "short"
    max_turns: Annotated[int, Meta(ge=1, le=2000)] = 240


class Request(Move, frozen=True):
    digs: int


class Vote(Move, frozen=True):
    grant: bool


class Steer(Move, frozen=True):
    spot: int


class Drop(Move, frozen=True):
    spot: int


class OnScreen(Move, frozen=True):
    """Leave the cabinet alone, and make this dig with the drawn claw."""


class Dug(Move, frozen=True):
    """A cabinet's dig is over. `chute` is what it counted, or None if nobody knows."""

    chute: Annotated[int, Meta(ge=0, le=MOST_IN_A_GRAB)] | None
    simulated: bool = False
    jammed: bool = False


class ItDug(Move, frozen=True):
    """The digger's word that a real cabinet dug, when the table could not tell."""


class Read(Move, frozen=True):
    """The tag reader's answer. None is a tag that it does not know."""

    figurine: Figurine | None


class Name(Move, frozen=True):
    figurine: Figurine


class Unname(Move, frozen=True):
    figurine: Figurine


class Done(Move, frozen=True):
    pass


class Jam(Move, frozen=True):
    pass


class Missing(Move, frozen=True):
    figurine: Figurine


class Confirm(Move, frozen=True):
    pass


class Dispute(Move, frozen=True):
    pass


class Correct(Move, frozen=True):
    pass


class Onward(Move, frozen=True):
    dig: bool


class Value(Move, frozen=True):
    gold: int


class Bid(Move, frozen=True):
    gold: int


class Explorer(Struct, frozen=True):
    gold: int = PURSE
    artifacts: tuple[Artifact, ...] = ()
    # For the story, and for anyone who keeps count of grudges.
    treasures: int = 0
    trapped: int = 0
    granted: int = 0
    denied: int = 0


class Turn(Struct, frozen=True):
    digger: int = 0
    asked: int = 0
    granted: bool | None = None
    hauls: tuple[tuple[Figurine, ...], ...] = ()  # one for each dig made
    finds: tuple[Figurine, ...] = ()  # out of the machine, and not yet settled
    by_hand: tuple[Figurine, ...] = ()  # those that came out of a real cabinet
    trapped: bool = False


class Grab(Struct, frozen=True):
    """One dig of the drawn claw."""

    start: int
    spot: int
    grip: Grip | None = None
    caught: tuple[Figurine, ...] = ()


class Haul(Struct, frozen=True):
    """What came out of a cabinet, while it is being identified."""

    chute: int | None
    named: tuple[Figurine, ...] = ()
    tapped: bool = False  # someone's word went into it, so it needs a second opinion
    misread: bool = False


class Lot(Struct, frozen=True):
    artifact: Artifact
    value: int | None = None
    owner: int | None = None


class State(Struct, frozen=True):
    explorers: tuple[Explorer, ...]
    bank: int
    inside: tuple[Figurine, ...]
    phase: Phase = "lots"
    turns: int = 0  # finished so far
    refusals: int = 0  # turns in a row without a dig
    turn: Turn = Turn()
    undecided: tuple[int, ...] = ()
    discarded: tuple[Figurine, ...] = ()
    missing: tuple[Figurine, ...] = ()
    gains: tuple[int, ...] = ()  # by seat, from the payout or the sale on show
    lot: Lot | None = None
    ending: Ending | None = None
    # The drawn claw.
    surface: tuple[Figurine, ...] = ()  # what lies on top, from the spot after the chute
    aim: int = CHUTE
    grab: Grab | None = None
    # A real cabinet.
    has_cabinet: bool = False
    haul: Haul | None = None
    clerk: int = 0  # who is telling the table what happened
    report: Report | None = None
    lost: Figurine | None = None
    # Secret while the phase is "vote" or "bid". None is no card yet, or no bid.
    votes: tuple[bool | None, ...] = ()
    bids: tuple[int | None, ...] = ()

    def rivals_of(self, seat: int) -> tuple[int, ...]:
        return others(seat, len(self.explorers))


class View(Struct, frozen=True):
    seat: int | None
    cards: dict[Artifact, Card]  # those in this game
    explorers: tuple[Explorer, ...]
    inside: tuple[Figurine, ...]
    phase: Phase
    turns: int
    refusals: int
    turn: Turn
    undecided: tuple[int, ...]
    missing: tuple[Figurine, ...]
    gains: tuple[int, ...]
    lot: Lot | None
    ending: Ending | None
    surface: tuple[Figurine, ...]
    aim: int
    grab: Grab | None
    haul: Haul | None
    clerk: int
    report: Report | None
    lost: Figurine | None
    votes: tuple[bool | None, ...]
    bids: tuple[int | None, ...]

    def holder(self, artifact: Artifact) -> int | None:
        return holder(self.explorers, artifact)

    @property
    def richest(self) -> tuple[int, ...]:
        return richest(self.explorers)


def holder(explorers: tuple[Explorer, ...], artifact: Artifact) -> int | None:
    return next((seat for seat, e in enumerate(explorers) if artifact in e.artifacts), None)


def richest(explorers: tuple[Explorer, ...]) -> tuple[int, ...]:
    return leaders(explorer.gold for explorer in explorers)


def partners_needed(players: int) -> int:
    """Treasure is shared when exactly this many of the digger's rivals granted."""
    return 2 if players >= 5 else 1


def digger_has(state: State, artifact: Artifact) -> bool:
    return artifact in state.explorers[state.turn.digger].artifacts
