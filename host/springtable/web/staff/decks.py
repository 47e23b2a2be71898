"""The decks page. Files are parsed, and the library is used, off the event loop."""

import asyncio
import secrets
from collections.abc import Callable
from contextlib import closing
from pathlib import PureWindowsPath
from typing import NamedTuple, TypeVar

from starlette.responses import Response
from starlette.routing import Route

from springtable.decks import DeckError, Library, files, layout
from springtable.decks.intake import Intake
from springtable.decks.library import STARTER, LibraryDamaged, set_aside
from springtable.decks.questions import KIND_NAMES, Entry, Skip
from springtable.rules.playthrough import Refused
from springtable.web.responses import saved_as
from springtable.web.staff.console import Console, Visit
from springtable.web.staff.forms import one_line

PAGE = "/staff/decks"
LONGEST_NAME = 60
QUESTIONS_SHOWN = 10
SKIPS_SHOWN = 200
XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
ALPHABETS = {
    "": "Work it out",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp1257": "Baltic",
    "cp932": "Japanese",
    "gb18030": "Simplified Chinese",
    "cp950": "Traditional Chinese",
    "cp949": "Korean",
    "mac-roman": "From an old Mac",
}

Result = TypeVar("Result")


class Draft(NamedTuple):
    """An upload that has been read, and not yet stored."""

    id: str
    file_name: str
    deck: str
    found: list[Entry | Skip]
    replacing: bool
    cards_before: int | None  # None for a new deck
    intake: Intake


def routes(console: Console) -> list[Route]:
    uploads = _Uploads()
    return [
        console.get(PAGE, _page),
        console.post("/staff/decks/upload", uploads.read, upload=files.LARGEST_BYTES),
        console.get("/staff/decks/preview", uploads.preview),
        console.post("/staff/decks/store", uploads.store),
        console.post("/staff/decks/discard", uploads.discard),
        console.post("/staff/decks/switch", _switch),
        console.post("/staff/decks/remove", _remove),
        console.post("/staff/decks/set-aside", _set_aside),
        console.get("/staff/decks/download", _download),
        console.get("/staff/decks/template", _template),
    ]


def in_staff_words(said: object) -> str:
    return str(said).replace("give --encoding", "choose its alphabet")


class _Uploads:
    """One at a time is read and one is held, since a large one takes much of a Pi's memory."""

    def __init__(self) -> None:
        self._draft: Draft | None = None
        self._is_reading = False

    async def read(self, visit: Visit) -> Response:
        upload, encoding = visit.file(), visit.text("alphabet")
        path = PureWindowsPath(upload.filename or "")  # which splits at either kind of slash
        deck = one_line(visit.text("deck"), LONGEST_NAME, "A deck's name")
        deck = deck or files.deck_name(path)[:LONGEST_NAME].strip()
        replacing = bool(visit.text("replace"))
        if deck.lower() == STARTER:
            raise Refused(f"The {STARTER} deck is built in. Give yours another name.")
        if encoding not in ALPHABETS:
            raise Refused("Choose one of the alphabets on the list.")
        if self._is_reading:
            raise Refused("Another file is still being read. Try again in a moment.")

        def work(library: Library) -> Draft:
            data = files.admit(path.name, upload.file.read())
            found = files.read(path.name, data, encoding or None)
            before = _cards_in(library, deck)
            replaces = replacing and before is not None
            intake = library.add({deck: found}, replacing=replaces, dry_run=True)
            return Draft(secrets.token_hex(8), path.name, deck, found, replaces, before, intake)

        self._draft, self._is_reading = None, True
        try:
            self._draft = draft = await _in_library(visit, work)
        finally:
            self._is_reading = False
        return visit.go(f"/staff/decks/preview?draft={draft.id}")

    async def preview(self, visit: Visit) -> Response:
        draft = self._draft
        if not draft or draft.id != visit.request.query_params.get("draft"):
            return visit.go(PAGE)
        return visit.page(
            "staff/preview.html",
            draft=draft,
            questions=draft.intake.questions[:QUESTIONS_SHOWN],
            most_skips=SKIPS_SHOWN,
            in_staff_words=in_staff_words,
        )

    async def store(self, visit: Visit) -> Response:
        draft = self._draft
        if not draft or draft.id != visit.text("draft"):
            raise Refused("That preview is out of date. Upload the file again.")
        found = {draft.deck: draft.found}
        intake = await _in_library(visit, lambda lib: lib.add(found, replacing=draft.replacing))
        await self.discard(visit)
        added = f"{len(intake.questions):,} question{'s' * (len(intake.questions) != 1)}"
        return visit.go(PAGE, f"Added {added} to {draft.deck}.")

    async def discard(self, visit: Visit) -> Response:
        if self._draft and self._draft.id == visit.text("draft"):
            self._draft = None
        return visit.go(PAGE, "Nothing was stored.")


