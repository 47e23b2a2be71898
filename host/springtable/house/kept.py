"""A small JSON file that a pulled plug leaves either old or new, and never half written."""

import codecs
import logging
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Generic, TypeVar

import msgspec
from msgspec import Struct

from springtable.disk import sync_folder, write_private

log = logging.getLogger(__name__)

Value = TypeVar("Value", bound=Struct)

LARGEST_MB = 4


class HouseError(Exception):
    """A file cannot be read or saved. It has not been changed."""


class Kept(Generic[Value]):
    """With no path, it keeps its value in memory."""

    def __init__(self, path: Path | None, kind: type[Value]) -> None:
        self.path = path
        self._kind = kind
        self._held: Value | None = None

    @property
    def exists(self) -> bool:
        """True also if the card will not say."""
        if self.path is None:
            return self._held is not None
        try:
            self.path.lstat()
        except OSError as error:
            return not isinstance(error, FileNotFoundError)
        return True

    def read(self) -> Value | None:
        if self.path is None:
            return self._held
        try:
            with self.path.open("rb") as file:
                saved = file.read(LARGEST_MB * 10**6 + 1)
            if len(saved) > LARGEST_MB * 10**6:
                raise ValueError(f"it is larger than {LARGEST_MB} MB")
            return msgspec.json.decode(saved.removeprefix(codecs.BOM_UTF8), type=self._kind)
        except FileNotFoundError:
            return None
        except (OSError, ValueError, RecursionError) as error:
            raise HouseError(f"{self.path} cannot be read: {error}.") from error

    def write(self, value: Value) -> None:
        """A file that cannot be read is set aside, never written over."""
        if self.path is None:
            self._held = value
            return
        draft = self.path.with_suffix(".new")
        text = msgspec.json.format(msgspec.json.encode(value, order="deterministic"))
        try:
            write_private(draft, text)
            self._spare_damage(self.path)
            draft.replace(self.path)
        except OSError as error:
            with suppress(OSError):
                draft.unlink()
            raise HouseError(f"{self.path} cannot be saved: {error.strerror}.") from error
        _settle(self.path)

    def set_aside(self) -> Path | None:
        """Move the file out of the way, and say where to."""
        self._held = None
        if self.path is None or not self.exists:
            return None
        try:
            aside = self.path.rename(_unused(self.path, "old"))
        except OSError as error:
            raise HouseError(f"{self.path} cannot be moved: {error.strerror}.") from error
        _settle(self.path)
        return aside

    def _spare_damage(self, path: Path) -> None:
        try:
            self.read()
        except HouseError:
            aside = _unused(path, "damaged")
            try:
                # A link leaves no moment without a file, in which a table would have no PIN.
                aside.hardlink_to(path)
            except OSError:
                path.rename(aside)
            log.warning("%s could not be read, and is kept as %s", path, aside.name)


def _settle(path: Path) -> None:
    with suppress(OSError):  # the file has changed by now, and an error would say that it had not
        sync_folder(path.parent)


def _unused(path: Path, label: str) -> Path:
    names = (path.with_name(f"{path.name}.{label}-{number}") for number in count(1))
    return next(name for name in names if not name.exists())
