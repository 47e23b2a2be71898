"""What only the people at a real cabinet can see. One of them says it, and another confirms."""

from msgspec.structs import replace

from springtable.games.jungle import council, digging, gold
from springtable.games.jungle.content import Figurine, artifacts_in
from springtable.games.jungle.pieces import CHUTE, Dug, Haul, Phase, Report, State
from springtable.games.jungle.words import things
from springtable.rules import Event, Step
from springtable.rules.common import after
from springtable.rules.tools import without
from springtable.rules.words import counted

MADE_IN: dict[Report, Phase] = {
    "haul": "haul",
    "jam": "haul",
    "return": "return",
    "missing": "ask",
}


def cabinet_dug(state: State, dug: Dug) -> Step[State]:
    if dug.jammed:
        return _dig_again(state)
    state = replace(state, haul=Haul(dug.chute), clerk=state.turn.digger, aim=CHUTE)
    if dug.simulated:
        return digging.draw_rest(state)
    count = "Something" if dug.chute is None else counted(dug.chute, "figurine")
    told = Event("counted", f"{count} came down the chute.")
    return Step(replace(state, phase="haul", has_cabinet=True), [told])


def _dig_again(state: State) -> Step[State]:
    jammed = Event("jammed", "The claw jammed, so that dig is made again.", dwell_s=1)
    return Step(replace(state, phase="dig", haul=None), [jammed])


def read_tag(state: State, figurine: Figurine | None) -> Step[State]:
    assert state.haul
    if figurine is None or figurine not in digging.unnamed(state):
        text = (
            f"The reader says {things([figurine])}, which cannot have been in the machine."
            if figurine
            else "The reader does not know that one. Tap it in."
        )
        return Step(
            replace(state, haul=replace(state.haul, misread=True)), [Event("misread", text)]
        )
    haul = replace(state.haul, named=(*state.haul.named, figurine))
    if len(haul.named) == haul.chute:
        return hand_in(replace(state, haul=haul))
    return Step(replace(state, haul=haul), [Event("read", f"It is {things([figurine])}.")])


def name(state: State, figurine: Figurine) -> Step[State]:
    assert state.haul
    return _tapped(state, (*state.haul.named, figurine))


def unname(state: State, figurine: Figurine) -> Step[State]:
    assert state.haul
    return _tapped(state, without(state.haul.named, figurine))


def _tapped(state: State, named: tuple[Figurine, ...]) -> Step[State]:
    assert state.haul
    return Step(replace(state, haul=Haul(state.haul.chute, named, tapped=True)))


def pass_the_tray(state: State) -> Step[State]:
    """A bot cannot see the tray, so the next seat is asked. If none can say, chance does."""
    clerk = state.rivals_of(state.clerk)[0]
    if clerk == state.turn.digger:
        return digging.draw_rest(_in_hand(state))
    return Step(replace(state, clerk=clerk))


def hand_in(state: State) -> Step[State]:
    assert state.haul
    if not state.haul.tapped and len(state.haul.named) == state.haul.chute:
        return _take_haul(state)  # the sensors vouch for all of it
    return _report(state, "haul", f"the haul is {things(state.haul.named)}")


def _in_hand(state: State) -> State:
    """What has been named is out of the cabinet, and only a hand can put it back."""
    assert state.haul
    return replace(state, turn=replace(state.turn, by_hand=state.turn.by_hand + state.haul.named))


def _take_haul(state: State) -> Step[State]:
    assert state.haul
    return digging.bring_up(_in_hand(state), state.haul.named)


def report_jam(state: State) -> Step[State]:
    return _report(state, "jam", "the claw jammed")


def report_return(state: State) -> Step[State]:
    state = replace(state, clerk=state.turn.digger)
    return _report(state, "return", f"the machine has {things(gold.to_put_back(state))} again")


def report_missing(state: State, figurine: Figurine) -> Step[State]:
    state = replace(state, clerk=state.turn.digger, lost=figurine)
    return _report(state, "missing", f"{things([figurine])} is missing")


def _report(state: State, report: Report, claim: str) -> Step[State]:
    state = replace(state, phase="check", report=report, undecided=state.rivals_of(state.clerk))
    return Step(state, [Event("reported", f"{{{state.clerk}}} says that {claim}.")])


def abstain(state: State, seat: int) -> Step[State]:
    """A report that nobody else can check stands."""
    state = replace(state, undecided=without(state.undecided, seat))
    return Step(state) if state.undecided else confirm(state)


def take_back(state: State, seat: int) -> Step[State]:
    assert state.report
    text = f"{{{seat}}} {'takes that back' if seat == state.clerk else 'disagrees. Look again'}."
    state = replace(state, phase=MADE_IN[state.report], report=None, lost=None, undecided=())
    return Step(state, [Event("disputed", text)])


def confirm(state: State) -> Step[State]:
    report, lost = state.report, state.lost
    state = replace(state, report=None, lost=None, undecided=())
    if lost:
        return _write_off(state, lost)
    if report == "return":
        back = Event("returned", f"The machine has {things(gold.to_put_back(state))} again.")
        return Step(replace(state, turn=replace(state.turn, by_hand=()), phase="payout"), [back])
    return _take_haul(state) if report == "haul" else _dig_again(state)


def _write_off(state: State, lost: Figurine) -> Step[State]:
    state = replace(state, inside=without(state.inside, lost), missing=(*state.missing, lost))
    gone = Event("missing", f"The game goes on without {things([lost])}.")
    if artifacts_in(state.inside):
        return Step(replace(state, phase="stir"), [gone])
    return after([gone], council.end_game(state, "uncovered"))
