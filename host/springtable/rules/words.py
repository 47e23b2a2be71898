"""Seats, lists and counts, as an event or a headline says them. Not public."""

from collections.abc import Iterable


def who(seat: int) -> str:
    """Stands for this seat's name."""
    return f"{{{seat}}}"


def listed(words: Iterable[str]) -> str:
    """As in "red, green and blue"."""
    words = list(words)
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def names(seats: Iterable[int]) -> str:
    return listed(map(who, seats))


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"
