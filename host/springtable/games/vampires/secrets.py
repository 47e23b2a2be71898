"""Who may know what."""

from springtable.games.vampires.pieces import Square, State, View
from springtable.rules.common import fields_of


def view(state: State, seat: int | None) -> View:
    return View(
        **fields_of(state, Square),
        seat=seat,
        hand=() if seat is None else state.hands[seat],
        vampires=tuple(sorted(known_vampires(state, seat))),
        dealt_vampires=state.dealt_vampires if state.ending else (),
        bites=state.bites if state.ending else (),
    )


def known_vampires(state: State, seat: int | None) -> set[int]:
    vampires = state.vampires
    if state.ending:
        return vampires
    known = vampires & {death.seat for death in state.deaths if death.shooter is not None}
    if seat is None or seat not in vampires:
        return known
    for number, then in enumerate(state.days[: len(state.touches)], 1):
        awake = {s for s in state.vampires_after(number) if then.homes[s] is not None}
        if seat in awake:
            known |= awake
    return known | {seat}
