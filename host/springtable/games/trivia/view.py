"""What a seat may see of the table."""

from msgspec import Struct

from springtable.games.trivia import questions
from springtable.games.trivia.cards import ChoiceCard, ListCard, OpenCard
from springtable.games.trivia.pieces import (
    GAME_NAMES,
    KNOWS_ITEM,
    KNOWS_LEVEL,
    LEVELS,
    LIST,
    PAYS,
    TEAM_LETTERS,
    Ending,
    Guess,
    Hint,
    Phase,
    Round,
    Side,
    State,
)
from springtable.rules.words import listed, who


class Face(Struct, frozen=True):
    """The question side of a card, and its back for those who may see it."""

    questions: tuple[str, ...]
    items: tuple[tuple[str, ...], ...]
    length: int  # of a list
    answers: tuple[str, ...] | None


class View(Struct, frozen=True, kw_only=True):
    seat: int | None
    friends: bool
    phase: Phase
    stop: int
    finish: int
    teams: tuple[tuple[int, ...], ...]
    spaces: tuple[int, ...]
    best: tuple[int, ...]
    rolloff: tuple[int, ...]
    is_solo: bool
    tied: tuple[int, ...]
    cards: int
    next_captain: int
    captain: int
    white: int | None
    game: int | None
    reader: int | None
    sides: tuple[Side, ...]  # a rival's hidden answer shows as a guess with no text
    throws: int
    card: Face | None
    guesses: tuple[Guess, ...]
    hints: tuple[Hint, ...]
    draft: str
    revealed: bool
    moved: tuple[int, ...] | None
    waiting: tuple[int, ...]
    accused: int | None
    ending: Ending | None
    winners: tuple[int, ...]  # tokens

    # The pages print these.
    game_names = GAME_NAMES
    levels = LEVELS
    pays = PAYS
    knows_item = KNOWS_ITEM
    knows_level = KNOWS_LEVEL

    @property
    def side(self) -> Side | None:
        return next((side for side in self.sides if self.seat in side.members), None)


def view_of(state: State, seat: int | None) -> View:
    round = state.round
    own = round.side_of(seat)
    return View(
        seat=seat,
        friends=state.friends,
        phase=state.phase,
        stop=state.stop,
        finish=state.finish,
        teams=state.teams,
        spaces=state.spaces,
        best=state.best,
        rolloff=state.rolloff,
        is_solo=state.is_solo,
        tied=state.tied,
        cards=len(state.drawn),
        next_captain=state.captain_of(state.turn),
        captain=round.captain,
        white=round.white,
        game=round.game,
        reader=round.reader,
        sides=tuple(
            Side(side.captain, side.members, side.level, Guess(side.captain, None))
            if side.guess and side is not own and not round.revealed
            else side
            for side in round.sides
        ),
        throws=round.throws,
        card=_face(round, seat),
        guesses=round.guesses,
        hints=tuple(hint for hint in round.hints if own and hint.seat in own.members),
        draft=next((draft.text or "" for draft in round.drafts if draft.seat == seat), ""),
        revealed=round.revealed,
        moved=round.moved,
        waiting=_waiting(state),
        accused=state.call.accused if state.call else None,
        ending=state.ending,
        winners=state.leaders if state.ending else (),
    )


def _face(round: Round, seat: int | None) -> Face | None:
    if (card := round.card) is None:
        return None
    if isinstance(card, ChoiceCard | OpenCard):
        asked = tuple(question.text for question in card.questions)
    else:
        asked = (card.question,)
    return Face(
        asked,
        round.items,
        len(card.answers) if isinstance(card, ListCard) else 0,
        questions.answers_of(round) if round.shows_back_to(seat) else None,
    )


def _waiting(state: State) -> tuple[int, ...]:
    round = state.round
    if state.call:
        return state.call.undecided
    match state.phase:
        case "birthday" | "review":
            return state.undecided
        case "join":
            return state.undecided[:1]
        case "game" | "reader":
            return (round.captain,)
        case "judge" if round.reader is not None:
            return (round.reader,)
        case "guess":
            return tuple(side.captain for side in round.sides if side.guess is None)
    return ()


def headline(view: View) -> str:
    first = who(view.waiting[0]) if view.waiting else ""
    if view.accused is not None:
        return f"A penalty for {who(view.accused)}?"
    match view.phase:
        case "over":
            names = [f"Team {TEAM_LETTERS[t]}" if view.friends else who(t) for t in view.winners]
            if len(names) > 2:
                return f"The win is shared {len(names)} ways"
            return f"{listed(names)} {'wins' if len(names) == 1 else 'share the win'}!"
        case "birthday" | "lots":
            return "Whose birthday is next?"
        case "rolloff":
            return "The teams roll to start"
        case "white":
            return f"{who(view.next_captain)} rolls next"
        case "game":
            return f"{first} chooses a game"
        case "reader":
            return f"{first} chooses a Reader"
        case "levels":
            return "Rolling for categories"
        case "join":
            return f"{first} picks a team"
        case "card":
            return "Here comes the card"
        case "judge":
            return f"{first} checks that guess"
        case "review":
            return "Rivals may overrule a miss"
    if len(view.waiting) > 1:
        return "Everyone answers alone" if view.is_solo and not view.friends else "The teams confer"
    if any(len(side.members) > 1 for side in view.sides):
        return f"Captain {first} decides"
    return f"{first} names one" if view.game == LIST else f"{first} guesses"
