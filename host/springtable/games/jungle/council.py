"""Turns, and asking permission."""

from collections.abc import Sequence

from msgspec.structs import replace

from springtable.games.jungle.content import artifacts_in
from springtable.games.jungle.pieces import (
    MOST_DIGS,
    TABLET_DIGS,
    Ending,
    JungleOptions,
    State,
    Turn,
    digger_has,
    holder,
    richest,
)
from springtable.rules import Event, Step
from springtable.rules.tools import put, without
from springtable.rules.words import counted, names


def draw_lots(state: State, seat: int) -> Step[State]:
    started = Event("started", f"{{{seat}}} starts, by lot.")
    return Step(replace(state, turn=Turn(seat), phase="stir"), [started])


def most_digs(state: State) -> int:
    return TABLET_DIGS if digger_has(state, "tablet") else MOST_DIGS


def ask_to_dig(state: State, digs: int) -> Step[State]:
    digger, players = state.turn.digger, len(state.explorers)
    state = replace(state, turn=replace(state.turn, asked=digs), votes=(None,) * players)
    if digs == 1 and digger_has(state, "peace_pipe"):
        text = f"{{{digger}}} passes the peace pipe, and needs no vote."
        state = replace(state, turn=replace(state.turn, granted=True), phase="verdict")
        return Step(state, [Event("granted", text, {"powers": ["peace_pipe"]})])
    voters = tuple(seat for seat in range(players) if seat != holder(state.explorers, "mask"))
    facts = {"powers": ["tablet"]} if digs > MOST_DIGS else {}
    asked = Event("asked", f"{{{digger}}} asks for {counted(digs, 'dig')}.", facts)
    return Step(replace(state, phase="vote", undecided=voters), [asked])


def vote(state: State, seat: int, grant: bool) -> Step[State]:
    undecided = without(state.undecided, seat)
    state = replace(state, votes=put(state.votes, seat, grant), undecided=undecided)
    if undecided:
        return Step(state)
    if None in state.votes:
        masked = state.votes.index(None)
        text = f"The cards are shown. {{{masked}}} wears the mask, and votes now."
        shown = Event("shown", text, {"powers": ["mask"]}, dwell_s=1)
        return Step(replace(state, phase="mask", undecided=(masked,)), [shown])
    return _count_votes(state)


def tally(votes: Sequence[bool | None], idol: int | None) -> tuple[int, int]:
    """For and against."""
    cards = [*votes] if idol is None else [*votes, votes[idol]]
    return cards.count(True), cards.count(False)


def _count_votes(state: State) -> Step[State]:
    ayes, noes = tally(state.votes, holder(state.explorers, "idol"))
    granted = ayes >= noes
    idol_decided = granted != (state.votes.count(True) >= state.votes.count(False))
    explorers = tuple(
        e
        if seat == state.turn.digger
        else replace(e, granted=e.granted + bool(card), denied=e.denied + (not card))
        for seat, (e, card) in enumerate(zip(state.explorers, state.votes, strict=True))
    )
    text = f"{ayes} for, {noes} against."
    text += " The idol tips it." if idol_decided else " A tie passes." if ayes == noes else ""
    facts = {"powers": ["idol"]} if idol_decided else {}
    turn = replace(state.turn, granted=granted)
    return Step(
        replace(state, explorers=explorers, turn=turn, phase="verdict"),
        [Event("granted" if granted else "denied", text, facts)],
    )


def end_turn(state: State, options: JungleOptions) -> Step[State]:
    refusals = 0 if state.turn.granted else state.refusals + 1
    state = replace(state, turns=state.turns + 1, refusals=refusals)
    state = replace(state, gains=(), lot=None, votes=(), bids=())
    if not artifacts_in(state.inside):
        return end_game(state, "uncovered")
    if state.turns >= options.max_turns:
        return end_game(state, "cap")
    return Step(replace(state, turn=Turn(state.rivals_of(state.turn.digger)[0]), phase="stir"))


def end_game(state: State, ending: Ending) -> Step[State]:
    winners = richest(state.explorers)
    why = "No artifact is left to find." if ending == "uncovered" else "The rains end the digging."
    who = f"{names(winners)} has" if len(winners) == 1 else "The richest have"
    text = f"{why} {who} {state.explorers[winners[0]].gold} gold."
    return Step(replace(state, phase="over", ending=ending), [Event(ending, text)])
