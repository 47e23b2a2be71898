"""What must always be true, and what each seat cannot know."""

from collections.abc import Iterator
from itertools import chain
from random import Random

from msgspec.structs import replace

from springtable.games.alliances.cards import Box, in_order
from springtable.games.alliances.pieces import AlliancesOptions, State
from springtable.rules.common import redealt


def broken(state: State, box: Box, options: AlliancesOptions) -> Iterator[str]:
    cards = [*chain(*state.hands, *state.tableaux, state.pile, state.discards, state.spent)]
    if in_order(cards) != box.deck:
        yield "every item is in exactly one place"
    challenges = [*state.challenges, *(trophy.challenge for trophy in state.trophies)]
    if state.challenge and state.challenge not in challenges[len(state.challenges) :]:
        challenges.append(state.challenge)
    if sorted(c.name for c in challenges) != sorted(c.name for c in box.challenges):
        yield "every challenge is in exactly one place"
    teams = range(len(state.tableaux))
    if state.teams and set(state.teams) != set(teams):
        yield "no team is empty"
    if state.phase == "draw" and state.overfull:
        yield "no turn ends with a hand over its limit"
    if state.phase in ("draw", "play") and not all(map(state.missing, teams)):
        yield "a challenge that is met is completed"
    if (max(map(state.score, teams)) >= options.goal) != (state.ending == "rescued"):
        yield "the last challenge is the rescue"
    if state.turns > options.max_turns:
        yield "no game outlasts its cap"


def disguise(state: State, seat: int | None, rng: Random) -> State:
    if state.ending:
        state = replace(state, pile=tuple(rng.sample(state.pile, len(state.pile))))
    else:
        hands, pile = redealt(state.hands, state.pile, seat, rng)
        state = replace(state, hands=tuple(map(in_order, hands)), pile=pile)
        if state.fresh and state.mover is not None and state.mover != seat:
            state = replace(state, fresh=rng.choice(state.hands[state.mover]))
    return replace(state, challenges=tuple(rng.sample(state.challenges, len(state.challenges))))
