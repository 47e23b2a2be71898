"""Turns parsed TOML into settings, going on past each fault so that all of them are named."""

from collections.abc import Collection, Iterable, Mapping
from functools import cache
from types import NoneType, UnionType
from typing import Any, Literal, TypeVar, Union, get_args, get_origin

import msgspec

from propd.table.pins import Claim, board_pin, header_pin
from propd.table.settings import Fault, Output, Settings, Wired

S = TypeVar("S", bound=Settings)


class Reader:
    def __init__(self) -> None:
        self.faults: list[Fault] = []
        self.claims: list[Claim] = []  # every pin seen, even in a section that has faults

    def fault(self, key: str, problem: str) -> None:
        self.faults.append(Fault(key, problem))

    def is_section(self, raw: object, key: str) -> bool:
        if not isinstance(raw, dict):
            self.fault(key, f"expected a section of settings, not {_shown(raw)}.")
        return isinstance(raw, dict)

    def is_other_version(self, raw: Mapping[str, Any], ours: int) -> bool:
        """If so, nothing else in the file can be judged."""
        version = self.value(int, raw.get("version", ours), "version")
        if is_other := version not in (None, ours):
            self.fault("version", f"this propd reads version {ours}, not {version}.")
        return is_other

    def unknown(self, given: Iterable[str], known: Collection[str], key: str) -> None:
        for name in given:
            if name not in known:
                self.fault(_join(key, name), f"unknown setting. {suggest(name, known)}")

    def section(self, cls: type[S], raw: Any, key: str) -> S | None:
        if issubclass(cls, Wired) and isinstance(raw, int | str):
            raw = {"pin": raw}
        if not self.is_section(raw, key):
            return None
        fields = _fields(cls)
        self.unknown(raw, fields, key)
        values: dict[str, Any] = {}
        for name, field in fields.items():
            if name not in raw:
                if field.required:
                    self.fault(_join(key, name), "this setting is required.")
                    values[name] = None
            elif name == "pin" and issubclass(cls, Wired):
                values[name] = self._pin(cls, raw, key)
            else:
                values[name] = self.value(field.type, raw[name], _join(key, name))
        if any(value is None for value in values.values()):
            return None
        settings = cls(**values)
        self.faults += [Fault(_join(key, at), problem) for at, problem in settings.faults()]
        return settings

    def value(self, kind: Any, raw: Any, key: str) -> Any:
        """The value, or None after a fault. TOML has no null, so None means nothing else."""
        if get_origin(kind) in (Union, UnionType):
            options = [option for option in get_args(kind) if option is not NoneType]
            kind = options[0] if len(options) == 1 else kind
        if _is_settings(kind):
            return self.section(kind, raw, key)
        if get_origin(kind) is dict and _is_settings(inner := get_args(kind)[1]):
            if not self.is_section(raw, key):
                return None
            named = {name: self.section(inner, raw[name], _join(key, name)) for name in raw}
            return None if None in named.values() else named
        try:
            return msgspec.convert(raw, kind)
        except msgspec.ValidationError as error:
            self.fault(key, f"{_shown(raw)} will not do. {_expected(kind, error)}")
            return None

    def _pin(self, cls: type[Wired], raw: dict[str, Any], key: str) -> str | None:
        board = raw.get("board")
        try:
            pin = header_pin(raw["pin"]) if board is None else board_pin(raw["pin"])
        except ValueError as error:
            self.fault(f"{key}.pin", str(error))
            return None
        if isinstance(board, str | None):
            self.claims.append(Claim(key, board, pin, issubclass(cls, Output)))
        return pin


def suggest(name: str, known: Collection[str]) -> str:
    from difflib import get_close_matches  # a sound file never needs it

    if close := get_close_matches(name.lower(), known, n=1):
        return f"Did you mean {close[0]}?"
    return f"Choose from: {', '.join(known)}."


@cache
def _fields(cls: type[Settings]) -> Mapping[str, msgspec.structs.FieldInfo]:
    return {field.name: field for field in msgspec.structs.fields(cls)}


def _is_settings(kind: Any) -> bool:
    return get_origin(kind) is None and isinstance(kind, type) and issubclass(kind, Settings)


def _join(key: str, name: str) -> str:
    return ".".join(part for part in (key, name) if part)


def _shown(raw: object) -> str:
    text = str(raw).lower() if isinstance(raw, bool) else repr(raw)
    return text if len(text) <= 40 else f"{text[:37]}..."


def _expected(kind: Any, error: msgspec.ValidationError) -> str:
    if get_origin(kind) is Literal:
        return f"Choose from: {', '.join(map(str, get_args(kind)))}."
    text = str(error).partition(", got ")[0]
    for term, words in _PLAIN_WORDS.items():
        text = text.replace(term, words)
    return f"{text}."


_PLAIN_WORDS = {
    "`float`": "a number",
    "`int`": "a whole number",
    "`bool`": "true or false",
    "`str`": "text in quotes",
    "`array`": "a list",
}
