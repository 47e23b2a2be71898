"""Scans and debounces a board's switches."""

from propd.pico.chains import InputChain
from propd.pico.protocol import Trip

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# After bouncing this long, a contact's every move is reported, so that the daemon can name it as
# chattering. The reports carry its last settled level: a flicker must never pass for a press.
LOOSE_MS = 20
BAD_SCANS = 3
MOST_EDGES = 256


class _Contact:
    def __init__(self, index: int, mask: int, debounce_ms: int) -> None:
        self.index = index
        self.mask = mask
        self.debounce_ms = debounce_ms
        self.moved_at = self.settles_at = 0
        self.first_moved_at = self.level = 0


class Inputs:
    def __init__(self, machine: "Any", chain_length: int) -> None:
        self._machine = machine
        self._chain = InputChain(machine, chain_length) if chain_length else None
        self._chain_length = chain_length
        self._direct: list[tuple[Any, int]] = []
        self._contacts: list[_Contact] = []
        self._settling: list[_Contact] = []
        self._levels: int | None = None
        self._bad_scans = 0
        # Index, level and when it first moved. The first scan gives one for every contact.
        self.edges: list[tuple[int, int, int]] = []

    def add(self, name: str, debounce_ms: int) -> None:
        if name.startswith("GP"):
            pin = self._machine.Pin
            mask = 1 << (self._chain_length + len(self._direct))
            # Never a pull-down: an RP2350's can latch (erratum E9).
            self._direct.append((pin(int(name[2:]), pin.IN, pin.PULL_UP).value, mask))
        elif name[0] == "D":
            mask = 1 << int(name[1:])
        else:
            raise ValueError(name)
        self._contacts.append(_Contact(len(self._contacts), mask, max(1, debounce_ms)))

    def deadlines(self, now: int) -> list[int]:
        return [now + 1] if self._bad_scans else [c.settles_at for c in self._settling]

    @property
    def has_scanned(self) -> bool:
        return self._levels is not None

    def scan(self, now: int) -> None:
        levels = self._chain.read() if self._chain else 0
        if levels is None:
            self._bad_scans += 1
            if self._bad_scans >= BAD_SCANS:
                raise Trip("input_chain")
            return
        self._bad_scans = 0
        for value, mask in self._direct:
            if value():
                levels |= mask
        before, self._levels = self._levels, levels
        if before is None:
            for contact in self._contacts:
                self._settled(contact, levels, now)
        elif levels != before:
            for contact in self._contacts:
                if (levels ^ before) & contact.mask:
                    self._moved(contact, now)
        if self._settling:
            for contact in [c for c in self._settling if now >= c.settles_at]:
                self._settling.remove(contact)
                # Even if it settled where it began: a run of such blips is chatter too.
                self._settled(contact, levels, contact.moved_at)

    def _moved(self, contact: _Contact, now: int) -> None:
        if contact not in self._settling:
            self._settling.append(contact)
            contact.first_moved_at = contact.moved_at = now
        contact.settles_at = now + contact.debounce_ms
        if now - contact.first_moved_at > LOOSE_MS:
            contact.moved_at = now
            self._tell(contact, now)

    def _settled(self, contact: _Contact, levels: int, when: int) -> None:
        contact.level = 1 if levels & contact.mask else 0
        self._tell(contact, when)

    def _tell(self, contact: _Contact, when: int) -> None:
        if len(self.edges) >= MOST_EDGES:
            raise Trip("overrun")
        self.edges.append((contact.index, contact.level, when))
