"""What the opening check asks of staff, for each kind of prop and for the table."""

from collections.abc import Callable, Iterator
from typing import Any

from springtable.bridge import TABLE, PropSight
from springtable.rules import PropRequest
from springtable.table import Table
from springtable.table.opening import Sign, Step
from springtable.web.staff.advice import BUTTON, prop_title

SOUND, PHONE = "the sound", "a phone"  # no prop's name has a space


def steps_for(table: Table, now: float) -> list[Step]:
    """The emergency stop comes first, so that it is known to work before anything moves."""
    sights = table.bridge.watch.sights(now) if table.bridge.watch.status(now) else {}
    day = table.house.clock().toordinal()
    in_service = (s for name, s in sights.items() if not table.house.is_off(name))
    return [_STOP, *(step for sight in in_service for step in _prop_steps(sight, day)), *_LAST]


def _prop_steps(sight: PropSight, day: int) -> Iterator[Step]:
    steps = _KINDS.get(sight.state.kind, _by_eye)
    return steps(sight, prop_title(sight.name, sight.state.kind), day)


def _sign(text: str, event: str, *mime: dict[str, Any], then: bool = False, **facts: Any) -> Sign:
    return Sign(text, [{"event": event, **facts}], mime, then)


def _jack(sight: PropSight, title: str, day: int) -> Iterator[Step]:
    name, sensors = sight.name, sight.state.sensors
    turn = {"do": "turn", "turns": 2}
    signs = [_sign("Turn the handle twice. Jack springs on the second.", "turn", turn, count=2)]
    if sensors.get("lid_open") is not None:
        signs += [
            _sign("The lid flies open.", "lid", open=True),
            _sign(
                "Push Jack down and shut the lid.", "lid", {"do": "close"}, then=True, open=False
            ),
        ]
    text = "Jack will spring. Shut the lid, and keep faces and hands away from it."
    act = PropRequest(name, "crank", {"turns": 2, "spring": True})
    yield Step(name, title, name, text, signs, "Jack sprang, and is back in", act)


def _claw(sight: PropSight, title: str, day: int) -> Iterator[Step]:
    name, sensors = sight.name, sight.state.sensors
    is_direct = sensors.get("mode") == "direct"
    signs = []
    if is_direct:
        ways = {"left": {"x": -1}, "right": {"x": 1}, "towards you": {"y": -1}, "away": {"y": 1}}
        signs += [
            Sign(f"Push the joystick {way}.", [{"event": "stick", **to}], [{"do": "stick", **to}])
            for way, to in ways.items()
        ]
        signs += [
            _sign("Let go of the joystick.", "stick", {"do": "stick"}, then=True, x=0, y=0),
            _sign("Press the drop button.", "button", {"do": "drop"}, pressed=True),
        ]
    if sight.is_real:  # the rig's hand cannot reach the chute
        signs.append(_sign("Drop a figurine down the chute, and put it back.", "chute"))
    if sensors.get("door_open") is not None:
        shut = {"do": "door", "open": False}
        signs += [
            _sign("Open the door.", "door", {"do": "door"}, open=True),
            _sign("Shut the door.", "door", shut, then=True, open=False),
        ]
    text = "The table will not move the claw in this step."
    yield Step(f"{name}-sensors", f"{title}: controls", name, text, signs, "All done")

    signs = []
    if is_direct:
        signs = [
            _sign("Steer a little, then press the drop button.", "drop", {"do": "drop"}),
            _sign("The claw goes down.", "limit", switch="winch.end", reached=True),
            _sign("It comes back up.", "limit", switch="winch.home", reached=True, then=True),
        ]
    text = "The claw will make one dig. Shut the door, with nobody's hands inside."
    passed = "It closed, and came home"
    yield Step(name, f"{title}: one dig", name, text, signs, passed, PropRequest(name, "dig"))

    if "reader" in sensors:
        text = "Nothing will move. Tap Start, then hold a figurine to the reader."
        act = PropRequest(name, "read", only_with="reader")
        present = Sign("Hold a figurine to the reader.", [], [{"do": "present", "ids": ["0" * 8]}])
        yield Step(f"{name}-reader", f"{title}: reader", name, text, [present], "All done", act)


def _mines(sight: PropSight, title: str, day: int) -> Iterator[Step]:
    name, sensors = sight.name, sight.state.sensors
    sizes = sensors.get("hexes") or [1]
    signs = []
    for section, size in enumerate(sizes, 1):
        places = [{"section": section, "hex": hex} for hex in range(1, size + 1)]
        lifts = [{"event": "lift", **place} for place in places]
        presses = [{"do": "press", **place} for place in places]
        signs.append(Sign(f"Press every hex of section {section}.", lifts, presses))
    text = "Nothing will jump in this step."
    yield Step(f"{name}-sensors", f"{title}: pads", name, text, signs, "All done")

    place = {"section": day % len(sizes) + 1, "hex": 1}  # another section each day
    where = f"the middle hex of section {place['section']}"
    text = f"A mine will jump in {where}. Cock it, take everything off it, and lean back."
    press = _sign(f"Press {where}, and take your hand away.", "fired", {"do": "press", **place})
    act = PropRequest(name, "probe", {**place, "live": True})
    yield Step(
        name, f"{title}: one mine", name, text, [press], "It jumped, and is cocked again", act
    )


def _bow(sight: PropSight, title: str, day: int) -> Iterator[Step]:
    name = sight.name
    signs = [
        _sign("Lift it out of the rack.", "drawn", {"do": "draw"}),
        _sign("Aim at the standee, and shoot.", "shot", {"do": "pull"}),
        _sign("Load it.", "loaded", {"do": "reload"}, then=True),
        _sign("Put it back in the rack.", "racked"),
    ]
    text = "It will unlock for one shot. Load it, rack it, and keep everyone away from the standee."
    yield Step(name, title, name, text, signs, "It shot cleanly", PropRequest(name, "shoot"))


def _by_eye(sight: PropSight, title: str, day: int) -> Iterator[Step]:
    name = sight.name
    text = "The table has no test for this kind of prop. Look it over for loose or broken parts."
    yield Step(name, title, name, text, [], "It looks sound")


_KINDS: dict[str, Callable[[PropSight, str, int], Iterator[Step]]] = {
    "jack": _jack,
    "claw": _claw,
    "mines": _mines,
    "bow": _bow,
}

_STOP = Step(
    "the stop",
    "Emergency stop",
    TABLE,
    "If this does not work, do not let guests use the props.",
    [
        _sign(
            "Press the red emergency stop button.",
            "stop",
            {"do": "stop_button", "pressed": True},
            reason=BUTTON,
        ),
        _sign(
            "Twist or pull the button out, then tap Let the props go on.",
            "stop",
            {"do": "stop_button", "pressed": False},
            then=True,
            stopped=False,
        ),
    ],
    "All done",
    is_prop=False,
)
_LAST = (
    Step(
        SOUND,
        "Sound",
        SOUND,
        "Listen for a chime from the table.",
        [_sign("Play the chime on the table's own screen.", "played")],
        "I heard it",
        is_prop=False,
    ),
    Step(
        PHONE,
        "A phone can join",
        PHONE,
        "Use a phone on the same Wi-Fi as your guests.",
        [_sign("Scan the code with its camera, and open the link.", "joined")],
        "All done",
        is_prop=False,
    ),
)
