"""From the first Captain to the turning of a card: both dice, the Reader and the teams."""

from collections.abc import Sequence

from msgspec.structs import replace

from springtable.games.trivia.cards import Card, ChoiceCard, ListCard, OrderCard, PickCard
from springtable.games.trivia.pieces import (
    CHOICE,
    FREE_CHOICE,
    GAME_NAMES,
    LEVELS,
    LIST,
    OPEN,
    PICK,
    TEAM_LETTERS,
    Round,
    Side,
    State,
)
from springtable.rules import Event, Step
from springtable.rules.common import leaders, others
from springtable.rules.tools import put
from springtable.rules.words import listed, who

SHUFFLES = 5040  # 7!, which the number of orders of any fewer items divides


def claim_birthday(state: State, seat: int) -> Step[State]:
    text = f"{who(seat)} has the next birthday, and is the first Captain."
    return _begin(state, seat, text)


def draw_lots(state: State, seat: int) -> Step[State]:
    return _begin(state, seat, f"{who(seat)} is drawn as the first Captain.")


def roll_off(state: State, faces: Sequence[int]) -> Step[State]:
    rolls = {team: face + 1 for team, face in zip(state.undecided, faces, strict=True)}
    state = replace(state, rolloff=tuple(rolls.get(team, 0) for team in range(len(state.teams))))
    highest = leaders(state.rolloff)
    if len(highest) > 1:
        tie = Event("rolled", "A tie for the highest roll. Again!", dwell_s=2)
        return Step(replace(state, undecided=highest), [tie])
    return _begin(state, highest[0], f"{state.name_of(highest[0])} rolls highest, and starts.")


def _begin(state: State, token: int, text: str) -> Step[State]:
    state = replace(state, turn=token, undecided=(), phase="white")
    return Step(state, [Event("started", text, dwell_s=3)])


def roll_white(state: State, number: int) -> Step[State]:
    captain = state.captain_of(state.turn)
    state = replace(state, round=Round(captain, white=number), rolloff=())
    if number == FREE_CHOICE:
        text = f"{who(captain)} rolls a 6: a free choice."
        return Step(state.then("game"), [Event("rolled", text, dwell_s=1.5)])
    text = f"{who(captain)} rolls a {number}: {GAME_NAMES[number]}."
    return Step(_set_up(state, number), [Event("rolled", text, dwell_s=2.5)])


def choose_game(state: State, game: int) -> Step[State]:
    text = f"{who(state.round.captain)} chooses game {game}: {GAME_NAMES[game]}."
    return Step(_set_up(state, game), [Event("chosen", text, dwell_s=1.5)])


def _set_up(state: State, game: int) -> State:
    own, next_team = state.side_for(state.turn), (state.turn + 1) % len(state.teams)
    if game in (CHOICE, OPEN):
        tokens = state.racing if state.friends else (state.turn, next_team)
        return state.then("levels", game=game, sides=tuple(map(state.side_for, tokens)))
    if state.friends:
        judge = state.captain_of(next_team) if game in (LIST, PICK) else None
        return state.then("card", game=game, sides=(own,), reader=judge)
    return state.then("reader" if game == LIST else "card", game=game, sides=(own,))


def appoint(state: State, reader: int) -> Step[State]:
    text = f"{who(reader)} is the Reader, and sits this one out."
    return Step(state.then("card", reader=reader), [Event("chosen", text, dwell_s=2)])


def category_round(state: State) -> Round:
    """The round that the category die is thrown for. In Solo-Play that throw begins it."""
    if state.round.moved is None:
        return state.round
    assert state.solo_from is not None
    game = (CHOICE, OPEN)[(len(state.drawn) - state.solo_from) % 2] if state.friends else OPEN
    sides = tuple(map(state.side_for, state.racing))
    return Round(state.captain_of(state.turn), game=game, sides=sides)


def must_roll(sides: Sequence[Side]) -> list[int]:
    """The sides that have no category, or the same one as another."""
    levels = [side.level for side in sides]
    return [n for n, level in enumerate(levels) if level is None or levels.count(level) > 1]


def roll_levels(state: State, faces: Sequence[int]) -> Step[State]:
    round = category_round(state)
    sides = round.sides
    for n, face in zip(must_roll(sides), faces, strict=True):
        sides = put(sides, n, replace(sides[n], level=face // 2))
    state = replace(state, round=replace(round, sides=sides, throws=round.throws + 1))
    if state.is_solo and not state.friends:
        return Step(state.then("card"), [Event("rolled", "Everyone rolls a category.", dwell_s=3)])
    if must_roll(sides):
        return Step(state, [Event("rolled", "The same category. Again!", dwell_s=1.5)])
    text = listed([f"{LEVELS[side.level or 0]} for {who(side.captain)}" for side in sides])
    joining = () if state.friends else others(round.captain, state.players)[1:]
    state = replace(state, undecided=joining, phase="join" if joining else "card")
    return Step(state, [Event("rolled", f"{text}.", dwell_s=2.5)])


def join(state: State, seat: int, n: int) -> Step[State]:
    side = state.round.sides[n]
    sides = put(state.round.sides, n, replace(side, members=(*side.members, seat)))
    state = replace(state, undecided=state.undecided[1:])
    joined = Event("joined", f"{who(seat)} joins Team {TEAM_LETTERS[n]}.", dwell_s=0.8)
    return Step(state.then("join" if state.undecided else "card", sides=sides), [joined])


def turn_card(
    state: State, place: int, card: Card, luck: int, shuffles: Sequence[int]
) -> Step[State]:
    items = tuple(map(_shuffled, items_of(card), shuffles))
    state = replace(state, drawn=(*state.drawn, place))
    shown = Event("dealt", "Here is the card.", {"card": card.id}, dwell_s=5)
    return Step(state.then("guess", card=card, items=items, luck=luck), [shown])


def items_of(card: Card) -> tuple[tuple[str, ...], ...]:
    """What may be chosen for each of a card's questions."""
    if isinstance(card, OrderCard):
        return (card.items,)
    if isinstance(card, PickCard):
        return ((*card.right, *card.wrong),)
    if isinstance(card, ChoiceCard):
        return tuple((question.answer.text, *question.wrong) for question in card.questions)
    return ((),) if isinstance(card, ListCard) else ((), (), ())


def _shuffled(items: Sequence[str], face: int) -> tuple[str, ...]:
    left, order = list(items), []
    while left:
        face, place = divmod(face, len(left))
        order.append(left.pop(place))
    return tuple(order)
