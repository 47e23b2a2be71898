"""The journal's SQLite file: opening it, keeping it to one host, and knowing when it is unwell."""

import logging
import os
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

import msgspec

from springtable.match.ailments import ADVICE, Ailment, JournalError, explain, looks_unwritable
from springtable.match.schema import prepare
from springtable.match.swap import finish_swap

log = logging.getLogger(__name__)

FILE_NAME = "journal.sqlite3"
PROBE_BYTES = 128 * 1024  # more than a move needs, so that a card that takes it can take a move


class Database:
    """With no folder, it is in memory.

    With `or_stand_in`, a card in trouble gives a journal that has an `ailment` and takes no games.
    """

    def __init__(self, folder: Path | None, *, or_stand_in: bool = False) -> None:
        self.folder = folder
        self.ailment: Ailment | None = None
        self.is_standing_in = False
        self._may_stand_in = or_stand_in
        self._path = folder / FILE_NAME if folder else ":memory:"
        self._lock: sqlite3.Connection | None = None
        try:
            self._db = self._open()
        except JournalError as error:
            if not (or_stand_in and error.ailment):
                self._unlock()
                raise
            self._stand_in(error)

    def close(self) -> None:
        self._db.close()
        self._unlock()

    @property
    def is_well(self) -> bool:
        """As of its last use. Asking touches no file."""
        return self.ailment is None

    @property
    def takes_no_writes(self) -> bool:
        """Until `try_again` finds otherwise. A damaged journal may still take those of a game."""
        return self.ailment in ("full", "read-only")

    @property
    def advice(self) -> str | None:
        """What is wrong and what to do, in words for guests and staff."""
        return ADVICE[self.ailment] if self.ailment else None

    def give_up(self, error: JournalError) -> None:
        """The file opened, but a table cannot start from it. Stand in if allowed, or raise."""
        if not self._may_stand_in or self.is_standing_in:
            raise error
        self._db.close()
        self._stand_in(error)

    def examine(self) -> None:
        """Raises if the card has failed since it was last written to, which may be hours ago."""
        if self.folder and looks_unwritable(self.folder):
            with self._explained():
                _probe(self._db)

    def try_again(self) -> None:
        """See whether a card that would take no writes now does. Damage does not mend itself."""
        if not self.takes_no_writes:
            return
        with suppress(JournalError):
            if self.is_standing_in:
                stand_in, self._db = self._db, self._open()
                stand_in.close()
            else:
                with self._explained():
                    _probe(self._db)
            self.ailment, self.is_standing_in = None, False

    def reopen(self) -> None:
        """Take up the files that `swap.commit` has made ready, or else stand in and raise."""
        self._db.close()
        self.ailment, self.is_standing_in = None, False
        try:
            self._db = self._open()
        except JournalError as error:
            self._stand_in(error)
            raise

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """Commits at its end. A failure is raised as a `JournalError`, and sets `ailment`."""
        with self._explained(), self._db:
            yield self._db

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError, msgspec.DecodeError, UnicodeDecodeError) as cause:
            error = explain(cause, self._path)
            if self.ailment != "damaged":
                self.ailment = error.ailment or self.ailment
            raise error from cause

    def _open(self) -> sqlite3.Connection:
        with ExitStack() as opened, self._explained():
            if self.folder:
                self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                self._lock = self._lock or _lock(self.folder)
                finish_swap(self.folder)
            db = opened.enter_context(closing(sqlite3.connect(self._path)))
            prepare(db, self._path)
            _probe(db)
            opened.pop_all()
        return db

    def _stand_in(self, error: JournalError) -> None:
        log.error("%s", error)
        self._db = sqlite3.connect(":memory:")
        prepare(self._db, ":memory:")
        self.ailment, self.is_standing_in = error.ailment or "damaged", True

    def _unlock(self) -> None:
        if self._lock:
            self._lock.close()


def _probe(db: sqlite3.Connection) -> None:
    """SQLite opens a file on a full or read-only card without complaint."""
    with db:
        db.execute("REPLACE INTO marks VALUES ('probe', zeroblob(?))", [PROBE_BYTES])
    with db:
        db.execute("DELETE FROM marks WHERE name = 'probe'")


def _lock(folder: Path) -> sqlite3.Connection:
    """SQLite's own lock works on every system, and dies with its process."""
    path = folder / "host.lock"
    if path.exists() and path.stat().st_size:
        os.truncate(path, 0)  # it holds nothing, so whatever is in it is the card's doing
    lock = sqlite3.connect(path, timeout=1, isolation_level=None)
    try:
        lock.execute("BEGIN EXCLUSIVE")
    except sqlite3.Error as error:
        lock.close()
        if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
            raise
        raise JournalError(
            f"another springtable is using {folder}. Stop it, or choose another --data folder."
        ) from None
    return lock
