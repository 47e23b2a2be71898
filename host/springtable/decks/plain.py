"""Other people's sheets, Kahoot's among them: a question, its options, and a key to them."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress

from springtable.decks.cells import Row
from springtable.decks.headings import Columns
from springtable.decks.questions import Entry, from_options, loose, matching

Readings = dict[str, frozenset[int]]
"""The options that a key may mean, by the way of reading it."""

MOST_OPTIONS = 100  # in one cell. Each part of a key is compared with every one

TEXT, LETTER, POSITION = "the answer itself", "a letter", "a position"

_BETWEEN_KEYS = re.compile(r"\s*(?:[,;/&|+]|\band\b)\s*|\s+")
_LETTER = re.compile(r"\(?([a-h])[.)]?")
_POSITION = re.compile(r"\(?(\d{1,2})[.)]?")
_NUMBER = re.compile(r"[-+]?[\d.,]+")


class PlainSheet:
    """A key such as 2 can mean two things. The sheet's other rows may settle which."""

    def __init__(self, columns: Columns, rows: Iterable[Row]) -> None:
        self._columns = columns
        self._by_position = columns.is_kahoot
        self._ways: set[str] = set()
        has_zero = has_last = False
        keys = []
        for row in rows:
            with suppress(ValueError):  # reported when the row is read
                key, options = columns.text(row, "key"), self._options(row)
                keys.append(key)
                readings = _readings(key, options)
                if len(readings) == 1 and not _may_be_a_slip(readings, options):
                    self._ways |= readings.keys()
                has_zero |= key == "0" and any(options) and not readings
                has_last |= key == str(len(options)) and TEXT not in readings
        self._may_count_from_zero = has_zero and not has_last and not self._by_position
        # Options under headings that we do not know must not turn "B" into an open answer.
        if keys and all(_LETTER.fullmatch(key.casefold()) for key in keys if key):
            self._ways.add(LETTER)

    def read_row(self, row: Row) -> Entry:
        columns = self._columns
        text, key, level = (columns.text(row, role) for role in ("question", "key", "level"))
        options = self._options(row)
        if not any(options):
            wrong = columns.texts(row, "wrong")
            if self._by_position or (self._is_pointer(key) and not any(wrong)):
                raise ValueError(f"{key!r} points at no option: head them Option A, Option B, ...")
            if len(wrong) == 1 and columns.headings[columns.of["wrong"][0]].lower().endswith("s"):
                wrong = _items(columns.cells(row, "wrong")[0])
            return loose(row.where, text, [key, *columns.texts(row, "right")], wrong, level)
        if not key:
            raise ValueError("no right answer is given")
        return from_options(row.where, text, options, self._meant(key, options), level)

    def _is_pointer(self, key: str) -> bool:
        patterns = {LETTER: _LETTER, POSITION: _POSITION}
        return any(patterns[way].fullmatch(key.casefold()) for way in self._ways - {TEXT})

    def _options(self, row: Row) -> list[str]:
        if "option" in self._columns.of:
            return self._columns.texts(row, "option")
        options = [item for cell in self._columns.cells(row, "options") for item in _items(cell)]
        if len(options) > MOST_OPTIONS:
            raise ValueError(f"it has more than {MOST_OPTIONS} options")
        return options

    def _meant(self, key: str, options: Sequence[str]) -> frozenset[int]:
        readings = _readings(key, options)
        if self._by_position:
            # Where the decimal mark is a comma, a spreadsheet takes 1,3 for the number 1.3.
            readings = _readings(re.sub(r"(?<=\d)\.(?=[1-9])", ",", key), options)
            if POSITION not in readings:
                raise ValueError(f"the key {key!r} is not the number of one of its answers")
            return readings[POSITION]
        if not readings:
            raise ValueError(f"the answer {key!r} is no option, nor the letter or number of one")
        if len(self._ways) == 1 and (way := min(self._ways)) in readings:
            readings = {way: readings[way]}
        elif TEXT in self._ways and _may_be_a_slip(readings, options):
            raise ValueError(f"the answer {key!r} is no option: if it is a position, use a letter")
        if len(set(readings.values())) > 1:
            ways = " or ".join(readings)
            raise ValueError(f"the answer {key!r} is ambiguous: it may be {ways}")
        if self._may_count_from_zero and readings.keys() == {POSITION}:
            raise ValueError("another row's key is 0, so positions may count from 0: use letters")
        return next(iter(readings.values()))


def _may_be_a_slip(readings: Readings, options: Sequence[str]) -> bool:
    """Among numbers, a key that is none of them may be a mistyped answer, not a position."""
    return readings.keys() == {POSITION} and all(_NUMBER.fullmatch(o) for o in options if o)


def _readings(key: str, options: Sequence[str]) -> Readings:
    if not key:
        return {}
    readings = {}
    parts = [matching(part.strip(), options) for part in re.split(r"[;|,]", key) if part.strip()]
    if named := matching(key, options) or (all(parts) and frozenset[int]().union(*parts)):
        readings[TEXT] = named
    bare = re.sub(r"\b(?:option|answer|choice)[ _]?|(?<=\d)\.0+\b", "", key.casefold())
    keys = [part for part in _BETWEEN_KEYS.split(bare) if part]
    for way, pattern in ((LETTER, _LETTER), (POSITION, _POSITION)):
        marks = [found[1] for part in keys if (found := pattern.fullmatch(part))]
        places = [ord(mark) - ord("a") if way == LETTER else int(mark) - 1 for mark in marks]
        is_there = all(0 <= place < len(options) and options[place] for place in places)
        if keys and len(marks) == len(keys) and is_there:
            readings[way] = frozenset(places)
    return readings


def _items(cell: str) -> list[str]:
    """Several options in one cell."""
    mark = next((mark for mark in ("\n", "|", ";", ", ", ",") if mark in cell), "\n")
    items = [item.strip() for item in cell.split(mark)]
    labelled = [re.match(rf"\(?{c}[.)] ", i, re.I) for c, i in zip("abcdefgh", items, strict=False)]
    if len(labelled) == len(items) > 1 and all(labelled):
        return [item.partition(" ")[2] for item in items]
    return items
