"""A sheet as rows of text, and CSV in and out."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from springtable.decks.questions import tidy

_FORMULA = re.compile(r"'*[=+\-@]")


class Unreadable(str):
    """In place of a cell's text, the reason that it has none."""


class Row(NamedTuple):
    where: str
    cells: list[str]
    fault: str = ""


def csv_rows(name: str, lines: Sequence[str], separator: str) -> Iterator[Row]:
    """A stray quotation mark costs its own line, and not every line up to the next one."""
    start = 0
    while start < len(lines):
        offset = start
        rest = (lines[n] + "\n" for n in range(offset, len(lines)))
        reader = csv.reader(rest, delimiter=separator, skipinitialspace=True, strict=True)
        try:
            for cells in reader:
                yield Row(f"{name}, line {start + 1}", list(map(cell_text, cells)))
                start = offset + reader.line_num
        except csv.Error:
            yield _misquoted(f"{name}, line {start + 1}", lines[start], separator)
            start += 1


def _misquoted(where: str, line: str, separator: str) -> Row:
    """Typed by hand: spaces after a quoted cell, or a cell that begins with a quoted title."""
    mark = re.escape(separator)
    cells = re.findall(rf' *(?:"((?:[^"]|"")*)" *|([^{mark}]*)){mark}', line + separator)
    if any(bare.count('"') % 2 for _, bare in cells):
        return Row(where, [], "a quotation mark is not closed")
    return Row(where, [cell_text(quoted.replace('""', '"') or bare) for quoted, bare in cells])


def cell_text(text: str) -> str:
    """Line breaks stay for now: they may part the options in one cell."""
    return "\n".join(filter(None, map(tidy, text.split("\n")))) if "\n" in text else tidy(text)


def unguard(text: str) -> str:
    """Take off the apostrophe that kept a spreadsheet from running the cell as a formula."""
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def guard(text: str) -> str:
    return "'" + text if _FORMULA.match(text) else text


def csv_bytes(rows: Iterable[Sequence[str]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(map(guard, row) for row in rows)
    return text.getvalue().encode("utf-8-sig")  # without the BOM, Excel garbles accents
