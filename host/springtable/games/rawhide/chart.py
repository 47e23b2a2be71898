"""The map and the drive cards as their files give them, and the checks that they must pass."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated, Literal, TypeVar

from msgspec import Meta, Struct

from springtable.rules.common import Positive
from springtable.rules.tools import read_content

T = TypeVar("T")
Point = tuple[int, int]

FOLDER = Path(__file__).parent / "content"
TERRITORIES = 40
FEWEST_CARDS = 17  # four hands of three, four herds, and one to draw


def sides(ring: Sequence[T]) -> Iterator[tuple[T, T]]:
    return zip(ring, (*ring[1:], ring[0]), strict=True)


def double_area(outline: Sequence[Point]) -> int:
    """Positive if the outline runs clockwise on a screen."""
    return sum(x0 * y1 - x1 * y0 for (x0, y0), (x1, y1) in sides(outline))


class Place(Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    kind: Literal["dry", "spring", "town", "railyard"]
    corners: Annotated[tuple[int, ...], Meta(min_length=3)]
    ground: Literal["hills", "prairie", "mesa", "desert"] = "prairie"

    @property
    def is_territory(self) -> bool:
        return self.kind in ("dry", "spring")


class Chart(Struct, frozen=True, forbid_unknown_fields=True):
    size: Literal[1000]  # the pieces are drawn to this scale
    corners: tuple[Point, ...]
    places: tuple[Place, ...]

    def __post_init__(self) -> None:
        if fault := next(self._faults(), None):
            raise ValueError(fault)

    def outline(self, place: Place) -> tuple[Point, ...]:
        return tuple(self.corners[corner] for corner in place.corners)

    def _faults(self) -> Iterator[str]:
        if (count := sum(place.is_territory for place in self.places)) != TERRITORIES:
            yield f"there are {count} dry and spring territories. Draw {TERRITORIES}."
        for name, times in Counter(place.name for place in self.places).items():
            if times > 1:
                yield f"{times} places are called {name}. Give each its own name."
        if not any(place.kind == "spring" for place in self.places):
            yield 'grass needs a spring to grow from. Give a territory kind = "spring".'
        owners: dict[tuple[int, int], Place] = {}
        for place in self.places:
            if not all(0 <= corner < len(self.corners) for corner in place.corners):
                yield f"{place.name}: number its corners from 0 to {len(self.corners) - 1}."
            if double_area(self.outline(place)) <= 0:
                yield f"{place.name}: list its corners clockwise."
            for side in sides(place.corners):
                if owners.setdefault(side, place) is not place:
                    yield f"{place.name} overlaps {owners[side].name} at corners {side}."
        yield from self._gaps(owners)

    def _gaps(self, owners: dict[tuple[int, int], Place]) -> Iterator[str]:
        met = set()
        for (start, end), place in owners.items():
            if other := owners.get((end, start)):
                if (place.name, other.name) in met:
                    yield f"{place.name} meets {other.name} twice. Make it one straight edge."
                if not (place.is_territory or other.is_territory):
                    yield f"{place.name} touches {other.name}. Put a territory between them."
                met.add((place.name, other.name))
            elif not self._is_map_edge(start, end):
                yield f"{place.name}: no place lies beyond corners {start} and {end}. Fill the gap."
        if sum(double_area(self.outline(place)) for place in self.places) != 2 * self.size**2:
            yield f"the places must cover the {self.size} by {self.size} square exactly once."

    def _is_map_edge(self, start: int, end: int) -> bool:
        ends = zip(self.corners[start], self.corners[end], strict=True)
        return any(one == other and one in (0, self.size) for one, other in ends)


class Card(Struct, frozen=True, forbid_unknown_fields=True):
    town: str
    railyard: str
    cows: Positive
    price: Positive


class Deck(Struct, frozen=True, forbid_unknown_fields=True):
    cards: Annotated[tuple[Card, ...], Meta(min_length=FEWEST_CARDS)]


class Content(Struct, frozen=True):
    chart: Chart
    cards: tuple[Card, ...]


def load(folder: Path = FOLDER) -> Content:
    chart = read_content(folder / "map.toml", Chart)
    cards = read_content(folder / "cards.toml", Deck).cards
    for kind in ("town", "railyard"):
        names = [place.name for place in chart.places if place.kind == kind]
        for number, card in enumerate(cards, 1):
            if (name := getattr(card, kind)) not in names:
                raise ValueError(
                    f"{folder / 'cards.toml'}: card {number}: the map has no {kind} called "
                    f"{name}. Choose from: {', '.join(names)}."
                )
    return Content(chart, cards)
