"""Crossbows. While a shot is declared, the rest of the day waits for it."""

from msgspec.structs import replace

from springtable.games.vampires import day
from springtable.games.vampires.pieces import SEATS, Arrow, Death, Outcome, Shot, State
from springtable.rules import Event, Step
from springtable.rules.common import after
from springtable.rules.tools import put, without


def declare(state: State, shooter: int, target: int) -> Step[State]:
    text = f"{{{shooter}}} {'will aim next' if state.shots else 'takes aim'} at {{{target}}}!"
    state = replace(state, shots=(*state.shots, Shot(shooter, target)))
    return Step(state, [Event("aimed", text, dwell_s=2)])


def _with(state: State, shot: Shot) -> State:
    return replace(state, shots=put(state.shots, 0, shot))


def loose(state: State, simulated: bool) -> Step[State]:
    shot = replace(state.shots[0], step="luck" if simulated else "report")
    flies = Event("loosed", f"{{{shot.shooter}}}'s arrow flies.", dwell_s=1)
    return Step(_with(state, shot), [flies])


def report(state: State, outcome: Outcome) -> Step[State]:
    """The shooter says what happened, and may correct it until a witness agrees."""
    shot = state.shots[0]
    if outcome in shot.seen:
        return settle(state, outcome)
    if shot.step == "report":
        shot = replace(shot, step="witness", witnesses=without(SEATS, shot.shooter))
    said = Event("reported", f"{{{shot.shooter}}} calls it a {outcome}.")
    return Step(_with(state, replace(shot, report=outcome)), [said])


def witness(state: State, seat: int, outcome: Outcome | None) -> Step[State]:
    """What two people say stands. Failing that, the last to speak is believed."""
    shot = state.shots[0]
    assert shot.report
    if outcome and outcome in (shot.report, *shot.seen):
        return settle(state, outcome)
    seen = (*shot.seen, outcome) if outcome else shot.seen
    witnesses = without(shot.witnesses, seat)
    if not witnesses:
        return settle(state, seen[-1] if seen else shot.report)
    disputes = [Event("disputed", f"{{{seat}}} saw a {outcome}.")] if outcome else []
    return Step(_with(state, replace(shot, seen=seen, witnesses=witnesses)), disputes)


def settle(state: State, outcome: Outcome) -> Step[State]:
    shooter, target = state.shots[0].shooter, state.shots[0].target
    arrow = Arrow(state.day, shooter, target, outcome)
    state = replace(state, shots=state.shots[1:], arrows=(*state.arrows, arrow))
    if outcome == "hit":
        role = "a vampire!" if target in state.vampires else "human."
        event = Event("hit", f"{{{shooter}}} shoots {{{target}}}, who was {role}", dwell_s=3.5)
        state = _kill(state, target, shooter)
    elif outcome == "miss":
        event = Event("miss", f"{{{shooter}}} misses {{{target}}}. The arrow is spent.", dwell_s=2)
    else:
        text = f"No shot. {{{shooter}}} keeps the arrow for another day."
        event = Event("misfire", text, dwell_s=2)
    return after([event], _carry_on(state))


def _kill(state: State, seat: int, shooter: int) -> State:
    """A shot by the dead, or at them, is never made, and their vote does not count."""
    return replace(
        day.note(state, homes=put(state.today.homes, seat, None)),
        deaths=(*state.deaths, Death(seat, state.day, shooter)),
        shots=tuple(shot for shot in state.shots if seat not in (shot.shooter, shot.target)),
        undecided=tuple(other for other in state.undecided if other != seat),
        ayes=tuple(other for other in state.ayes if other != seat),
    )


def _carry_on(state: State) -> Step[State]:
    if state.shots or state.phase == "knock":
        return Step(state)
    if state.door is None:
        return Step(day.last_call(state))  # whoever held their fire may now think otherwise
    if state.door.seat not in state.living:
        return Step(day.next_knock(state))
    return day.count_votes(state)
