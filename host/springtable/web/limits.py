"""How often one visitor may ask of the table. docs/screens.md states these figures."""

import time
from collections import OrderedDict, deque

from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send

OWN_ADDRESSES = ("127.0.0.1", "::1", "::ffff:127.0.0.1")
MAX_HEADERS = 16 * 1024
PAGES = (10, 100)  # a second, and at once
MESSAGES = (20, 60)  # winding a drawn crank sends eight to a turn
WRONG_CODES = (1 / 30, 10)
_REMEMBERED = 1024


class Allowance:
    """A token bucket."""

    def __init__(self, per_second: float, at_once: int, now: float) -> None:
        self._per_second = per_second
        self._most = self._left = float(at_once)
        self._at = now

    def has_some(self, now: float) -> bool:
        self._left = min(self._most, self._left + (now - self._at) * self._per_second)
        self._at = now
        return self._left >= 1

    def take(self, now: float) -> bool:
        if allowed := self.has_some(now):
            self._left -= 1
        return allowed


class Allowances:
    """One for each address, of those most lately heard from."""

    def __init__(self, per_second: float, at_once: int) -> None:
        self._rate = (per_second, at_once)
        self._each: OrderedDict[str, Allowance] = OrderedDict()

    def of(self, connection: HTTPConnection, now: float) -> Allowance:
        address = _address_of(connection)
        allowance = self._each.pop(address, None) or Allowance(*self._rate, now)
        self._each[address] = allowance
        if len(self._each) > _REMEMBERED:
            self._each.popitem(last=False)
        return allowance


class Guesses:
    """Join codes. After too many wrong ones even the right one fails, or guessing could go on."""

    def __init__(self) -> None:
        self._allowances = Allowances(*WRONG_CODES)
        self._wrong: deque[str] = deque(maxlen=_REMEMBERED)

    def may_try(self, connection: HTTPConnection, now: float) -> bool:
        return self._allowances.of(connection, now).has_some(now)

    def missed(self, connection: HTTPConnection, code: str, now: float) -> None:
        """A page left open since yesterday asks with one code again and again, which is free."""
        if code[:16] not in self._wrong:
            self._wrong.append(code[:16])
            self._allowances.of(connection, now).take(now)


def _address_of(connection: HTTPConnection) -> str:
    return connection.client.host if connection.client else ""


def _head_size(scope: Scope) -> int:
    """h11 minds the limit only while a head is incomplete, so one that comes at once gets by."""
    target = len(scope["path"]) + len(scope["query_string"])
    return target + sum(len(name) + len(value) for name, value in scope["headers"])


class Paced:
    """Middleware that turns away an address that asks for pages too fast."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._allowances = Allowances(*PAGES)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        connection, now = HTTPConnection(scope), time.monotonic()
        is_own = _address_of(connection) in OWN_ADDRESSES
        if _head_size(scope) > MAX_HEADERS:
            await PlainTextResponse("The headers are too large.", 431)(scope, receive, send)
        elif is_own or self._allowances.of(connection, now).take(now):
            await self._app(scope, receive, send)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close"})
        else:
            words = "Too many requests. Wait a moment, then try again."
            await PlainTextResponse(words, 429, {"Retry-After": "2"})(scope, receive, send)
