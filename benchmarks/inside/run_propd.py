"""`propd`, with mock pins where lgpio's would be."""

from typing import Any

from gpiozero.pins.mock import MockFactory, MockPin

from benchmarks.inside.hand import lend_hand
from propd.cli import main
from propd.hal import backends

CLOSED = ("GPIO2", "GPIO4")  # the emergency stop is out, and Jack's lid is shut


class Grounded(MockPin):  # type: ignore[misc]
    def drive_high(self) -> None:
        self.drive_low()


def open_factory(_: str) -> Any:
    factory = MockFactory()
    for name in CLOSED:
        factory.pin(name, pin_class=Grounded).drive_low()
    lend_hand(factory)
    return factory


vars(backends)["open_factory"] = open_factory
main()
