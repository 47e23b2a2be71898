"""Alliances as the kernel sees it: what it waits for, and who may see what."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from pathlib import Path
from random import Random
from typing import Any, ClassVar, get_args

import msgspec
from msgspec.structs import replace

from springtable.games.alliances import bot, rounds, turns
from springtable.games.alliances.cards import Box, in_order
from springtable.games.alliances.pieces import (
    STALE_TURNS,
    TEAMS,
    AlliancesOptions,
    Discard,
    Draw,
    Ending,
    Escape,
    Flip,
    Gain,
    Place,
    Recruit,
    Standings,
    State,
    Steal,
    Switch,
    Take,
    View,
)
from springtable.rules import Ask, Chance, Game, Move, Prompt, Result, Rolled, Setup, Step
from springtable.rules.common import as_content, fields_of, redealt
from springtable.rules.tools import deal, read_content

DRAW_S, PLAY_S, TRIM_S = 20, 40, 30


class Alliances(Game[State, View]):
    id = "alliances"
    name = "Alliances"
    tagline = "One team gets off this island. Make sure that you are on it."
    min_players, max_players = 2, 8
    version = 1
    has_secrets = True
    minutes: ClassVar[Mapping[str, int]] = {"full": 19, "short": 11}  # with two, the slowest
    endings = get_args(Ending)
    options_type = AlliancesOptions
    state_type = State
    move_types = (Draw, Take, Place, Discard, Steal, Recruit, Switch, Gain, Escape, Flip)
    smart_move = staticmethod(bot.smart_move)

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.options = msgspec.convert(setup.options, AlliancesOptions)
        self.box = msgspec.convert(setup.content, Box)

    @classmethod
    def load_content(cls, options: Any) -> dict[str, Any]:
        return as_content(read_content(Path(__file__).with_name("cards.toml"), Box))

    def start(self) -> State:
        players = self.setup.players
        return State(
            hands=((),) * players,
            tableaux=((),) * self.options.team_count(players),
            pile=self.box.deck,
            challenges=self.box.challenges,
        )

    def prompts(self, state: State) -> Sequence[Prompt]:
        match state.phase, state.mover:
            case "teams", _:
                return [deal("teams", self.setup.players)]
            case "challenges", _:
                return [deal("challenges", len(state.challenges))]
            case "deal", _:
                return [deal("deal", len(self.box.deck))]
            case "shuffle", _:
                return [deal("shuffle", len(state.pile + state.discards + state.spent))]
            case "steal", _:
                assert state.target is not None
                return [Chance("steal", (len(state.hands[state.target]),))]
            case "draw", int(seat):
                piles = (Draw(), Take()) if state.discards else (Draw(),)
                return [Ask(seat, "draw", piles, "Pick up one card.", Draw(), DRAW_S)]
            case "play", int(seat):
                plain = turns.placements(state, seat) + turns.discards(state, seat)
                moves = (*plain, *turns.actions(state, seat))
                return [Ask(seat, "use", moves, "Play or discard a card.", plain[0], PLAY_S)]
            case "trim", _:
                return [self._trim(state, seat) for seat in state.overfull]
        return []

    @staticmethod
    def _trim(state: State, seat: int) -> Ask:
        moves = tuple(turns.discards(state, seat))
        help = f"You may hold only {state.allotment(seat)} cards. Discard one."
        return Ask(seat, "trim", moves, help, moves[0], TRIM_S)

    def apply(self, state: State, prompt: Prompt, move: Move) -> Step[State]:
        options = self.options
        match prompt, move:
            case Ask(seat), Draw():
                return turns.draw(state, seat)
            case Ask(seat), Take():
                return turns.take(state, seat)
            case Ask(seat), Place(card):
                return turns.place(state, seat, card, options)
            case Ask(seat), Discard(card):
                return turns.discard(state, seat, card, options)
            case Ask(seat), Steal(target):
                return turns.reach_for_card(state, seat, target)
            case Ask(seat), Recruit(target):
                return turns.recruit(state, seat, target, options)
            case Ask(seat), Switch(team):
                return turns.switch(state, seat, team, options)
            case Ask(seat), Gain():
                return turns.gain(state, seat, options)
            case Ask(seat), Escape():
                return turns.free_crab(state, seat)
            case Ask(seat), Flip():
                return turns.flip(state, seat, options)
            case Chance("teams"), Rolled(faces):
                return rounds.deal_teams(state, faces)
            case Chance("challenges"), Rolled(faces):
                return rounds.shuffle_challenges(state, faces)
            case Chance("deal"), Rolled(faces):
                return rounds.deal_items(state, faces, self.box, options)
            case Chance("shuffle"), Rolled(faces):
                return rounds.shuffle_piles(state, faces, options)
            case Chance("steal"), Rolled((face,)):
                return turns.steal(state, face, options)
        raise AssertionError(f"{move} does not answer {prompt}")

    def result(self, state: State) -> Result | None:
        if state.ending is None:
            return None
        won = rounds.winning_teams(state)
        return Result(state.ending, tuple(s for s, team in enumerate(state.teams) if team in won))

    def view(self, state: State, seat: int | None) -> View:
        return View(
            **fields_of(state, Standings),
            seat=seat,
            goal=self.options.goal,
            phase=state.phase,
            hand=() if seat is None else state.hands[seat],
            fresh=state.fresh if seat == state.mover else None,
            hand_sizes=tuple(map(len, state.hands)),
            pile_size=len(state.pile),
            top_discard=state.discards[-1] if state.discards else None,
            mover=state.mover,
            target=state.target,
            trimming=state.overfull if state.phase == "trim" else (),
            turns=state.turns,
            turns_left=STALE_TURNS - state.challenge_turns,
            ending=state.ending,
            winning_teams=rounds.winning_teams(state),
            revealed=state.hands if state.ending else (),
        )

    @staticmethod
    def headline(view: View) -> str:
        match view.phase:
            case "over" if len(view.winning_teams) > 1:
                return f"{len(view.winning_teams)} teams share the ship"
            case "over":
                return f"The {TEAMS[view.winning_teams[0]]} are rescued!"
            case "draw":
                return f"{{{view.mover}}} picks up a card"
            case "play":
                return f"{{{view.mover}}} plays a card"
            case "steal":
                return f"{{{view.mover}}} tries a steal"
            case "trim" if len(view.trimming) > 1:
                return f"{len(view.trimming)} players must discard"
            case "trim":
                return f"{{{view.trimming[0]}}} must discard"
            case "shuffle":
                return "Shuffling the piles"
            case "deal" if view.trophies:
                return f"A challenge to the {TEAMS[view.trophies[-1].team]}!"
        return "Washed ashore: find your team"

    def broken(self, state: State) -> Iterator[str]:
        cards = [*chain(*state.hands, *state.tableaux, state.pile, state.discards, state.spent)]
        if in_order(cards) != self.box.deck:
            yield "every item is in exactly one place"
        challenges = [*state.challenges, *(trophy.challenge for trophy in state.trophies)]
        if state.challenge and state.challenge not in challenges[len(state.challenges) :]:
            challenges.append(state.challenge)
        if sorted(c.name for c in challenges) != sorted(c.name for c in self.box.challenges):
            yield "every challenge is in exactly one place"
        teams = range(len(state.tableaux))
        if state.teams and set(state.teams) != set(teams):
            yield "no team is empty"
        if state.phase == "draw" and state.overfull:
            yield "no turn ends with a hand over its limit"
        if state.phase in ("draw", "play") and not all(map(state.missing, teams)):
            yield "a challenge that is met is completed"
        if (max(map(state.score, teams)) >= self.options.goal) != (state.ending == "rescued"):
            yield "the last challenge is the rescue"
        if state.turns > self.options.max_turns:
            yield "no game outlasts its cap"

    def disguise(self, state: State, seat: int | None, rng: Random) -> State:
        if state.ending:
            state = replace(state, pile=tuple(rng.sample(state.pile, len(state.pile))))
        else:
            hands, pile = redealt(state.hands, state.pile, seat, rng)
            state = replace(state, hands=tuple(map(in_order, hands)), pile=pile)
            if state.fresh and state.mover is not None and state.mover != seat:
                state = replace(state, fresh=rng.choice(state.hands[state.mover]))
        return replace(state, challenges=tuple(rng.sample(state.challenges, len(state.challenges))))
