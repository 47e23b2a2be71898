"""What needs the table's consent: ending a game early, and moving a seat to another device."""

import math

from msgspec.structs import replace

from springtable.rules.playthrough import Refused
from springtable.table.party import KIOSK, Poll, Seat
from springtable.table.room import PASSED, Room
from springtable.table.stand_ins import StandIns

OPEN_S = 45.0
OBJECT_S = 15.0  # how long a phone that is still connected has to say that it is not lost
REST_S = 60.0  # before a device whose motion failed may put another
SCREEN = -1  # the vote of whoever is at the table's screen, when no player is left to ask


class Polls:
    def __init__(self, room: Room, stand_ins: StandIns, now: float) -> None:
        self._room = room
        self._stand_ins = stand_ins
        self._opened_at = now
        self._resting: dict[str, float] = {}

    @property
    def ends_at(self) -> float:
        return self._opened_at + OPEN_S

    @property
    def deadline(self) -> float:
        return self.ends_at if self._room.party.poll else math.inf

    def propose_quit(self, device: str, now: float) -> None:
        self._room.playing()
        party = self._room.party
        own = [seat for seat in party.here if party.plays(device, seat)]
        if own == party.here and (own or device == KIOSK):
            self._room.to_lobby(now, "quit")
        else:
            # At a shared screen there is no telling which guest asked.
            self._open(device, None, tuple(own) if len(own) == 1 else (), now)

    def claim(self, device: str, seat: int, now: float) -> None:
        party = self._room.party
        party.admit(device)
        if not self._room.match or seat not in range(len(party.seats)):
            raise Refused(PASSED)
        if party.seats[seat].is_bot:
            raise Refused("That seat is a bot's.")
        if party.seats[seat].device == device or (device != KIOSK and party.seats_of(device)):
            raise Refused("You already have a seat.")
        self._open(device, seat, (SCREEN,) if device == KIOSK else (), now)

    def voters(self, poll: Poll) -> list[int]:
        return [seat for seat in self._room.party.here if seat != poll.seat] or [SCREEN]

    def ballots(self, device: str) -> list[int]:
        """The votes that this device has yet to cast. A claimed seat's holder has one too."""
        party = self._room.party
        if not (poll := party.poll):
            return []
        own = [*party.seats_of(device), *([SCREEN] if device == KIOSK else [])]
        asked = (*self.voters(poll), poll.seat)
        return [seat for seat in own if seat in asked and seat not in (*poll.ayes, *poll.noes)]

    def vote(self, device: str, poll_id: int, seat: int, agrees: bool) -> None:
        poll = self._room.party.poll
        if not poll or poll.id != poll_id or seat not in self.ballots(device):
            raise Refused(PASSED)
        cast = {"ayes": (*poll.ayes, seat)} if agrees else {"noes": (*poll.noes, seat)}
        self._room.change(replace(self._room.party, poll=replace(poll, **cast)))

    def step(self, now: float) -> None:
        room = self._room
        if not (poll := room.party.poll):
            return
        verdict = self._verdict(poll, now)
        if verdict and poll.seat is None:
            room.to_lobby(now, "quit")
        elif verdict and poll.seat is not None:
            seat = Seat(room.party.seats[poll.seat].name, poll.by)
            room.change(replace(room.party.with_seat(poll.seat, seat), poll=None))
            room.is_stirred = True
        elif verdict is False or now >= self.ends_at:
            room.change(replace(room.party, poll=None))
            self._resting = {d: at for d, at in self._resting.items() if at > now}
            self._resting[poll.by] = now + REST_S

    def _open(self, device: str, seat: int | None, ayes: tuple[int, ...], now: float) -> None:
        if self._room.party.poll:
            raise Refused("The table is voting on something else. Try again in a moment.")
        if now < self._resting.get(device, now):
            raise Refused("The table did not agree. You can ask again in a minute.")
        poll = Poll(self._room.rng.getrandbits(31), device, seat, ayes)
        self._room.change(replace(self._room.party, poll=poll))
        self._opened_at = now

    def _verdict(self, poll: Poll, now: float) -> bool | None:
        """More than half must agree. A claimed seat's holder settles it either way."""
        voters = set(self.voters(poll))
        may_object = False
        if poll.seat is not None:
            holder = self._room.party.seats[poll.seat].device
            if holder is None or poll.seat in poll.noes:
                return False
            if poll.seat in poll.ayes:
                return True
            may_object = self._stand_ins.is_connected(holder) and now < self._opened_at + OBJECT_S
        elif not self._room.in_play:
            return False
        if 2 * len(voters.intersection(poll.noes)) >= len(voters):
            return False
        is_carried = 2 * len(voters.intersection(poll.ayes)) > len(voters)
        return True if is_carried and not may_object else None
