"""One conversation with an I/O board, from its greeting until either side gives up."""

import math
from collections import deque
from collections.abc import Sequence

from propd.hal.port import NEVER, Found, Level, Signal
from propd.pico.protocol import FRESH_MS, FULL, RESEND_MS, frame, whole
from propd.table import Board, Coil, HoldCoil, Line, Output, Switch

RESEND_S = RESEND_MS / 1000
# With an output on. A pass that comes 100 ms late still keeps within the board's SILENCE_MS.
KEEP_ALIVE_S = 0.04
# A Pico reads slowly, so only this many commands wait for it at once.
WINDOW = 8
# How far the two clocks may run apart: several times a crystal's tolerance.
DRIFT = 0.0002


class Session:
    def __init__(self, id: str, board: Board, lines: Sequence[Line], now: float) -> None:
        self.id = id
        self._names = tuple(line.name for line in lines)
        self._inputs = [line.name for line in lines if not line.is_output]
        self._outputs = {name: n for n, name in enumerate(x.name for x in lines if x.is_output)}
        self._orders: deque[tuple[object, ...]] = deque(_set_up(board, lines))
        self._done = self._sent = self._seen = 0
        self._first_levels: dict[str, bool] = {}
        self._early: list[Signal] = []
        self._edge_at: dict[str, float] = {}
        self._ends_at: dict[str, float] = {}
        self._offset_s = NEVER  # the loop's clock less the board's
        self._synced_at = self._asked_at = now
        self._owes_ack = False
        self.unanswered = 0
        self.is_up = False

    @property
    def deadline(self) -> float:
        if self.unanswered or self._orders:
            return self._asked_at + RESEND_S
        if any(self._asked_at < end + FRESH_MS / 1000 for end in self._ends_at.values()):
            return self._asked_at + KEEP_ALIVE_S
        # On the second, so that one pass serves every board, and no permit shows in the timing.
        return math.floor(self._asked_at) + 1

    def sync(self, board_ms: int, t: float) -> None:
        """A frame is only ever late, so the least difference seen is the truest."""
        drifted_s = self._offset_s + DRIFT * max(0, t - self._synced_at)
        self._offset_s = min(drifted_s, t - board_ms / 1000)
        self._synced_at = t

    def write(self, line: Line, power: float, seconds: float, now: float) -> bytes:
        index = self._outputs[line.name]
        if power > 0:
            ms = _ms(min(seconds, 3600))
            self._ends_at[line.name] = now + min(seconds, ms / 1000)
            self._orders.append(("on", index, _power(power), ms, self._by(now)))
        elif (ends_at := self._ends_at.get(line.name)) is None:
            return b""
        elif now >= ends_at and _only_pulses(line):
            return b""  # the board ends it, so that a late start does not cut it short
        else:
            del self._ends_at[line.name]
            self._orders.append(("off", index))
        return self._new_orders(now)

    def ends_at(self, line: Line) -> float | None:
        return self._ends_at.get(line.name)

    def halt(self, now: float) -> bytes:
        for name, ends_at in self._ends_at.items():
            if now < ends_at + FRESH_MS / 1000:
                self._orders.append(("off", self._outputs[name]))
        self._ends_at.clear()
        return self._new_orders(now)

    def hear(self, words: Sequence[str], t: float) -> list[Signal]:
        board_ms, done, first = map(whole, words[:3])
        self.sync(board_ms, t)
        if self._done < done <= self._sent:
            self._asked_at = t  # repeats would only bury a board that is working through them
            self.unanswered = 0
        elif not self._orders:
            self.unanswered = 0
        while self._done < min(done, self._sent):
            self._orders.popleft()
            self._done += 1
        for number, word in enumerate(words[3:], first):
            self._owes_ack = True
            if number == self._seen:
                index, level, age_ms = map(whole, word.split(":"))
                self._take_edge(self._inputs[index], (False, True)[level], board_ms - age_ms, t)
                self._seen += 1
        if not self.is_up:
            if self._orders or len(self._first_levels) < len(self._inputs):
                return []
            self.is_up = True
            self._early.insert(0, Found(self._names, self._first_levels))
        signals, self._early = self._early, []
        return signals

    def speak(self, now: float) -> bytes:
        is_due = now >= self.deadline
        said = b""
        if is_due:
            self._asked_at = now
            self.unanswered += 1
            self._sent = self._done
        if is_due or self._owes_ack:
            self._owes_ack = False
            said = frame("ping", self.id, self._by(now), self._seen)
        return said + self._new_orders(now)

    def _new_orders(self, now: float) -> bytes:
        first, last = self._sent, self._done + min(len(self._orders), WINDOW)
        if first == self._done < last:
            self._asked_at = now
        self._sent = last
        return b"".join(
            frame("do", self.id, n + 1, *self._orders[n - self._done]) for n in range(first, last)
        )

    def _by(self, now: float) -> int:
        return round((now - self._offset_s) * 1000) + FRESH_MS

    def _take_edge(self, name: str, high: bool, board_ms: int, heard_at: float) -> None:
        if name not in self._first_levels:
            self._first_levels[name] = high
            return
        if len(self._first_levels) < len(self._inputs):
            raise ValueError("an edge came before every first level")  # they would pile up unheard
        # A tick is rounded down, so its end is the first time by which the edge had surely come.
        t = min((board_ms + 1) / 1000 + self._offset_s, heard_at)
        t = self._edge_at[name] = max(t, self._edge_at.get(name, t))
        self._early.append(Level(name, high, t))


def _set_up(board: Board, lines: Sequence[Line]) -> list[tuple[object, ...]]:
    orders: list[tuple[object, ...]] = [("chains", board.chain_outputs, board.chain_inputs)]
    for line in lines:
        if isinstance(output := line.settings, Output):
            most = output.envelope
            hold = (_power(most.hold_power), math.ceil(min(most.hold_s, 3600) * 1000))
            rest = (int(most.rest_ms), math.ceil(most.duty * FULL))
            pulse_ms = math.ceil(most.pulse_ms)
            orders.append(("output", line.pin, int(output.needs_pwm), pulse_ms, *hold, *rest))
    for line in lines:
        if isinstance(line.settings, Switch):
            orders.append(("input", line.pin, math.ceil(line.settings.debounce_ms)))
    return [*orders, ("run",)]


def _only_pulses(line: Line) -> bool:
    return isinstance(line.settings, Coil) and not isinstance(line.settings, HoldCoil)


def _ms(seconds: float) -> int:
    """Rounded down, as power is, so that the board never counts more heat than the guard does."""
    return max(1, int(seconds * 1000 + 1e-6))


def _power(fraction: float) -> int:
    return max(1, int(fraction * FULL + 1e-6)) if fraction else 0
