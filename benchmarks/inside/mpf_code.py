"""Custom code for a Mission Pinball Framework machine with one switch and one coil."""

from typing import Any

from mpf.core.custom_code import CustomCode


class SayReady(CustomCode):  # type: ignore[misc]
    def on_load(self) -> None:
        self.machine.events.add_handler("reset_complete", self.ready)

    def ready(self, **kwargs: Any) -> None:
        print("ready", flush=True)


class OnMockPins(SayReady):
    def ready(self, **kwargs: Any) -> None:
        from gpiozero.pins.mock import MockFactory

        from benchmarks.inside.hand import lend_hand

        factory = MockFactory()
        self.switch, coil = factory.pin("GPIO5"), factory.pin("GPIO17")
        self.switch.input_with_pull("up")
        self.switch.when_changed = self.changed
        coil.output_with_state(False)
        # With no hardware to time a pulse, mpf times it itself, as it does on a Pi.
        self.machine.default_platform.features["max_pulse"] = 0
        driver = self.machine.coils["release"].hw_driver
        driver.enable = lambda *_: setattr(coil, "state", True)
        driver.disable = lambda: setattr(coil, "state", False)
        lend_hand(factory)
        super().ready()

    def changed(self, _: float, high: int) -> None:
        process = self.machine.switch_controller.process_switch
        self.machine.clock.loop.call_soon_threadsafe(process, "crank", high)
