"""The files in `content`, and the checks that they must pass."""

from collections import Counter
from pathlib import Path
from typing import Annotated, Literal, get_args

from msgspec import Meta, Struct

from springtable.games.frienemies.board import HEXES, Board, Section
from springtable.games.frienemies.objectives import Objective
from springtable.games.frienemies.pieces import PLAYERS, Card, FrienemiesOptions, Kind
from springtable.rules.common import Positive
from springtable.rules.tools import read_content

FOLDER = Path(__file__).parent / "content"


class Stats(Struct, frozen=True, forbid_unknown_fields=True):
    move: Annotated[int, Meta(ge=1, le=3)]  # a phone zooms in on three hexes around a unit
    range: Annotated[int, Meta(ge=1, le=3)]
    attack: Positive
    defence: Positive
    posts: tuple[Literal[1, 2, 3, 4, 5, 6, 7], ...]


class Army(Struct, frozen=True, forbid_unknown_fields=True):
    mines: Annotated[int, Meta(ge=1, le=HEXES - 1)]
    hand: Positive
    deck: dict[Card, Positive]
    units: dict[Kind, Stats]

    def __post_init__(self) -> None:
        posts = [post for stats in self.units.values() for post in stats.posts]
        if set(self.units) != set(get_args(Kind)) or not posts:
            raise ValueError("units must list infantry, tank and artillery, with at least one post")
        if len(set(posts)) < len(posts):
            raise ValueError("two units share a post: give each a hex of its own")
        if sum(self.deck.values()) < (dealt := self.hand * max(PLAYERS)):
            raise ValueError(f"the deck needs at least {dealt} cards to deal every hand")


class Map(Struct, frozen=True, forbid_unknown_fields=True):
    sections: tuple[Section, ...]

    def __post_init__(self) -> None:
        board, count = Board(self.sections), len(self.sections)
        if len(set(board.xy)) < len(board.xy):
            raise ValueError("two sections overlap: keep their centres five hexes apart")
        for seat in range(count):
            if board.touching(seat) != {(seat - 1) % count, (seat + 1) % count}:
                raise ValueError(f"section {seat + 1} must touch just the one before and the next")


class Maps(Struct, frozen=True, forbid_unknown_fields=True):
    maps: tuple[Map, ...]

    def __post_init__(self) -> None:
        if [len(map.sections) for map in self.maps] != list(PLAYERS):
            raise ValueError("list three maps, of 3, 4 and 5 sections, in that order")


class Objectives(Struct, frozen=True, forbid_unknown_fields=True):
    objectives: Annotated[tuple[Objective, ...], Meta(min_length=max(PLAYERS))]

    def __post_init__(self) -> None:
        if len({objective.name for objective in self.objectives}) < len(self.objectives):
            raise ValueError("two objectives share a name: rename one")


class Content(Struct, frozen=True):
    army: Army
    maps: tuple[Map, ...]
    objectives: tuple[Objective, ...]


def load(folder: Path = FOLDER) -> Content:
    return Content(
        read_content(folder / "army.toml", Army),
        read_content(folder / "maps.toml", Maps).maps,
        read_content(folder / "objectives.toml", Objectives).objectives,
    )


class Box:
    """All that is fixed for one game, and known to everyone."""

    def __init__(self, content: Content, players: int, options: FrienemiesOptions) -> None:
        self.seats = range(players)
        self.options = options
        self.army = content.army
        self.stats = content.army.units
        self.objectives = content.objectives
        self.board = Board(content.maps[PLAYERS.index(players)].sections)
        self.deck = tuple(sorted(Counter(self.army.deck).elements()))
