"""Sorts what files hold into cards, spare questions, and what the library has already."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from msgspec.structs import replace

from springtable.decks.questions import GRADED, SPARE, Entry, Skip, graded_card, group
from springtable.games.trivia.cards import Card


@dataclass
class Addition:
    """What an import adds to one deck."""

    cards: list[Card] = field(default_factory=list)
    spares: list[Entry] = field(default_factory=list)
    keys: list[str] = field(default_factory=list)


@dataclass
class Intake:
    """`known` says where each card id and question key already is."""

    known: dict[str, str]
    decks: dict[str, Addition] = field(default_factory=dict)
    questions: list[Entry] = field(default_factory=list)
    faults: list[Skip] = field(default_factory=list)
    repeats: list[Skip] = field(default_factory=list)

    def take(self, deck: str, found: Sequence[Entry | Skip]) -> None:
        addition = self.decks.setdefault(deck, Addition())
        self.faults += (item for item in found if isinstance(item, Skip))
        ungrouped = []
        units = list(_units([item for item in found if isinstance(item, Entry)]))
        # A loose question repeats one on a whole card, whichever comes first in the file.
        carded = {e.key: e.where for _, entries in units if len(entries) > 1 for e in entries}
        for card, entries in units:
            keys = [entry.key for entry in entries]
            identity = card.id if card else keys[0]
            if where := self.known.get(identity) or (not card and carded.get(identity)):
                self.repeats += (Skip(entry.where, f"already in {where}") for entry in entries)
                continue
            for key in (identity, *keys):
                self.known.setdefault(key, entries[0].where)
            addition.keys += keys
            self.questions += entries
            if card:
                addition.cards.append(card)
            elif entries[0].card == SPARE:
                addition.spares += entries
            else:
                ungrouped += entries
        cards, spares = group(ungrouped)
        addition.cards += cards
        addition.spares += spares
        addition.spares = [replace(spare, card=SPARE, where="") for spare in addition.spares]


def _units(entries: Sequence[Entry]) -> Iterator[tuple[Card | None, list[Entry]]]:
    """Whole cards and single questions, in the file's order. A card short of a row falls apart."""
    labelled = defaultdict(list)
    for entry in entries:
        if entry.card not in ("", SPARE):
            labelled[entry.card].append(entry)
    for entry in entries:
        if entry.kind not in GRADED:
            yield entry.whole_card(), [entry]
        elif len(three := labelled.get(entry.card, [])) != 3:
            yield None, [entry]
        elif entry is three[0]:
            yield graded_card(three), three
