"""Getting bytes and renames onto the card, so that they outlive a pulled plug."""

import os
from pathlib import Path


def write_private(path: Path, data: bytes) -> None:
    """For its owner alone. A pulled plug can cut it short, so write a draft and rename that."""
    with open(path, "wb", opener=_private) as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


def sync_file(path: Path) -> None:
    _sync(path, os.O_RDWR)  # Windows syncs only a file that is open for writing


def sync_folder(folder: Path) -> None:
    """A rename is not on the card until its folder is."""
    if os.name == "posix":  # Windows cannot open a folder, and has no need to
        _sync(folder, os.O_RDONLY)


def _sync(path: Path, flags: int) -> None:
    descriptor = os.open(path, flags)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def _private(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)
