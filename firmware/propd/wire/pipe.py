"""The socket as paho sees it: buffered both ways, and with no packet past a set size."""

import math
import socket
import ssl
import time

# More than a TLS record, so that OpenSSL keeps nothing back that `select` cannot see.
READ_BYTES = 32 * 1024
LONGEST_LENGTH = 4  # bytes, of a packet's "remaining length"
PINGRESP = b"\xd0\x00"
PUBACK = 0x40
ACKS_WAIT_S = 0.005

_NOT_NOW = (BlockingIOError, ssl.SSLWantReadError, ssl.SSLWantWriteError)


class Pipe:
    """paho reads a packet whole, and MQTT 3.1.1 lets one be 256 MB. Here its tail is cut off.

    paho's `recv` and `send` reach only the buffers, and `fill` and `flush` reach the network. So
    several messages can leave in one write.

    A PUBACK comes while the broker is still passing our message on, and paho is slow to read one.
    So each waits until `acks_due`, and leaves the processor to whoever the message was for.
    """

    def __init__(self, sock: socket.socket, longest_packet: int) -> None:
        self._sock = sock
        self._longest = longest_packet
        self._raw = bytearray()
        self._to_skip = 0
        self._packets = bytearray()
        self._acks = bytearray()
        self.acks_due = math.inf
        self.unsent = bytearray()
        self.skipped_at = 0.0  # when a tail was last crossing, with any answer behind it

    def fill(self) -> None:
        try:
            data = self._sock.recv(READ_BYTES)
        except _NOT_NOW:
            return
        if not data:
            raise ConnectionError("the broker hung up")
        self._raw += data
        while self._raw and self._take_packet():
            pass
        if self._to_skip:
            # The real one is behind this tail. paho would hang up, and be sent a retained one anew.
            self._packets += PINGRESP
            self.skipped_at = time.monotonic()

    def let_acks_in(self) -> None:
        self._packets += self._acks
        self._acks.clear()
        self.acks_due = math.inf

    def flush(self) -> None:
        try:
            while self.unsent:
                del self.unsent[: self._sock.send(self.unsent)]
        except _NOT_NOW:
            pass

    def pending(self) -> int:
        return len(self._packets)

    def recv(self, size: int) -> bytes:
        if not self._packets:
            raise BlockingIOError
        data = bytes(self._packets[:size])
        del self._packets[:size]
        return data

    def send(self, data: bytes) -> int:
        self.unsent += data
        return len(data)

    def setblocking(self, flag: bool) -> None:
        self._sock.setblocking(flag)

    def fileno(self) -> int:
        return self._sock.fileno()

    def close(self) -> None:
        """paho closes as soon as it has queued its DISCONNECT, which must still go."""
        try:
            self.flush()
        except OSError:
            pass
        finally:
            self._sock.close()

    def _take_packet(self) -> bool:
        raw = self._raw
        if self._to_skip:
            skipped = min(self._to_skip, len(raw))
            del raw[:skipped]
            self._to_skip -= skipped
        length = 0
        for n, byte in enumerate(raw[1 : 1 + LONGEST_LENGTH]):
            length |= (byte & 0x7F) << 7 * n
            if byte < 0x80:
                break
        else:
            if len(raw) > LONGEST_LENGTH:
                raise ConnectionError("this is not MQTT")
            return False
        start, kept = n + 2, min(length, self._longest)
        if len(raw) < start + kept:
            return False
        heading = raw[:start] if kept == length else raw[:1] + _length(kept)
        packet = heading + raw[start : start + kept]
        if raw[0] == PUBACK:
            if not self._acks:
                self.acks_due = time.monotonic() + ACKS_WAIT_S
            self._acks += packet
        else:
            self._packets += packet
        del raw[: start + kept]
        self._to_skip = length - kept
        return True


def _length(length: int) -> bytes:
    if length < 0x80:
        return bytes([length])
    return bytes([length & 0x7F | 0x80]) + _length(length >> 7)
