"""The rules, one function to a sentence."""

from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from springtable.games.rawhide import legal
from springtable.games.rawhide.land import Land, new_enclosures
from springtable.games.rawhide.pieces import (
    ACTIONS,
    HAND,
    REFUSAL_ACTIONS,
    TARGETS,
    Drive,
    Gate,
    Herd,
    RawhideOptions,
    State,
    Trip,
)
from springtable.games.rawhide.upkeep import entered
from springtable.rules import Event, Step
from springtable.rules.common import after
from springtable.rules.tools import dealt, put, without


def deal_hands(state: State, faces: Sequence[int]) -> Step[State]:
    cards, pile = dealt(state.pile, faces)
    hands = tuple(cards[first : first + HAND] for first in range(0, len(cards), HAND))
    everyone = tuple(range(len(hands)))
    state = replace(state, hands=hands, pile=pile, phase="beef", undecided=everyone)
    return Step(state, [Event("dealt", "Everyone is dealt three cattle drives.")])


def claim_beef(state: State, seat: int) -> Step[State]:
    return _first_turn(state, seat, f"{{{seat}}} ate beef last, and starts.")


def draw_lots(state: State, seat: int) -> Step[State]:
    return _first_turn(state, seat, f"Nobody owns up to beef. {{{seat}}} starts, by lot.")


def _first_turn(state: State, seat: int, text: str) -> Step[State]:
    state = replace(state, phase="act", mover=seat, undecided=())
    return Step(state, [Event("started", text, dwell_s=1)])


def build(land: Land, state: State, border: int) -> Step[State]:
    state = replace(state, fences=state.fences | {border})
    events = [_did(state, "built", f"fences {_between(land, border)}.", 0.8)]
    if areas := new_enclosures(land, state.barriers, border):
        what = "two areas at once" if len(areas) == 2 else _area_name(land, areas[0])
        events.append(_did(state, "enclosed", f"encloses {what}!", 0.6))
        if state.ranch.gates_left:
            return Step(replace(state, phase="gate", built=border), events)
    return Step(action_done(state), events)


def hang_gate(land: Land, state: State, border: int) -> Step[State]:
    gates = (*state.gates, Gate(border, state.mover))
    state = replace(state, fences=state.fences - {border}, gates=gates)
    state = _with_ranch(state, gates_left=state.ranch.gates_left - 1)
    hung = _did(state, "hung", f"hangs a gate {_between(land, border)}.", 1)
    return Step(action_done(state), [hung])


def bloom(land: Land, state: State, territory: int) -> Step[State]:
    state = replace(state, grass=state.grass | {territory})
    events = [_did(state, "bloomed", f"grows grass on {land.places[territory].name}.", 0.4)]
    if state.phase == "act" and legal.bloom_sites(land, state):
        return Step(replace(state, phase="bloom"), events)
    return Step(action_done(state), events)


def launch(land: Land, state: State, number: int) -> Step[State]:
    card, town, events = land.cards[number], land.start_of(number), []
    if old := state.ranch.herd:
        state = _end_trip(state, Trip(old.card, "abandoned", old.cows))
        events.append(_did(state, "abandoned", f"turns {_cows(old.cows)} loose.", 0))
    state = _with_ranch(state, herd=Herd(number, town, card.cows), trail=(town,))
    if not state.pile:
        state = replace(state, pile=state.discards, discards=())
    hands = put(state.hands, state.mover, without(state.hands[state.mover], number))
    text = f"leaves {card.town} for {card.railyard} with {_cows(card.cows)}."
    events.append(_did(state, "launched", text, 1.2))
    return Step(replace(state, hands=hands, phase="draw"), events)


def draw(state: State, faces: Sequence[int]) -> Step[State]:
    drawn, pile = dealt(state.pile, faces)
    hands = put(state.hands, state.mover, state.hands[state.mover] + drawn)
    return Step(action_done(replace(state, hands=hands, pile=pile)))


def drive(land: Land, state: State, step: Drive) -> Step[State]:
    keeper = legal.gatekeeper(land, state, step)
    if keeper is None:
        return _enter(land, state, step)
    text = f"asks {{{keeper}}} to open the gate to {land.places[step.to].name}."
    return Step(replace(state, phase="permit", asking=step), [_did(state, "asked", text, 0.6)])


