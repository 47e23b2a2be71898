"""The MQTT client that times every contestant. It has no thread, so it adds as little as it can."""

import json
import secrets
import select
import socket
import time
from collections import deque
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, Self, cast

from paho.mqtt.client import Client, MQTTMessage
from paho.mqtt.enums import CallbackAPIVersion

from benchmarks.stage import Stage


class Heard(NamedTuple):
    at: float
    topic: str
    payload: bytes
    retained: bool

    @property
    def body(self) -> Any:
        return json.loads(self.payload)


class Listener:
    def __init__(self, stage: Stage, prefix: str, *topics: str, qos: int = 1) -> None:
        self.heard: deque[Heard] = deque()
        self._prefix, self._qos = prefix, qos
        self._client = Client(CallbackAPIVersion.VERSION2)
        self._client.max_inflight_messages_set(0)
        self._client.on_message = self._received
        self._client.on_subscribe = lambda *_: self.heard.append(Heard(0, "", b"", False))
        self._client.connect("127.0.0.1", stage.port, keepalive=0)
        self._socket = cast(socket.socket, self._client.socket())
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._client.subscribe([(prefix + topic, qos) for topic in topics])
        self.wait(lambda heard: not heard.topic)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._client.disconnect()

    def fileno(self) -> int:
        return self._socket.fileno()

    def send(self, topic: str, payload: str) -> float:
        at = time.monotonic()
        self._client.publish(self._prefix + topic, payload, self._qos)
        return at

    def wait(self, wanted: Callable[[Heard], bool], within_s: float = 5) -> Heard:
        """The next message that is wanted. Those before it are dropped."""
        give_up_at = time.monotonic() + within_s
        while True:
            while self.heard:
                if wanted(heard := self.heard.popleft()):
                    return heard
            if not _listen([self], give_up_at):
                raise TimeoutError(f"an answer under {self._prefix} took over {within_s:g} s")

    def read(self) -> None:
        if self._client.loop_read() or self._client.loop_write():
            raise ConnectionError("the broker hung up")

    def _received(self, _: Client, __: Any, message: MQTTMessage) -> None:
        topic = message.topic.removeprefix(self._prefix)
        self._keep(Heard(time.monotonic(), topic, bytes(message.payload), message.retain))

    def _keep(self, heard: Heard) -> None:
        self.heard.append(heard)


class Granter(Listener):
    """Grants permits to one table, as its host would."""

    def __init__(self, stage: Stage, *topics: str, table_id: str = "table1", qos: int = 1) -> None:
        self._stamp = ""
        self._held = secrets.token_hex(8)
        super().__init__(stage, f"springtable/{table_id}/", "status", *topics, qos=qos)
        self.wait(lambda _: bool(self._stamp))

    def command(self, prop: str, id: str, do: str, **args: object) -> float:
        fields = {"id": id, "stamp": self._stamp, "do": do, **args}
        return self.send(f"{prop}/cmd", json.dumps(fields))

    def reply(self, id: str) -> Heard:
        return self.wait(lambda heard: heard.topic.endswith("/reply") and heard.body["id"] == id)

    def keep_supply_up(self) -> None:
        """Opens or renews a permit for the other prop, for a minute."""
        self.command("other", self._held, "crank", ttl_s=60)
        expect(self.reply(self._held), "accepted")

    def let_supply_down(self) -> None:
        self.command("other", secrets.token_hex(8), "cancel", permit=self._held)
        expect(self.reply(self._held), "cancelled")

    def _keep(self, heard: Heard) -> None:
        if heard.topic == "status":
            self._stamp = heard.body["stamp"]
        super()._keep(heard)


def expect(reply: Heard, status: str) -> None:
    if reply.body["status"] != status:
        raise RuntimeError(f"expected {status}, but {reply.topic} said {reply.body}")


def listen_until(at: float, *listeners: Listener) -> None:
    while _listen(listeners, at):
        pass


def _listen(listeners: Sequence[Listener], until: float) -> bool:
    ready, _, _ = select.select(listeners, [], [], max(0, until - time.monotonic()))
    for listener in ready:
        listener.read()
    return bool(ready)