async def _page(visit: Visit) -> Response:
    decks, trouble, is_damaged = [], None, False
    try:
        decks = await _in_library(visit, Library.decks)
    except Refused as refusal:
        trouble, is_damaged = str(refusal), isinstance(refusal.__cause__, LibraryDamaged)
    return visit.page(
        "staff/decks.html",
        decks=decks,
        lacking=[kind for kind in KIND_NAMES if not any(d.on and d.cards[kind] for d in decks)],
        trouble=trouble,
        is_damaged=is_damaged,
        starter=STARTER,
        alphabets=ALPHABETS,
        largest=files.LARGEST_BYTES,
    )


async def _switch(visit: Visit) -> Response:
    deck, on = visit.text("deck"), visit.text("to") == "on"
    await _in_library(visit, lambda library: library.switch(deck, on=on))
    return visit.go(PAGE, f"{deck} is {'in' if on else 'out of'} play, from the next game.")


async def _remove(visit: Visit) -> Response:
    deck = visit.text("deck")
    if deck.lower() == STARTER:
        raise Refused(f"The {STARTER} deck is built in. Switch it off instead.")
    await _in_library(visit, lambda library: library.remove(deck))
    return visit.go(PAGE, f"{deck} has been removed.")


async def _set_aside(visit: Visit) -> Response:
    folder = visit.table.house.folder
    try:
        await _in_library(visit, Library.decks)
    except Refused as refusal:
        if not (folder and isinstance(refusal.__cause__, LibraryDamaged)):
            raise
        try:
            aside = set_aside(folder)
        except DeckError as error:
            raise Refused(str(error)) from error
        return visit.go(PAGE, f"The damaged file is kept as {aside.name}. Upload your decks again.")
    raise Refused("The decks can be read, so they have been left alone.")


async def _download(visit: Visit) -> Response:
    deck = visit.request.query_params.get("deck", "")
    sheet = await _in_library(visit, lambda lib: files.sheet_bytes(lib.entries([deck]), ".xlsx"))
    return Response(sheet, 200, saved_as(f"{deck}.xlsx"), XLSX)


async def _template(visit: Visit) -> Response:
    sheet = await asyncio.to_thread(files.sheet_bytes, layout.EXAMPLES, ".xlsx")
    return Response(sheet, 200, saved_as("deck.xlsx"), XLSX)


async def _in_library(visit: Visit, work: Callable[[Library], Result]) -> Result:
    folder = visit.table.house.folder

    def run() -> Result:
        with closing(Library(folder)) as library:
            return work(library)

    try:
        return await asyncio.to_thread(run)
    except DeckError as error:
        raise Refused(in_staff_words(error)) from error


def _cards_in(library: Library, name: str) -> int | None:
    # SQLite's NOCASE folds ASCII alone, as bytes do.
    same = (d for d in library.decks() if d.name.encode().lower() == name.encode().lower())
    return next((sum(deck.cards.values()) for deck in same), None)
