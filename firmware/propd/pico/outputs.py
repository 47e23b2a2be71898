"""Times a board's outputs, and keeps each within its limits whatever the daemon asks."""

from propd.pico import layout
from propd.pico.chains import OutputChain
from propd.pico.protocol import FRESH_MS, FULL, Trip

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# No handshake can move these.
LONGEST_PULSE_MS = 1000
LONGEST_HOLD_MS = 120_000
SHORTEST_REST_MS = 10

PWM_HZ = 1000
TRIGGER_MS = 20


class Limits:
    """Up to `hold_power` an output may stay on for `hold_ms`. Anything above it is a pulse."""

    def __init__(
        self, pulse_ms: int, hold_power: int, hold_ms: int, rest_ms: int, duty: int
    ) -> None:
        self.pulse_ms = min(pulse_ms, LONGEST_PULSE_MS)
        self.hold_power = min(hold_power, FULL)
        self.hold_ms = min(hold_ms, LONGEST_HOLD_MS)
        self.rest_ms = max(rest_ms, SHORTEST_REST_MS if pulse_ms else 0)
        self.duty = max(1, duty)


class _Output:
    def __init__(self, name: str, limits: Limits) -> None:
        self.name = name
        self.limits = limits
        self.pin: Any = None
        self.pwm: Any = None
        self.mask = 0
        self.power = 0
        self.on_since = self.changed_at = self.ends_at = 0
        self.heat = 0  # power times milliseconds, since it came on
        self.then_hold = False


class Outputs:
    def __init__(self, machine: "Any") -> None:
        self._machine = machine
        self._timeout = machine.Pin(layout.TIMEOUT, machine.Pin.OUT, value=0).value
        self._chain: OutputChain | None = None
        self._outputs: list[_Output] = []
        self._rested_at: dict[str, int] = {}  # by pin, so that a new handshake is no way round it
        self._bits = 0
        self._loaded: int | None = None
        self._trigger_at = 0
        self.on: list[_Output] = []

    def begin(self, chain_length: int) -> None:
        self._chain = OutputChain(self._machine, chain_length) if chain_length else None
        self.check_chain()

    def end(self, now: int) -> None:
        if self._chain:
            self._chain.disable()
        for output in self.on[:]:
            self._put(output, 0, now)
        self._chain = None
        self._outputs = []

    def add(self, name: str, dims: int, limits: Limits) -> None:
        output = _Output(name, limits)
        if name.startswith("GP"):
            output.pin = self._machine.Pin(int(name[2:]), self._machine.Pin.OUT, value=0)
            if dims:
                output.pwm = self._machine.PWM(output.pin, freq=PWM_HZ, duty_u16=0)
        elif name[0] == "Q":
            output.mask = 1 << int(name[1:])
        else:
            raise ValueError(name)
        if 0 < limits.hold_power < FULL and not output.pwm:
            raise ValueError(name)
        self._outputs.append(output)

    def deadlines(self) -> list[int]:
        return [output.ends_at for output in self.on] + ([self._trigger_at] if self.on else [])

    def off(self, index: int, now: int) -> None:
        self._put(self._outputs[index], 0, now)

    def drive(self, index: int, power: int, ms: int, by: int, now: int) -> bool:
        """Returns False to be asked again: jitter on the link can shorten a rest a little."""
        output = self._outputs[index]
        limits = output.limits
        is_pulse = power > limits.hold_power
        if now > by:
            raise Trip("late")
        if not 0 < power <= FULL or (power < FULL and not output.pwm):
            raise Trip("limit")
        if is_pulse and (output.power or not limits.pulse_ms):
            raise Trip("limit")
        if not output.power:
            rested_at = self._rested_at.get(output.name, now)
            if rested_at > by:
                raise Trip("limit")
            if rested_at > now:
                return False
            output.on_since = self._trigger_at = now
        longest_ms = limits.pulse_ms if is_pulse else limits.pulse_ms + limits.hold_ms
        output.ends_at = min(now + ms, output.on_since + longest_ms)
        output.then_hold = is_pulse and limits.hold_power > 0
        self._put(output, power, now)
        return True

    def expire(self, now: int) -> None:
        if not self.on:
            return
        for output in [output for output in self.on if now >= output.ends_at]:
            if output.then_hold:
                # The plunger would drop out in the gap before the order to hold arrives.
                output.then_hold = False
                self._put(output, output.limits.hold_power, now)
                output.ends_at = now + min(FRESH_MS, output.limits.hold_ms)
            else:
                self._put(output, 0, now)

    def check_chain(self) -> None:
        """Have the next `commit` load the chain even if nothing has changed."""
        self._loaded = None

    def commit(self, now: int) -> None:
        if self._chain and self._bits != self._loaded:
            self._chain.load(self._bits)
            self._loaded = self._bits
        # Only a pass that got this far triggers the monostable: never a timer, and never PWM.
        if self.on and now >= self._trigger_at:
            self._trigger_at = now + TRIGGER_MS
            self._timeout(1)
            self._timeout(0)

    def _put(self, output: _Output, power: int, now: int) -> None:
        if output.pwm:
            output.pwm.duty_u16(power * 65535 // FULL)
        elif output.pin:
            output.pin.value(1 if power else 0)
        else:
            self._bits = self._bits | output.mask if power else self._bits & ~output.mask
        if output.power:
            # A slow pass is not counted, or the board would want more rest than the daemon gives.
            output.heat += output.power * max(0, min(now, output.ends_at) - output.changed_at)
        if power and not output.power:
            self.on.append(output)
        elif output.power and not power:
            self.on.remove(output)
            cooling_ms = output.heat // output.limits.duty - (now - output.on_since)
            self._rested_at[output.name] = now + max(output.limits.rest_ms, cooling_ms)
            output.heat = 0
        output.power = power
        output.changed_at = now
