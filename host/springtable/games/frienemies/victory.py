"""Kills, and the three ways to end."""

from collections.abc import Iterable

from msgspec.structs import replace

from springtable.games.frienemies.content import Box
from springtable.games.frienemies.pieces import Ending, Loss, State, Unit, Weapon
from springtable.rules import Event, Step
from springtable.rules.common import leaders
from springtable.rules.tools import without


def destroy(state: State, unit: Unit, by: int, weapon: Weapon) -> State:
    """Defeating an enemy earns a permission card."""
    field, is_enemy = state.field, unit.seat != by
    loss = Loss(unit, by if is_enemy else None, weapon, state.round)
    field = replace(field, units=without(field.units, unit), losses=(*field.losses, loss))
    turn = state.turn
    if unit.id == turn.active:
        turn = replace(turn, active=None, steps=0, route=())
    return replace(state, field=field, turn=turn, owed=state.owed + (by,) * is_enemy)


def has_met(box: Box, state: State, seat: int, objective: int) -> bool:
    return box.objectives[objective].is_met(state.field, seat, len(box.seats), box.options.length)


def judge(box: Box, state: State, seat: int, *events: Event) -> Step[State]:
    """Called after anything that counts for this seat, since an objective wins at once."""
    if has_met(box, state, seat, state.objectives[seat]):
        name = box.objectives[state.objectives[seat]].name
        won = Event("won", f"{{{seat}}} reveals a finished objective: {{name}}.", {"name": name})
        return _end(state, "objective", [seat], [*events, won])
    standing = {unit.seat for unit in state.field.units}
    if len(standing) == 1:
        won = Event("won", f"Only {{{min(standing)}}} has an army left.")
        return _end(state, "last_army", standing, [*events, won])
    return Step(state, events)


def call_time(box: Box, state: State) -> Step[State]:
    kills = [len(state.field.kills(seat)) for seat in box.seats]
    text = f"Round {box.options.max_rounds} ends in a ceasefire, and most kills wins."
    return _end(state, "cap", leaders(kills), [Event("cap", text)])


def _end(state: State, ending: Ending, winners: Iterable[int], events: list[Event]) -> Step[State]:
    state = replace(state, phase="over", ending=ending, winners=tuple(winners), owed=())
    return Step(state, events)
