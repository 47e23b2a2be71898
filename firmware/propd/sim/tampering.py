"""The verbs of `sim/cmd` that name no prop: faults, and the emergency stop."""

from typing import Annotated, Literal

import msgspec

from propd.sim.mechanism import Gesture


class _Tamper(Gesture, tag_field="do", frozen=True):
    pass


class Set(_Tamper, tag="set", frozen=True):
    line: str
    level: bool | Literal[0, 1]
    hold: bool = False


class Cut(_Tamper, tag="cut", frozen=True):
    line: str


class Chatter(_Tamper, tag="chatter", frozen=True):
    line: str


class Mend(_Tamper, tag="mend", frozen=True):
    line: str


class StopButton(_Tamper, tag="stop_button", frozen=True):
    pressed: bool = True


class Weld(_Tamper, tag="weld", frozen=True):
    welded: bool = True


class Unplug(_Tamper, tag="unplug", frozen=True):
    board: str


class Replug(_Tamper, tag="replug", frozen=True):
    board: str


class Garble(_Tamper, tag="garble", frozen=True):
    board: str
    share: Annotated[float, msgspec.Meta(ge=0, le=1)] = 0.005


class Hang(_Tamper, tag="hang", frozen=True):
    board: str


class BreakChain(_Tamper, tag="break_chain", frozen=True):
    board: str
    chain: Literal["inputs", "outputs"]
    broken: bool = True


BoardFault = Unplug | Replug | Garble | Hang | BreakChain
Tampering = Set | Cut | Chatter | Mend | StopButton | Weld | BoardFault