def allow(land: Land, state: State, keeper: int) -> Step[State]:
    assert state.asking
    allowed = Event("allowed", f"{{{keeper}}} opens the gate.", dwell_s=0.5)
    return after([allowed], _enter(land, state, state.asking))


def refuse(land: Land, state: State, keeper: int) -> Step[State]:
    assert state.asking and state.ranch.herd
    refused = state.refused | {land.exits[state.ranch.herd.at][state.asking.to]}
    actions = state.actions + REFUSAL_ACTIONS
    text = f"{{{keeper}}} refuses! {{{state.mover}}} gets two more actions."
    state = replace(state, phase="act", asking=None, refused=refused, actions=actions)
    return Step(state, [Event("refused", text, dwell_s=1.5)])


def _enter(land: Land, state: State, step: Drive) -> Step[State]:
    before, place = state.ranch.herd, land.places[step.to]
    assert before
    herd = entered(before, step.to, place, step.to in state.grass, step.forfeit)
    state = _with_ranch(state, herd=herd, trail=(*state.ranch.trail, step.to))
    if not herd.cows:
        died = _did(state, "perished", f"loses the whole herd at {place.name}.", 2)
        return Step(action_done(_end_trip(state, Trip(herd.card, "perished", 0))), [died])
    if herd.at == land.goal_of(herd.card):
        return _sell(land, state, herd)
    if lost := before.cows - herd.cows:
        moved = _did(state, "starved", f"drives to {place.name}, and loses {_cows(lost)}.", 1.2)
    elif place.kind == "spring":
        moved = _did(state, "watered", f"waters the herd at {place.name}.", 0.8)
    else:
        moved = _did(state, "drove", f"drives to {place.name}.", 0.8)
    return Step(action_done(replace(state, grass=state.grass - {step.to})), [moved])


def _sell(land: Land, state: State, herd: Herd) -> Step[State]:
    card = land.cards[herd.card]
    dollars = herd.cows * card.price
    sold = _did(state, "sold", f"sells {_cows(herd.cows)} at {card.railyard} for ${dollars}!", 2)
    return Step(action_done(_end_trip(state, Trip(herd.card, "sold", herd.cows, dollars))), [sold])


def rest(state: State) -> Step[State]:
    return Step(replace(state, actions=0), [_did(state, "rested", "rests by the fire.", 0.5)])


def action_done(state: State) -> State:
    return replace(state, phase="act", actions=state.actions - 1, built=None, asking=None)


def settle(step: Step[State], options: RawhideOptions) -> Step[State]:
    """After any move: a fortune wins at once, and a turn with no actions left passes on."""
    state, events = step
    if state.ranch.dollars >= TARGETS[options.length]:
        won = _did(state, "fortune", f"has made ${state.ranch.dollars}.", 0)
        return Step(replace(state, phase="over", ending="fortune"), [*events, won])
    if state.actions:
        return step
    players = len(state.ranches)
    state = replace(state, turns=state.turns + 1, actions=ACTIONS, refused=frozenset())
    if state.turns >= options.max_rounds * players:
        closed = Event("cap", f"After round {options.max_rounds}, the season is over.")
        return Step(replace(state, phase="over", ending="cap"), [*events, closed])
    return Step(replace(state, mover=(state.mover + 1) % players), events)


def _end_trip(state: State, trip: Trip) -> State:
    ranch = state.ranch
    state = replace(state, discards=(*state.discards, trip.card))
    dollars = ranch.dollars + trip.dollars
    return _with_ranch(state, herd=None, dollars=dollars, trips=(*ranch.trips, trip))


def _with_ranch(state: State, **changes: Any) -> State:
    return replace(state, ranches=put(state.ranches, state.mover, replace(state.ranch, **changes)))


def _did(state: State, kind: str, text: str, dwell_s: float) -> Event:
    return Event(kind, f"{{{state.mover}}} {text}", {"seat": state.mover}, dwell_s=dwell_s)


def _between(land: Land, border: int) -> str:
    one, other, *_ = land.borders[border]
    return f"between {land.places[one].name} and {land.places[other].name}"


def _area_name(land: Land, area: frozenset[int]) -> str:
    first = land.places[min(area)].name
    return first if len(area) == 1 else f"{first} and {len(area) - 1} more"


def _cows(count: int) -> str:
    return "a cow" if count == 1 else f"{count} cows"
