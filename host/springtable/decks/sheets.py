"""Finds the headings of a CSV or a workbook, and reads the rows below them."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice

from springtable.decks import bulk, cells, layout, workbook
from springtable.decks.cells import Row
from springtable.decks.headings import Columns, read_headings
from springtable.decks.plain import PlainSheet
from springtable.decks.questions import DeckError, Entry, Progress, Skip, tracked

HEADINGS_WITHIN_ROWS = 100

NO_HEADINGS = (
    "no row of headings names a Question and its Answer (or Correct answer). "
    "Add one, or begin from the template"
)


def read_workbook(name: str, data: bytes, progress: Progress) -> Iterator[Entry | Skip]:
    sheets = workbook.xlsx_sheets(name, data, progress)
    tables = {place: _find_headings(rows) for place, rows in sheets.items() if rows}
    if tables and not any(tables.values()):
        raise DeckError(f"{name}: {NO_HEADINGS}.")
    for place, table in tables.items():
        if table:
            start, columns = table
            yield from _sheet(place, columns, sheets[place][start:], is_text=False)
        else:
            yield Skip(place, NO_HEADINGS)


def read_separated(name: str, text: str, progress: Progress) -> Iterator[Entry | Skip]:
    lines = text.split("\n")
    bulk.check_widths(name, lines)
    tables = {
        separator: table
        for separator in ",;\t|"
        if (table := _find_headings(cells.csv_rows(name, lines[:HEADINGS_WITHIN_ROWS], separator)))
    }
    if not tables:
        raise DeckError(
            f"{name} is not Open Trivia DB's JSON or OpenTriviaQA's text, and {NO_HEADINGS}."
        )
    separator = min(tables, key=lambda separator: tables[separator][0])
    start, columns = tables[separator]
    rows = tracked(cells.csv_rows(name, lines, separator), len(lines), progress)
    filled = (row for row in islice(rows, start, None) if row.fault or any(row.cells))
    return _sheet(name, columns, bulk.listed(name, filled, "rows"), is_text=True)


def _find_headings(rows: Iterable[Row]) -> tuple[int, Columns] | None:
    """How many rows come before the first question, and the columns."""
    for number, row in zip(range(1, HEADINGS_WITHIN_ROWS + 1), rows, strict=False):
        if columns := read_headings(row.cells):
            for role in ("question", "key"):
                named = [columns.headings[column] for column in columns.of.get(role, ())]
                if len(named := [heading for heading in named if len(heading) > 1]) > 1:
                    raise DeckError(
                        f"{row.where}: the columns {named[0]!r} and {named[1]!r} mean the same. "
                        "Rename or remove one."
                    )
            return number, columns
    return None


def _sheet(place: str, columns: Columns, rows: list[Row], is_text: bool) -> Iterator[Entry | Skip]:
    # Rows of a template that were never filled in hold a number, a kind or a time limit at most.
    roles = columns.of.keys() - {"kind", "card", "level"}
    used = [column for role in roles for column in columns.of[role]]
    rows = [
        row
        for row in rows
        if row.fault
        or (row.cells != columns.headings and any(row.cells[n] for n in used if n < len(row.cells)))
    ]
    width = max(column for column, heading in enumerate(columns.headings) if heading) + 1
    if columns.is_ours:
        read_row = partial(layout.read_row, columns, sheet=place)
    else:
        read_row = partial(PlainSheet(columns, rows).read_row)
    for row in rows:
        try:
            if row.fault:
                raise ValueError(row.fault)
            if (is_text or columns.is_ours) and any(row.cells[width:]):
                hint = ", or put quotation marks round text that holds the separator" * is_text
                raise ValueError(f"it has more cells than there are headings: add a heading{hint}")
            yield read_row(row)
        except ValueError as error:
            yield Skip(row.where, str(error))
