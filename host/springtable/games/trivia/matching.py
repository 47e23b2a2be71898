"""Whether what was typed is an answer: case, accents, punctuation and small slips are forgiven."""

import re
import unicodedata
from collections.abc import Container, Iterator, Sequence
from functools import lru_cache

from springtable.games.trivia.cards import Answer, Card, ListCard, OrderCard, PickCard
from springtable.games.trivia.figures import in_figures

ONE_SLIP_FROM, TWO_SLIPS_FROM = 5, 11  # letters

# Only the accents of Latin, Greek and Cyrillic: in other scripts a mark makes another word.
_ACCENTS = re.compile("[\u0300-\u036f]")
_PLAIN = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "\u0131": "i", "æ": "ae", "œ": "oe", "&": " and "}
    | {"\u2212": "-", "\u2044": "/", "\u266f": "#"}
)
_POWER = re.compile(r"(?<=[0-9])(?=[\u2070\u00b9\u00b2\u00b3\u2074-\u2079\u207b])")
_BARE_POINT = re.compile(r"(?<![\w.])(?=\.\d)")
_MINUS_AFTER = re.compile(r"(?<=\b[a-z])-$|(?<=\bab)-$")  # a blood group, or a grade
_THOUSANDS = re.compile(r"(?<=\d)(?<!(?<![\d,])0)[, ](?=\d{3}\b)")
_NUMBER = re.compile(r"((?:(?<!\w)-)?\d+(?:[.,/]\d+)*)")
_NUMERAL = re.compile(r".*\d.*|[ivx]+|.")
_ARTICLES = ("the", "a", "an")
_NOT_LETTERS = bytes(code for code in range(128) if not chr(code).isalpha())


def tidy(typed: str) -> str | None:
    """One line that is fit to show, or None if it says nothing."""
    return (
        " ".join("".join(" " if unicodedata.category(c) == "Cc" else c for c in typed).split())
        or None
    )


def find(typed: str, answers: Sequence[Answer], known: Container[str] = ()) -> int | None:
    """Which answer was meant. A name that is `known` is no slip: Ireland is not Iceland."""
    said = key(typed)
    names = [(n, name) for n, a in enumerate(answers) for name in (a.text, *a.aliases)]
    # An answer's own text comes before another's alias, and its own spelling before a folded one.
    exact = [n for n, answer in enumerate(answers) if answer.text.casefold() == typed.casefold()]
    exact = exact or [n for n, name in names if key(name) == said]
    if exact := exact or [n for n, name in names if _figured(name) == _figured(typed)]:
        return exact[0]
    near = {n for n, name in names if _is_slip(typed, name)}
    return near.pop() if len(near) == 1 and said not in known else None


def key(text: str) -> str:
    return "".join(_words(text))


class Vocabulary:
    """The keys of every name on these cards."""

    def __init__(self, cards: Sequence[Card]) -> None:
        self._cards = cards

    def __contains__(self, said: object) -> bool:
        # Keying thousands of names would stall the table. A key ends in the same letters as its
        # name, and that quick test rules out nearly every one.
        letters = _letters(str(said))
        for name in (name for card in self._cards for name in _names(card)):
            end = _letters(_folded(name[-8:]))
            if (letters.endswith(end) or end.endswith(letters)) and key(name) == said:
                return True
        return False


def _letters(folded: str) -> bytes:
    return folded.encode("ascii", "ignore").translate(None, _NOT_LETTERS)


def _names(card: Card) -> Iterator[str]:
    if isinstance(card, ListCard):
        yield from (answer.text for answer in card.answers)
    elif isinstance(card, OrderCard):
        yield from card.items
    elif isinstance(card, PickCard):
        yield from (*card.right, *card.wrong)
    else:
        yield from (name for q in card.questions for name in (q.answer.text, *q.wrong))


def _folded(text: str) -> str:
    return _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold()).translate(_PLAIN)


@lru_cache(maxsize=1024)
def _words(text: str) -> tuple[str, ...]:
    folded = _folded(_POWER.sub("^", text.strip()))
    folded = _MINUS_AFTER.sub("\u2212", _BARE_POINT.sub("0", folded))
    words: list[str] = []
    for n, part in enumerate(_NUMBER.split(_THOUSANDS.sub("", folded))):
        kept = (c if unicodedata.category(c)[0] in "LMNS" or c == "#" else " " for c in part)
        words += [part.replace(",", ".")] if n % 2 else "".join(kept).split()
    if len(words) > 1 and words[0] in _ARTICLES:
        del words[0]
    return tuple(words) or (folded,)


@lru_cache(maxsize=1024)
def _figured(text: str) -> str:
    return "".join(in_figures(_words(text)))


def _numerals(text: str) -> list[str]:
    return [word for word in in_figures(_words(text)) if _NUMERAL.fullmatch(word)]


def _is_slip(typed: str, name: str) -> bool:
    """The first letter and any numerals must be right: Zambia is not Gambia, nor VII VIII."""
    said, meant = _figured(typed), _figured(name)
    allowed = (len(meant) >= ONE_SLIP_FROM) + (len(meant) >= TWO_SLIPS_FROM)
    is_alike = said[:1] == meant[:1] and _numerals(typed) == _numerals(name)
    return is_alike and _within(said, meant, allowed)


def _within(one: str, other: str, slips: int) -> bool:
    """A slip is a letter added, dropped, changed, or swapped with the next."""
    while one and other and one[0] == other[0]:
        one, other = one[1:], other[1:]
    if one == other or not slips:
        return one == other
    rests = [(one[1:], other), (one, other[1:]), (one[1:], other[1:])]
    if one[:2] == other[:2][::-1]:
        rests.append((one[2:], other[2:]))
    return any(_within(*rest, slips - 1) for rest in rests)
