"""What must always be true, and what each seat cannot know."""

from collections.abc import Iterator
from random import Random

from msgspec.structs import replace

from springtable.games.jungle import council
from springtable.games.jungle.content import Pile, artifacts_in
from springtable.games.jungle.pieces import COINS, JungleOptions, State


def broken(state: State, pile: Pile, options: JungleOptions) -> Iterator[str]:
    purses = [explorer.gold for explorer in state.explorers]
    owned = [artifact for explorer in state.explorers for artifact in explorer.artifacts]
    everywhere = [*state.inside, *state.turn.finds, *state.discarded, *state.missing, *owned]
    if state.bank + sum(purses) != COINS:
        yield "the coins total 708"
    if min(state.bank, *purses) < 0:
        yield "nobody is in debt, not even the bank"
    if sorted(everywhere) != sorted(pile.figurines):
        yield "every figurine is in one place"
    if artifacts_in(state.discarded):
        yield "an artifact is never discarded"
    if not len(state.turn.hauls) <= state.turn.asked <= council.most_digs(state):
        yield "nobody digs more than they may ask for"
    if state.turn.hauls and not state.turn.granted:
        yield "nobody digs without permission"
    if state.phase == "bid" and state.lot:
        for bid, purse in zip(state.bids, purses, strict=True):
            if bid is not None and not (state.lot.value or 0) <= bid <= purse:
                yield "a bid is at least the value, and affordable"
    if state.ending == "uncovered" and artifacts_in(state.inside + state.turn.finds):
        yield "the last artifact is found and sold before the end"
    if state.turns > options.max_turns:
        yield "no game outlasts its cap"


def disguise(state: State, seat: int | None, rng: Random) -> State:
    if state.phase == "vote":
        hidden = [s for s, card in enumerate(state.votes) if card is not None and s != seat]
        turned = rng.sample(hidden, rng.randint(1, len(hidden))) if hidden else []
        votes = tuple(not card if s in turned else card for s, card in enumerate(state.votes))
        return replace(state, votes=votes)
    if state.phase == "bid" and state.lot:
        known, value = (seat, state.turn.digger, *state.undecided), state.lot.value or 0
        bids = tuple(
            bid if bidder in known else rng.choice([None, *range(value, explorer.gold + 1)])
            for bidder, (bid, explorer) in enumerate(zip(state.bids, state.explorers, strict=True))
        )
        return replace(state, bids=bids)
    return state
