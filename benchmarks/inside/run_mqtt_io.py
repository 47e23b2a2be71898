"""mqtt-io, on mock pins."""

from gpiozero import Device
from gpiozero.pins.mock import MockFactory
from mqtt_io.__main__ import main

from benchmarks.inside.hand import lend_hand

Device.pin_factory = MockFactory()
lend_hand(Device.pin_factory)
main()
