"""The race: moving tokens, STOP, FINISH, ties, and the penalties that send a token back."""

from collections.abc import Mapping

from msgspec.structs import replace

from springtable.games.trivia.pieces import PENALTY, PLAYOFF_CARDS, TIME_OUT, Call, Ending, State
from springtable.rules import Event, Step
from springtable.rules.tools import put, without
from springtable.rules.words import listed, who


def advance(state: State, gains: Mapping[int, int]) -> Step[State]:
    """End the round: turn the card over, move these tokens, and pass the turn to the left."""
    spaces = [space + gains.get(token, 0) for token, space in enumerate(state.spaces)]
    events = [Event("scored" if gains else "blank", _scores(state, gains), dwell_s=7)]
    if not state.is_solo and max(spaces) >= state.stop:
        spaces = [min(space, state.stop) for space in spaces]
        state = replace(state, solo_from=len(state.drawn))
        events.append(Event("solo", f"{events[0].text} STOP! Solo-Play begins.", dwell_s=2))
    played = {state.token_of(side.captain) for side in state.round.sides}
    state = replace(
        _moved(state, tuple(spaces)),
        served=tuple(count + (token in played) for token, count in enumerate(state.served)),
        turn=(state.turn + 1) % len(state.teams),
        playoff_cards=state.playoff_cards + bool(state.tied),
    )
    if state.tied or max(spaces) >= state.finish:
        if len(state.leaders) == 1:
            return _end(state, "playoff" if state.tied else "finish", events)
        if state.playoff_cards == PLAYOFF_CARDS:
            return _end(state, "shared", events)
        state = replace(state, tied=state.leaders)
        text = f"A dead heat! {_names(state)} play another card."
        events.append(Event("solo", text, dwell_s=2))
    return _next_round(state, events)


def _scores(state: State, gains: Mapping[int, int]) -> str:
    groups = [
        f"{listed([state.name_of(t) for t in sorted(gains) if gains[t] == gain])} +{gain}."
        for gain in sorted(set(gains.values()), reverse=True)
    ]
    return " ".join(groups) or "Nobody moves."


def _moved(state: State, spaces: tuple[int, ...]) -> State:
    moved = tuple(now - before for now, before in zip(spaces, state.spaces, strict=True))
    state = state.then(state.phase, moved=moved, revealed=True, hints=(), drafts=())
    return replace(state, spaces=spaces, best=tuple(map(max, state.best, moved)))


def _next_round(state: State, events: list[Event]) -> Step[State]:
    if len(state.drawn) >= state.max_cards:
        return _end(state, "cap", events)
    return Step(replace(state, phase="levels" if state.is_solo else "white"), events)


def _end(state: State, ending: Ending, events: list[Event]) -> Step[State]:
    text = {
        "finish": f"{_names(state)} is furthest over the line.",
        "playoff": f"{_names(state)} breaks the tie.",
        "shared": f"Nothing can part {_names(state)}.",
        "cap": f"That was the last card. In front: {_names(state)}.",
    }[ending]
    return Step(replace(state, phase="over", ending=ending), [*events, Event("won", text)])


def _names(state: State) -> str:
    return listed([state.name_of(token) for token in state.leaders])


def accuse(state: State, caller: int, accused: int) -> Step[State]:
    jury = tuple(seat for seat in range(state.players) if seat not in (caller, accused))
    called = Event("whistle", f"{who(caller)} calls a penalty on {who(accused)}!", dwell_s=1)
    return Step(replace(state, call=Call(caller, accused, jury)), [called])


def vote(state: State, seat: int, uphold: bool | None) -> Step[State]:
    """None abstains. The vote closes once those yet to speak could not change it."""
    assert state.call
    call = replace(
        state.call,
        undecided=without(state.call.undecided, seat),
        ayes=state.call.ayes + (uphold is True),
        noes=state.call.noes + (uphold is False),
    )
    if call.ayes > call.noes + len(call.undecided):
        return _penalise(replace(state, call=None), call.accused)
    if call.ayes + len(call.undecided) > call.noes:
        return Step(replace(state, call=call))
    state = replace(state, call=None, failed_calls=(*state.failed_calls, call.caller))
    return Step(state, [Event("chosen", "No penalty. Play on.", dwell_s=1.5)])


def _penalise(state: State, seat: int) -> Step[State]:
    space = max(TIME_OUT, state.spaces[seat] - PENALTY)
    where = "to TIME OUT" if space == TIME_OUT else f"back {PENALTY}"
    event = Event("penalised", f"{who(seat)} goes {where}. The round is void.", dwell_s=4)
    return _next_round(_moved(state, put(state.spaces, seat, space)), [event])
