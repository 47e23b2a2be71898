"""One turn: pick a card up, then place one, discard one or play an action."""

from msgspec.structs import replace

from springtable.games.alliances.cards import NAMES, Card
from springtable.games.alliances.pieces import TEAMS, AlliancesOptions, State
from springtable.games.alliances.rounds import complete, end_turn, holding, turn_over
from springtable.rules import Event, Step
from springtable.rules.common import after
from springtable.rules.tools import put, without

ACTION_DWELL_S = 2  # the same however an action turns out


def draw(state: State, seat: int) -> Step[State]:
    state = _pick_up(replace(state, pile=state.pile[1:]), seat, state.pile[0])
    return Step(state, [Event("drew", f"{{{seat}}} draws a card.")])


def take(state: State, seat: int) -> Step[State]:
    card = state.discards[-1]
    state = _pick_up(replace(state, discards=state.discards[:-1]), seat, card)
    return Step(state, [Event("took", f"{{{seat}}} takes the discard: {NAMES[card]}.")])


def place(state: State, seat: int, card: Card, options: AlliancesOptions) -> Step[State]:
    team = state.teams[seat]
    tableaux = put(state.tableaux, team, (*state.tableaux[team], card))
    state = replace(_give_up(state, seat, card), tableaux=tableaux)
    text = f"{{{seat}}} places a {NAMES[card]} for the {TEAMS[team]}."
    step = end_turn(state, options) if state.missing(team) else complete(state, team, seat, options)
    return after([Event("placed", text, dwell_s=0.8)], step)


def discard(state: State, seat: int, card: Card, options: AlliancesOptions) -> Step[State]:
    state = replace(_give_up(state, seat, card), discards=(*state.discards, card))
    event = Event("discarded", f"{{{seat}}} discards {NAMES[card]}.", dwell_s=0.5)
    return after([event], end_turn(state, options))


def reach_for_card(state: State, seat: int, target: int) -> Step[State]:
    """The die is rolled even against Immunity, so the wait is the same."""
    state = replace(_spend(state, seat, "steal"), phase="steal", target=target)
    return Step(
        state, [_act("reached", f"{{{seat}}} plays Steal A Card on {{{target}}}.", "steal")]
    )


def steal(state: State, face: int, options: AlliancesOptions) -> Step[State]:
    thief, target = state.mover, state.target
    assert thief is not None and target is not None
    state = replace(state, target=None)
    if "immunity" in state.hands[target]:
        return _block(state, thief, target, options)
    card = state.hands[target][face]
    state = holding(_give_up(state, target, card), thief, (*state.hands[thief], card))
    text = f"{{{thief}}} steals a card from {{{target}}}."
    events = [
        Event("stole", text, dwell_s=ACTION_DWELL_S),
        Event("loot", f"{{{thief}}} stole {NAMES[card]} from {{{target}}}.", to=(thief, target)),
    ]
    return after(events, end_turn(state, options))


def recruit(state: State, seat: int, target: int, options: AlliancesOptions) -> Step[State]:
    state, team = _spend(state, seat, "recruit"), state.teams[seat]
    if "immunity" in state.hands[target]:
        tried = Event("tried", f"{{{seat}}} plays Steal A Player on {{{target}}}.")
        return after([tried], _block(state, seat, target, options))
    event = _act("moved", f"{{{seat}}} steals {{{target}}} for the {TEAMS[team]}!", "recruit")
    return after([event], end_turn(_join(state, target, team), options))


def switch(state: State, seat: int, team: int, options: AlliancesOptions) -> Step[State]:
    event = _act("moved", f"{{{seat}}} swims over to the {TEAMS[team]}!", "switch")
    return after([event], end_turn(_join(_spend(state, seat, "switch"), seat, team), options))


def gain(state: State, seat: int, options: AlliancesOptions) -> Step[State]:
    state = replace(_spend(state, seat, "gain"), owed=(seat,))
    return after([_act("gained", f"{{{seat}}} gains a card.", "gain")], end_turn(state, options))


def free_crab(state: State, seat: int) -> Step[State]:
    state = _spend(state, seat, "escape")
    text = f"{{{seat}}} plays The Crab Escapes, but nobody holds it."
    for holder, hand in enumerate(state.hands):
        if "crab" in hand:
            state = _spend(state, holder, "crab")
            deed = (
                "lets their own Crab go" if holder == seat else f"frees the Crab from {{{holder}}}"
            )
            text = f"{{{seat}}} {deed}!"
    return Step(replace(state, phase="shuffle"), [_act("escaped", text, "escape")])


def flip(state: State, seat: int, options: AlliancesOptions) -> Step[State]:
    return turn_over(_spend(state, seat, "flip"), f"{{{seat}}} plays New Challenge.", options)


def _block(state: State, seat: int, target: int, options: AlliancesOptions) -> Step[State]:
    event = _act("blocked", f"{{{target}}} stops {{{seat}}} with Immunity!", "immunity")
    return after([event], end_turn(_spend(state, target, "immunity"), options))


def _join(state: State, seat: int, team: int) -> State:
    """Whoever has just become one of a minority is owed a card."""
    moved = replace(state, teams=put(state.teams, seat, team))
    owed = tuple(s for s in range(len(state.teams)) if moved.allotment(s) > state.allotment(s))
    return replace(moved, owed=owed)


def _pick_up(state: State, seat: int, card: Card) -> State:
    return replace(holding(state, seat, (*state.hands[seat], card)), phase="play", fresh=card)


def _give_up(state: State, seat: int, card: Card) -> State:
    return replace(holding(state, seat, without(state.hands[seat], card)), fresh=None)


def _spend(state: State, seat: int, card: Card) -> State:
    return replace(_give_up(state, seat, card), spent=(*state.spent, card))


def _act(kind: str, text: str, card: Card) -> Event:
    return Event(kind, text, {"card": card}, dwell_s=ACTION_DWELL_S)
