"""The pieces, the moves and the state."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from springtable.rules import Move, Options
from springtable.rules.common import Length

PLAYERS = (3, 4, 5)
ACTIVATIONS = 2
DIE = 6
# These two keep a ditherer from holding up the table for ever.
MOST_LIFTS = 12
MOST_REPORTS = 6

Kind = Literal["infantry", "tank", "artillery"]
Weapon = Literal[Kind, "mine"]
Card = Literal["approve", "deny", "backstab"]
Ending = Literal["objective", "last_army", "cap"]
Phase = Literal[
    "objectives",
    "lay",
    "sow",
    "lots",
    "order",
    "combat",
    "card",
    "say",
    "reveal",
    "dare",
    "press",
    "landing",
    "scatter",
    "over",
]


class FrienemiesOptions(Options, frozen=True):
    length: Length = "full"
    max_rounds: Annotated[int, Meta(ge=1, le=200)] = 20


class Mine(Move, frozen=True):
    """Lay a mine here, or lift the one that is here."""

    hex: int


class March(Move, frozen=True):
    unit: int
    to: int


class Attack(Move, frozen=True):
    unit: int
    target: int


class Lay(Move, frozen=True):
    card: Card


class Say(Move, frozen=True):
    yes: bool


class Enter(Move, frozen=True):
    pass


class Withdraw(Move, frozen=True):
    pass


class Press(Move, frozen=True):
    pass


class RealPress(Move, frozen=True):
    """A press that a real board felt, so the players can see where a wreck lands."""


class Land(Move, frozen=True):
    hex: int | None  # None is off the board


class Confirm(Move, frozen=True):
    hex: int | None  # so that it cannot confirm a correction that its sender has not seen


class Unit(Struct, frozen=True):
    id: int
    seat: int
    kind: Kind
    at: int
    at_risk: bool = False  # it has stepped onto a foreign hex, and may yet be blown off it


class Loss(Struct, frozen=True):
    unit: Unit
    by: int | None  # nobody is credited with their own unit
    weapon: Weapon
    round: int


class Deed(Struct, frozen=True):
    seat: int
    kind: Literal["trod", "survived", "approve", "backstab"]
    at: int


class Field(Struct, frozen=True):
    """What everyone can see on the board, and what everyone has seen happen."""

    units: tuple[Unit, ...]
    losses: tuple[Loss, ...] = ()
    craters: tuple[int, ...] = ()
    cleared: tuple[int, ...] = ()  # pressed, and found empty
    deeds: tuple[Deed, ...] = ()

    def unit(self, id: int) -> Unit:
        return next(unit for unit in self.units if unit.id == id)

    def unit_at(self, hex: int | None) -> Unit | None:
        return next((unit for unit in self.units if unit.at == hex), None)

    def army(self, seat: int) -> list[Unit]:
        return [unit for unit in self.units if unit.seat == seat]

    def kills(self, seat: int) -> list[Loss]:
        return [loss for loss in self.losses if loss.by == seat]


class Turn(Struct, frozen=True):
    seat: int = 0
    number: int = 0  # of the turns before it
    used: tuple[int, ...] = ()  # the units activated so far
    active: int | None = None  # the last of them, until it has attacked or died
    steps: int = 0  # that the active unit has left
    route: tuple[int, ...] = ()  # the hexes that it has yet to enter
    target: int | None = None


class Wreck(Struct, frozen=True):
    """A unit that a mine has thrown. `at` is the hex that it left, or has now come down on."""

    unit: Unit
    at: int
    is_real: bool
    reports: int = 0
    reporter: int | None = None
    reported: int | None = None

    @property
    def can_be_reported(self) -> bool:
        return self.reports < MOST_REPORTS


class State(Struct, frozen=True):
    field: Field
    lifts: tuple[int, ...]  # how often each seat has taken a mine back up
    # The secrets.
    mines: tuple[int, ...]  # spent ones too
    objectives: tuple[int, ...]
    hands: tuple[tuple[Card, ...], ...]
    deck: tuple[Card, ...]  # in no order: each draw is a roll
    discards: tuple[Card, ...] = ()
    face_down: Card | None = None
    # The rest is public.
    phase: Phase = "objectives"
    first: int = 0
    turn: Turn = Turn()
    undecided: tuple[int, ...] = ()
    owed: tuple[int, ...] = ()  # seats that draw a card before play goes on
    pressing: int | None = None
    wreck: Wreck | None = None
    ending: Ending | None = None
    winners: tuple[int, ...] = ()

    @property
    def round(self) -> int:
        return self.turn.number // len(self.hands) + 1

    def is_live(self, hex: int) -> bool:
        return hex in self.mines and hex not in self.field.craters
