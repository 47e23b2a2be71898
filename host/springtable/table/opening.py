"""The opening check: steps that staff go through, each borne out by what the sensors then saw."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from springtable.bridge import Errand
from springtable.house.checked import Outcome, Verdict
from springtable.rules import PropRequest
from springtable.rules.playthrough import Refused
from springtable.table.room import PASSED
from springtable.table.table import Table

ATTENDED_S = 4.0  # a permit is withdrawn this long after the check's page was last seen
HOLDS_S = 30.0  # and guests may start a game this long after
LONGEST_ACT_S = 60.0

Fields = Mapping[str, Any]


class Sign(NamedTuple):
    """Something to do, which is ticked off once each of these events has been heard."""

    text: str
    events: Sequence[Fields]
    mime: Sequence[Fields] = ()  # the same, done by a simulated table's hand
    in_turn: bool = False  # it counts only after the sign before it


class Step(NamedTuple):
    id: str
    title: str
    source: str  # whose events count: a prop's name, or another word
    text: str
    signs: Sequence[Sign]
    passed: str  # what staff vouch for, since no sensor sees everything
    act: PropRequest | None = None
    is_prop: bool = True


class OpeningCheck:
    """Call `attend` while someone is watching it. Without that, nothing stays armed."""

    def __init__(self, table: Table, steps: Sequence[Step], now: float) -> None:
        self.steps = steps
        self.outcomes: list[Outcome] = []
        self.errand: Errand | None = None
        self._table = table
        self._act_ends_at = now
        self._heard = 0
        self._begin_step(now)
        self.attend(now)

    @property
    def step(self) -> Step | None:
        """None once it is over."""
        return self.steps[len(self.outcomes)] if len(self.outcomes) < len(self.steps) else None

    @property
    def is_acting(self) -> bool:
        return bool(self.errand and (self.errand.permit or not self.errand.is_spent))

    @property
    def has_acted(self) -> bool:
        return bool(self.errand and self.errand.report and self.errand.report.status == "done")

    @property
    def can_pass(self) -> bool:
        return bool(self.step and (self.has_acted or not self.step.act) and not any(self.missing))

    @property
    def is_game_on(self) -> bool:
        return self._table.is_game_on

    def obstacle(self, now: float) -> str | None:
        """Why this step's act cannot begin."""
        if self.is_game_on:
            return "A game is using the props. Wait for it to finish, or end it."
        act = self.step.act if self.step else None
        return self._table.bridge.obstacle(act, now) if act else None

    def act(self, now: float) -> None:
        """Staff have said that hands are clear."""
        if not (self.step and self.step.act) or self.is_acting:
            raise Refused(PASSED)
        if obstacle := self.obstacle(now):
            raise Refused(obstacle)
        self._begin_step(now)
        self._table.try_prop(None, now)
        self._table.checked_until = now + HOLDS_S
        self.errand = Errand.unjournalled(self.step.act, now, attempts=1)
        self.errand.wanted_until = now + ATTENDED_S
        self._act_ends_at = now + LONGEST_ACT_S
        self._table.bridge.add(self.errand)

    def attend(self, now: float) -> None:
        if self.step:
            self._table.checked_until = now + HOLDS_S
        if self.errand and self.errand.is_wanted:
            self.errand.wanted_until = min(now + ATTENDED_S, self._act_ends_at)
            # Left waiting, it would arm by itself once a lid was shut or a stop was over.
            if not self.errand.permit and self.obstacle(now):
                self.withdraw(now)
        for heard in self._table.bridge.watch.recent:
            if heard.number > self._heard:
                self.hear(heard.prop, heard.event)
        self._heard = self._table.bridge.watch.events_heard

    def hear(self, source: str, event: Fields) -> None:
        step = self.step
        if step is None or source != step.source or (step.act and not self.errand):
            return
        for number, sign in enumerate(step.signs):
            if not (sign.in_turn and self.missing[number - 1]):
                self.missing[number] = [e for e in self.missing[number] if not _is(event, e)]

    def mime(self, number: int, now: float) -> None:
        if not (self.step and self._table.bridge.is_simulated(now)):
            raise Refused("Use the real one, on the table.")
        for sign in self.step.signs[number : number + 1]:
            for gesture in sign.mime:
                self._table.bridge.mime(self.step.source, gesture)

    def conclude(self, verdict: Verdict, detail: str, now: float) -> None:
        step = self.step
        if step is None or (verdict == "passed" and not self.can_pass):
            raise Refused("The table has not yet seen everything on the list.")
        prop = step.source if step.is_prop else None
        self.outcomes.append(Outcome(step.title, verdict, detail, prop))
        self._begin_step(now)
        if self.step is None:
            self.leave(now)

    def leave(self, now: float) -> None:
        """The guests have the table again."""
        self.withdraw(now)
        self._table.checked_until = now

    def withdraw(self, now: float) -> None:
        if self.errand:
            self._table.bridge.drop(self.errand, now)

    def _begin_step(self, now: float) -> None:
        self.withdraw(now)
        self.errand = None
        self._heard = self._table.bridge.watch.events_heard
        self.missing = [list(sign.events) for sign in self.step.signs] if self.step else []


def _is(event: Fields, wanted: Fields) -> bool:
    return all(event.get(field) == value for field, value in wanted.items())
