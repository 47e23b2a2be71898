"""What must always be true, and what each seat cannot know."""

from collections.abc import Iterator
from random import Random

from msgspec.structs import replace

from springtable.games.rawhide import legal
from springtable.games.rawhide.land import Land
from springtable.games.rawhide.pieces import FULL_WATER, GATES, HAND, TARGETS, RawhideOptions, State
from springtable.rules.common import redealt


def broken(land: Land, state: State, options: RawhideOptions) -> Iterator[str]:
    played = [ranch.herd.card for ranch in state.ranches if ranch.herd]
    held = [card for hand in state.hands for card in hand]
    if sorted([*state.pile, *state.discards, *played, *held]) != list(range(len(land.cards))):
        yield "every card is in one place"
    if len(state.barriers) != len(state.fences) + len(state.gates):
        yield "an edge holds one fence or one gate"
    if not state.grass <= land.territories:
        yield "grass grows only on territories"
    if state.phase != "gate" and legal.needs_gate(land, state):
        yield "no town, railyard or herd is cut off"
    if state.turns > options.max_rounds * len(state.ranches):
        yield "no game outlasts its cap"
    if not state.ending and state.actions < 1:
        yield "the mover has an action"
    for seat in range(len(state.ranches)):
        yield from _broken_by(land, state, options, seat)


def _broken_by(land: Land, state: State, options: RawhideOptions, seat: int) -> Iterator[str]:
    ranch, cards = state.ranches[seat], land.cards
    drawing = state.phase == "draw" and seat == state.mover
    if state.phase != "deal" and len(state.hands[seat]) + drawing != HAND:
        yield "a hand is three cards"
    hung = sum(gate.owner == seat for gate in state.gates)
    if ranch.gates_left < 0 or ranch.gates_left + hung != GATES:
        yield "a player has five gates"
    if ranch.dollars != sum(t.cows * cards[t.card].price for t in ranch.trips if t.dollars):
        yield "every dollar was paid for a cow"
    if ranch.dollars >= TARGETS[options.length] and state.ending != "fortune":
        yield "a fortune wins at once"
    if herd := ranch.herd:
        if not 0 < herd.cows <= cards[herd.card].cows:
            yield "a herd has cows, and never gains any"
        if not 0 <= herd.water <= FULL_WATER or herd.grass < 0:
            yield "a herd carries up to three water, and owes nothing"


def disguise(state: State, seat: int | None, rng: Random) -> State:
    if state.ending:
        return state
    hands, pile = redealt(state.hands, state.pile, seat, rng)
    return replace(state, hands=hands, pile=pile)
