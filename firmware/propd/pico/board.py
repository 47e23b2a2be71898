"""The firmware's core: bytes and ticks in, bytes out. docs/boards.md gives the protocol."""

from propd.pico.inputs import Inputs
from propd.pico.layout import line_pins
from propd.pico.outputs import Limits, Outputs
from propd.pico.protocol import (
    RESEND_MS,
    SILENCE_MS,
    TIMEOUT_MS,
    VERSION,
    Deframer,
    Trip,
    frame,
    whole,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

TICKS_MASK = 0x3FFFFFFF  # `ticks_ms` wraps at 2**30, after twelve days
WATCHDOG_MS = 500
ABANDONED_MS = 5000  # with every output off, a board bears this much silence
EDGES_PER_FRAME = 12


class Board:
    def __init__(self, name: str, machine: "Any", ticks: int, salt: int) -> None:
        """`salt` must differ from boot to boot, so that no session's number comes twice."""
        self._name = name
        self._machine = machine
        self._ticks = ticks
        self._deframer = Deframer()
        self._outputs = Outputs(machine)
        self._inputs = Inputs(machine, 0)
        self._session = salt
        self._why_down: str | None = "restarted"
        self._is_running = False
        self._free = line_pins(0, 0)
        self._done = 0  # commands carried out in this session
        self._seen = 0  # edges that the daemon has acknowledged
        self._told = 0  # edges sent at least once
        self._heard_at = self._resend_at = 0
        self._owes_report = False
        self._said = b""
        self.wants_service = False
        self.now = 0  # milliseconds since boot, which never wrap

    @property
    def is_driving(self) -> bool:
        return bool(self._outputs.on)

    @property
    def deadline(self) -> "int | None":
        """The `now` before which a step does nothing, unless a byte comes or an input moves."""
        if self._why_down:
            return None
        times = self._outputs.deadlines() + self._inputs.deadlines(self.now)
        if self._inputs.edges:
            times.append(self._resend_at)
        times.append(self._gives_up_at())
        return min(times)

    def step(self, data: bytes, ticks: int) -> bytes:
        elapsed_ms = (ticks - self._ticks) & TICKS_MASK
        self._ticks = ticks
        self.now += elapsed_ms
        if self.is_driving and elapsed_ms >= TIMEOUT_MS:
            self._trip("stalled")  # the monostable has dropped the loads, and they stay dropped
        elif not self._why_down and self.now >= self._gives_up_at():
            self._trip("silence")
        self._outputs.expire(self.now)
        for words in self._deframer.feed(data) if data else ():
            try:
                self._hear(words)
            except Trip as trip:
                self._trip(trip.args[0])
            except (ValueError, IndexError, TypeError):
                self._trip("garbled")
        if not self._why_down:
            try:
                self._outputs.commit(self.now)
                if self._is_running:
                    self._inputs.scan(self.now)
                self._report()
            except Trip as trip:
                self._trip(trip.args[0])
        said, self._said = self._said, b""
        return said

    def stop(self, why: str) -> None:
        self._outputs.end(self.now)
        self._why_down = self._why_down or why
        self._is_running = False

    def _trip(self, why: str) -> None:
        self.stop(why)
        self._said += frame("down", self._session, self._why_down)

    def _gives_up_at(self) -> int:
        return self._heard_at + (SILENCE_MS if self.is_driving else ABANDONED_MS)

    def _hear(self, words: list[str]) -> None:
        verb = words[0]
        if verb == "hello":
            self._greet()
        elif verb == "bye":
            self.stop("dismissed")
        elif words == ["service", self._name]:
            self.stop("dismissed")
            self.wants_service = True
        elif verb not in ("ping", "do"):
            return
        elif whole(words[1]) != self._session:
            self._said += frame("down", words[1], "restarted")
        elif self._why_down:
            self._said += frame("down", self._session, self._why_down)
        elif verb == "ping":
            self._pinged(whole(words[2]), whole(words[3]))
        else:
            self._ordered(whole(words[2]), words[3], words[4:])

    def _greet(self) -> None:
        if self._why_down or self._done:
            self.stop("dismissed")
            self._session += 1
            self._why_down = None
            self._inputs = Inputs(self._machine, 0)
            self._free = line_pins(0, 0)
            self._done = self._seen = self._told = 0
        self._heard_at = self.now
        self._said += frame("iam", VERSION, self._name, self._session, self.now)

    def _pinged(self, by: int, seen: int) -> None:
        if self.now <= by:  # a backlog of old pings keeps nothing on
            self._heard_at = self.now
        if self._seen < seen <= self._told:
            self._inputs.edges = self._inputs.edges[seen - self._seen :]
            self._seen = seen
        else:
            self._outputs.check_chain()
            self._owes_report = True

    def _ordered(self, number: int, verb: str, args: list[str]) -> None:
        """Commands are carried out in order, and each once."""
        self._owes_report = True
        if number == self._done + 1:
            if self._obey(verb, args):
                self._done = number
                self._heard_at = self.now
        elif number > self._done and verb == "off" and self._is_running:
            self._obey(verb, args)  # it need not wait for a frame that was lost

    def _obey(self, verb: str, args: list[str]) -> bool:
        if self._is_running and verb == "on":
            index, power, ms, by = [whole(arg) for arg in args]
            return self._outputs.drive(index, power, ms, by, self.now)
        if self._is_running and verb == "off":
            self._outputs.off(whole(args[0]), self.now)
        elif self._is_running:
            raise ValueError(verb)
        elif verb == "chains" and not self._done:  # later, a line might have one of their pins
            outputs, inputs = [whole(arg) for arg in args]
            self._free = line_pins(outputs, inputs)
            self._outputs.begin(outputs)
            self._inputs = Inputs(self._machine, inputs)
        elif verb == "output":
            limits = Limits(*[whole(arg) for arg in args[2:]])
            self._outputs.add(self._claim(args[0]), whole(args[1]), limits)
        elif verb == "input":
            self._inputs.add(self._claim(args[0]), whole(args[1]))
        elif verb == "run":
            self._is_running = True
        else:
            raise ValueError(verb)
        return True

    def _claim(self, pin: str) -> str:
        if pin not in self._free:
            raise ValueError(pin)
        self._free.remove(pin)
        return pin

    def _report(self) -> None:
        edges = self._inputs.edges
        if self._is_running and not self._inputs.has_scanned:
            return  # `run` is acknowledged only once the input chain has read true
        told = self._seen + min(len(edges), EDGES_PER_FRAME)
        if told > self._told or (edges and self.now >= self._resend_at):
            self._told = told
            self._resend_at = self.now + RESEND_MS
            edges = edges[:EDGES_PER_FRAME]
        elif self._owes_report:
            edges = []
        else:
            return
        self._owes_report = False
        words = [f"{index}:{level}:{self.now - when}" for index, level, when in edges]
        self._said += frame("at", self._session, self.now, self._done, self._seen, *words)
