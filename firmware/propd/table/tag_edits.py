"""Changes a tag file, for `propd enrol`. The daemon only reads it."""

import json
import os
import re
import stat
import tempfile
import tomllib
from contextlib import suppress
from pathlib import Path

from propd.table.settings import Fault
from propd.table.tags import parse_tags, read_uid, tags_text
from propd.table.text import TableFileError


def save_tag(path: Path, uid: str, name: str) -> None:
    """Add or rename one tag, keeping every other line and comment."""
    text = tags_text(path)
    names = parse_tags(text, str(path))
    newline = "\r\n" if "\r\n" in text else "\n"
    lines = re.split(r"\r\n|\r|\n", text.removesuffix(newline))
    quoted = json.dumps(name, ensure_ascii=False)
    if uid in names:
        lines = [_renamed(line, uid, quoted) for line in lines]
    else:
        lines.append(f"{uid} = {quoted}")
    text = newline.join([*lines, ""])
    if parse_tags(text, str(path)) != {**names, uid: name}:
        raise TableFileError(str(path), [Fault(uid, "put this tag and its name on one line.")])
    _replace(path, text.encode())


def _renamed(line: str, uid: str, quoted: str) -> str:
    with suppress(ValueError):
        (key,) = tomllib.loads(line)
        if read_uid(key) == uid:
            old_name = r"""(=\s*)("(?:[^"\\]|\\.)+"|'[^']+')"""
            return re.sub(old_name, lambda found: found[1] + quoted, line, count=1)
    return line


def check_writable(path: Path) -> None:
    """Raises OSError now, rather than after the first figurine."""
    tempfile.TemporaryFile(dir=path.resolve().parent).close()


def _replace(path: Path, data: bytes) -> None:
    """A crash or a power cut at any point leaves the old file or the new one, whole."""
    path = path.resolve()  # a link stays a link
    handle, draft = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
    try:
        with os.fdopen(handle, "wb") as file:
            if hasattr(os, "fchown"):  # Windows has no owners or modes to keep
                _keep_rights(handle, path)
            file.write(data)
            file.flush()
            os.fsync(handle)
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)
    if hasattr(os, "O_DIRECTORY"):  # nor can it open a folder
        folder = os.open(path.parent, os.O_RDONLY | os.O_DIRECTORY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def _keep_rights(handle: int, path: Path) -> None:
    os.fchmod(handle, 0o644)  # the daemon reads it as another user
    with suppress(FileNotFoundError, PermissionError):
        old = path.stat()
        os.fchmod(handle, stat.S_IMODE(old.st_mode))
        os.fchown(handle, old.st_uid, old.st_gid)
