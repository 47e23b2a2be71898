"""How many connections are kept, and for how long. docs/screens.md states these figures."""

import asyncio
from contextlib import suppress
from socket import IPPROTO_TCP, TCP_NODELAY

from uvicorn.protocols.http.h11_impl import H11Protocol

from springtable.web.limits import OWN_ADDRESSES

# The table's own screen has a share of its own, so that no crowd of phones can shut it out.
OWN_CONNECTIONS = 128
CONNECTIONS = 256
CONNECTIONS_EACH = 24  # a browser opens six to load a page
ASKS_WITHIN_S = 15.0


class Crowd:
    """The open connections. They are counted by transport, which a WebSocket takes over."""

    def __init__(self) -> None:
        self._open: dict[asyncio.BaseTransport, str] = {}

    def admits(self, transport: asyncio.BaseTransport, address: str) -> bool:
        self._open = {t: theirs for t, theirs in self._open.items() if not t.is_closing()}
        addresses = list(self._open.values())
        own = sum(theirs in OWN_ADDRESSES for theirs in addresses)
        if address in OWN_ADDRESSES:
            has_room = own < OWN_CONNECTIONS
        else:
            has_room = len(addresses) - own < CONNECTIONS
            has_room = has_room and addresses.count(address) < CONNECTIONS_EACH
        if has_room:
            self._open[transport] = address
        return has_room


def counted_protocol() -> type[H11Protocol]:
    """uvicorn's own limit is one figure for everybody, and it waits for ever on a silent client."""
    crowd = Crowd()

    class Counted(H11Protocol):
        def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
            super().connection_made(transport)
            # asyncio skips this for a socket from `create_server`, and each reply waits 40 ms.
            with suppress(OSError):
                transport.get_extra_info("socket").setsockopt(IPPROTO_TCP, TCP_NODELAY, 1)
            if crowd.admits(transport, self.client[0] if self.client else ""):
                self._await_request()
            else:
                transport.abort()

        def on_response_complete(self) -> None:
            self._await_request()
            super().on_response_complete()

        def _await_request(self) -> None:
            self.loop.call_later(ASKS_WITHIN_S, self._drop_if_silent, self.cycle)

        def _drop_if_silent(self, last_request: object) -> None:
            is_open = not self.transport.is_closing()
            if is_open and self.cycle is last_request and self.transport.get_protocol() is self:
                self.transport.close()

    return Counted
