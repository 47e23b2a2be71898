"""Rawhide! as the kernel sees it: what it waits for, and who may see what."""

from collections.abc import Iterator, Mapping, Sequence
from random import Random
from typing import Any, ClassVar, get_args

import msgspec
from msgspec.structs import replace

from springtable.games.rawhide import bot, chart, legal, rules
from springtable.games.rawhide.land import Land
from springtable.games.rawhide.pieces import (
    FULL_WATER,
    GATES,
    HAND,
    TARGETS,
    Allow,
    Bloom,
    Build,
    Drive,
    Ending,
    Hang,
    Launch,
    Position,
    Ranch,
    RawhideOptions,
    Refuse,
    State,
)
from springtable.games.rawhide.view import View
from springtable.rules import (
    Ask,
    Chance,
    Claim,
    Game,
    Move,
    Pass,
    Prompt,
    Result,
    Rolled,
    Setup,
    Step,
)
from springtable.rules.common import as_content, ask_who_starts, decided, fields_of, redealt
from springtable.rules.tools import deal


class Rawhide(Game[State, View]):
    id = "rawhide"
    name = "Rawhide!"
    tagline = "Drive your cattle to the railroad, and fence your rivals out."
    min_players = 2
    max_players = 4
    version = 1
    has_secrets = True
    open_asks = ("beef", "gate", "bloom", "permit")
    minutes: ClassVar[Mapping[str, int]] = {"full": 24, "short": 12}
    endings = get_args(Ending)
    options_type = RawhideOptions
    state_type = State
    move_types = (Claim, Pass, Build, Hang, Bloom, Launch, Drive, Allow, Refuse)
    smart_move = staticmethod(bot.smart_move)

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.options = msgspec.convert(setup.options, RawhideOptions)
        self.land = Land(msgspec.convert(setup.content, chart.Content))
        self._builds = [Build(border) for border in range(len(self.land.borders))]

    @classmethod
    def load_content(cls, options: Any) -> dict[str, Any]:
        return as_content(chart.load())

    def start(self) -> State:
        return State(
            ranches=(Ranch(),) * self.setup.players,
            grass=self.land.springs,
            hands=((),) * self.setup.players,
            pile=tuple(range(len(self.land.cards))),
        )

    def prompts(self, state: State) -> Sequence[Prompt]:
        match state.phase:
            case "deal":
                return [deal("deal", len(state.pile), HAND * self.setup.players)]
            case "beef":
                return ask_who_starts(
                    state.undecided, "beef", "Were you the last here to eat beef?"
                )
            case "lots":
                return [Chance("lots", (self.setup.players,))]
            case "act":
                return [self._ask_for_action(state)]
            case "gate":
                return [self._ask_for_gate(state)]
            case "bloom":
                blooms = tuple(map(Bloom, legal.bloom_sites(self.land, state)))
                help = "Tap a marked territory for your second grass."
                return [Ask(state.mover, "bloom", blooms, help, blooms[0], 30)]
            case "draw":
                return [deal("draw", len(state.pile), 1)]
            case "permit":
                assert state.asking
                keeper = legal.gatekeeper(self.land, state, state.asking)
                assert keeper is not None
                help = f"May {{{state.mover}}} drive through your gate?"
                return [Ask(keeper, "permit", (Allow(), Refuse()), help, Allow(), 45)]
        return []

    def _ask_for_action(self, state: State) -> Ask:
        barred = legal.unfenceable(self.land, state)
        moves = (
            *legal.drives(self.land, state),
            *map(Launch, state.hands[state.mover]),
            *map(Bloom, legal.bloom_sites(self.land, state)),
            *[build for build in self._builds if build.border not in barred],
            Pass(),
        )
        left = "Last action." if state.actions == 1 else f"{state.actions} actions left."
        hint = "What next?" if state.ranch.herd else "Launch a herd to earn."
        return Ask(state.mover, "act", moves, f"{left} {hint}", Pass(), 60)

    def _ask_for_gate(self, state: State) -> Ask:
        assert state.built is not None
        gates = tuple(map(Hang, legal.gate_sites(self.land, state)))
        if legal.needs_gate(self.land, state):
            help = "That was the last way through, so one fence must become your gate."
            return Ask(state.mover, "gate", gates, help, Hang(state.built), 45)
        help = "Enclosed! You may turn one of its fences into your gate."
        return Ask(state.mover, "gate", (*gates, Pass()), help, Pass(), 45)

    def apply(self, state: State, prompt: Prompt, move: Move) -> Step[State]:
        return rules.settle(self._carry_out(state, prompt, move), self.options)

    def _carry_out(self, state: State, prompt: Prompt, move: Move) -> Step[State]:
        match prompt, move:
            case Ask(), Drive() as step:
                return rules.drive(self.land, state, step)
            case Ask(), Build(border):
                return rules.build(self.land, state, border)
            case Ask(), Bloom(territory):
                return rules.bloom(self.land, state, territory)
            case Ask(), Launch(card):
                return rules.launch(self.land, state, card)
            case Ask(), Hang(border):
                return rules.hang_gate(self.land, state, border)
            case Ask(seat), Allow():
                return rules.allow(self.land, state, seat)
            case Ask(seat), Refuse():
                return rules.refuse(self.land, state, seat)
            case Ask(kind="act"), Pass():
                return rules.rest(state)
            case Ask(kind="gate"), Pass():
                return Step(rules.action_done(state))
            case Ask(seat, "beef"), Pass():
                return Step(decided(state, seat, then="lots"))
            case Ask(seat), Claim():
                return rules.claim_beef(state, seat)
            case Chance("deal"), Rolled(faces):
                return rules.deal_hands(state, faces)
            case Chance("draw"), Rolled(faces):
                return rules.draw(state, faces)
            case Chance("lots"), Rolled((seat,)):
                return rules.draw_lots(state, seat)
        raise AssertionError(f"{move} does not answer {prompt}")

    def result(self, state: State) -> Result | None:
        return Result(state.ending, state.richest) if state.ending else None

    def view(self, state: State, seat: int | None) -> View:
        return View(
            **fields_of(state, Position),
            land=self.land,
            seat=seat,
            target=TARGETS[self.options.length],
            max_rounds=self.options.max_rounds,
            hand=() if seat is None else state.hands[seat],
            unplayed=state.hands if state.ending else (),
        )

    @staticmethod
    def headline(view: View) -> str:
        mover = f"{{{view.mover}}}"
        match view.phase:
            case "over" if len(view.richest) == 1:
                return f"{{{view.richest[0]}}} is cattle baron!"
            case "over":
                return "The richest share the win" if view.richest else "Nobody sold a cow"
            case "beef" | "lots":
                return "Everyone: who ate beef last?"
            case "act" | "draw":
                return f"{mover} has the reins"
            case "gate":
                return f"{mover} earns a gate"
            case "bloom":
                return f"{mover} grows grass"
            case "permit":
                assert view.asking
                return f"Will {{{view.gatekeeper(view.asking)}}} open up?"
        return "The cards are being dealt"

    def broken(self, state: State) -> Iterator[str]:
        land = self.land
        played = [ranch.herd.card for ranch in state.ranches if ranch.herd]
        held = [card for hand in state.hands for card in hand]
        if sorted([*state.pile, *state.discards, *played, *held]) != list(range(len(land.cards))):
            yield "every card is in one place"
        if len(state.barriers) != len(state.fences) + len(state.gates):
            yield "an edge holds one fence or one gate"
        if not state.grass <= land.territories:
            yield "grass grows only on territories"
        if state.phase != "gate" and legal.needs_gate(land, state):
            yield "no town, railyard or herd is cut off"
        if state.turns > self.options.max_rounds * self.setup.players:
            yield "no game outlasts its cap"
        if not state.ending and state.actions < 1:
            yield "the mover has an action"
        for seat in range(self.setup.players):
            yield from self._broken_by(state, seat)

    def _broken_by(self, state: State, seat: int) -> Iterator[str]:
        ranch, cards = state.ranches[seat], self.land.cards
        drawing = state.phase == "draw" and seat == state.mover
        if state.phase != "deal" and len(state.hands[seat]) + drawing != HAND:
            yield "a hand is three cards"
        hung = sum(gate.owner == seat for gate in state.gates)
        if ranch.gates_left < 0 or ranch.gates_left + hung != GATES:
            yield "a player has five gates"
        if ranch.dollars != sum(t.cows * cards[t.card].price for t in ranch.trips if t.dollars):
            yield "every dollar was paid for a cow"
        if ranch.dollars >= TARGETS[self.options.length] and state.ending != "fortune":
            yield "a fortune wins at once"
        if herd := ranch.herd:
            if not 0 < herd.cows <= cards[herd.card].cows:
                yield "a herd has cows, and never gains any"
            if not 0 <= herd.water <= FULL_WATER or herd.grass < 0:
                yield "a herd carries up to three water, and owes nothing"

    def disguise(self, state: State, seat: int | None, rng: Random) -> State:
        if state.ending:
            return state
        hands, pile = redealt(state.hands, state.pile, seat, rng)
        return replace(state, hands=hands, pile=pile)
