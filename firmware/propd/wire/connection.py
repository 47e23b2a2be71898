"""A connection to the broker that mends itself and never delivers a backlog."""

import logging
import secrets
import selectors
import socket
import ssl
import threading
import time
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from paho.mqtt.client import Client, MQTTMessage, MQTTMessageInfo, topic_matches_sub
from paho.mqtt.enums import CallbackAPIVersion
from paho.mqtt.reasoncodes import ReasonCode

from propd.wire.broker import Broker
from propd.wire.messages import MAX_PAYLOAD, Message
from propd.wire.pipe import Pipe
from propd.wire.troubles import bad_login, distrust, unanswered

log = logging.getLogger(__name__)

READ, WRITE = selectors.EVENT_READ, selectors.EVENT_WRITE

KEEPALIVE_S = 5
LOOKS_S = 1.5  # for a ping that is due. The broker waits half as long again as KEEPALIVE_S
GREETING_S = 3  # a broker that has not confirmed our subscriptions by then never will
ACKED_WITHIN_S = 2 * KEEPALIVE_S
RETRY_S = 0.25
MAX_UNSENT = 2000
LONGEST_TOPIC = 256  # MQTT allows 64 KiB, which would make every queue sixteen times as large
BAD_LOGIN = (134, 135)  # "Bad user name or password", and Mosquitto's "Not authorized"
LONGEST_HEADING = 2 + 65_535 + 2  # a PUBLISH's topic and id


class _Client(Client):
    pipe: Pipe
    outbox: deque[Message]
    longest_packet: int

    def _create_socket(self) -> Any:
        sock: Any = super()._create_socket()
        # Nagle's algorithm adds 40 ms to each QoS 1 exchange.
        sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.pipe = Pipe(sock, self.longest_packet)
        return self.pipe

    def was_passed_over(self, now: float) -> bool:
        """Mosquitto drops any packet for a reader that is far behind, yet answers later pings.

        paho would wait for those PUBACKs until it had no room to publish. Only a new link mends it.
        """
        oldest = next(iter(self._out_messages.values()), None)
        waiting_since = max(oldest.timestamp, self.pipe.skipped_at) if oldest else now
        return now - waiting_since > ACKED_WITHIN_S


class Connection:
    """Carries one table's messages. Callbacks run on its own thread, so they should only queue.

    paho resends every unacknowledged message after a reconnect, even on a clean session. So each
    attempt gets a new client, and whatever is sent while the link is down is dropped.
    """

    def __init__(
        self,
        broker: Broker,
        table_id: str,
        *,
        role: str,
        topics: Sequence[str],
        on_message: Callable[[Message], None],
        on_link: Callable[[bool], None] = lambda up: None,
        will: Message | None = None,
        max_payload: int = MAX_PAYLOAD,
        prefix: str | None = None,  # of every topic, if not the table's
    ) -> None:
        self._broker = broker
        self._prefix = f"springtable/{table_id}/" if prefix is None else prefix
        self._tls = broker.tls_context() if broker.tls else None
        self._role = role
        self._topics = [self._prefix + topic for topic in topics]
        self._inbox: deque[Message] = deque(maxlen=MAX_UNSENT)
        self._on_message = on_message
        self._on_link = on_link
        self._will = will
        self._max_payload = max_payload
        self._lock = threading.Lock()  # over paho and the pipe, and never across a wait
        self._client: _Client | None = None  # once it has subscribed
        self._is_linked = False
        self._clapper: socket.socket | None = None
        self._last_sent: MQTTMessageInfo | None = None
        self._was_answered = False
        self._closing = threading.Event()
        self._is_dropped = False
        self._thread = threading.Thread(target=self._keep_up, name=f"{role}-mqtt", daemon=True)
        self.trouble: str | None = None

    def start(self) -> None:
        self._thread.start()

    def send(self, *messages: Message) -> None:
        """Writes at once if it can, which saves waking the thread. It never waits, even for that.

        Locks are not fair, so under a flood the thread could keep this one from a control loop.
        """
        if not (client := self._client):
            return
        client.outbox.extend(messages)
        if self._lock.acquire(blocking=False):
            try:
                self._write(client)
            except OSError:
                pass  # the thread meets it too
            finally:
                self._lock.release()
        if client.outbox or client.pipe.unsent:
            self._ring()

    def close(self) -> None:
        """Give the last message a second to reach the broker, then hang up."""
        with self._lock, suppress(OSError):
            if client := self._client:
                self._write(client)
        self._ring()
        _was_heard(self._last_sent, within_s=1)
        self._closing.set()
        self._ring()
        if self._thread.is_alive():
            self._thread.join(timeout=1)

    def _write(self, client: _Client) -> None:
        if client.outbox:  # the first goes ahead, so that the broker wakes while the rest are made
            self._publish(client, client.outbox.popleft())
            client.pipe.flush()
        while client.outbox:
            self._publish(client, client.outbox.popleft())
        client.pipe.flush()

    def _publish(self, client: _Client, message: Message) -> None:
        topic, payload, retain = message
        try:
            self._last_sent = client.publish(self._prefix + topic, payload, 1, retain)
        except ValueError as error:  # the topic of a reply is made from what a stranger sent
            log.warning("cannot publish on %.60s: %s", topic, error)

    def _ring(self) -> None:
        if clapper := self._clapper:
            with suppress(OSError):  # it has been rung enough, or the link is down
                clapper.send(b"!")

    def _keep_up(self) -> None:
        while not self._closing.is_set():
            client = self._new_client()
            self._was_answered = self._is_dropped = False
            try:
                client.connect(self._broker.host, self._broker.port, KEEPALIVE_S)
            except ssl.SSLCertVerificationError as error:
                self._complain(distrust(self._broker, error))
            except (ssl.SSLError, ConnectionResetError):
                self._complain(unanswered(self._broker))
            except OSError as error:
                self._complain(f"cannot reach the broker at {self._broker}: {error}")
            else:
                try:
                    self._serve(client)
                except OSError:
                    pass
                except Exception:  # paho's, at a packet that no broker should send
                    log.exception("cannot understand the broker at %s", self._broker)
                self._hang_up(client)
            self._closing.wait(RETRY_S)

    def _serve(self, client: _Client) -> None:
        pipe, greeted_by = client.pipe, time.monotonic() + GREETING_S
        look_at, is_stalled = time.monotonic() + LOOKS_S, False
        bell, self._clapper = socket.socketpair()
        with bell, self._clapper, selectors.DefaultSelector() as selector:
            self._clapper.setblocking(False)
            selector.register(bell, READ)
            selector.register(pipe, READ)
            while not self._closing.is_set() and (self._client or time.monotonic() < greeted_by):
                with self._lock:
                    if self._is_dropped:
                        return
                    if client.want_write():
                        client.loop_write()
                    self._write(client)
                    was_stalled, is_stalled = is_stalled, bool(pipe.unsent)
                if is_stalled != was_stalled:
                    selector.modify(pipe, READ | WRITE if is_stalled else READ)
                for key, _ in selector.select(min(look_at, pipe.acks_due) - time.monotonic()):
                    if key.fileobj is bell:
                        bell.recv(1024)
                    else:
                        with self._lock:
                            pipe.fill()
                        self._read(client)
                if (now := time.monotonic()) >= pipe.acks_due:
                    pipe.let_acks_in()
                    self._read(client)
                if now >= look_at - LOOKS_S / 2:
                    look_at = now + LOOKS_S
                    with self._lock:
                        client.loop_misc()
                        if client.was_passed_over(now):
                            return

    def _read(self, client: _Client) -> None:
        while client.pipe.pending() and not self._is_dropped:
            with self._lock:
                if client.loop_read():
                    self._is_dropped = True
            if self._client and not self._is_linked:
                self._link(True)
            # One that comes ahead of the SUBACK waits, since nothing could answer it yet.
            while self._is_linked and self._inbox:
                self._deliver(self._inbox.popleft())

    def _hang_up(self, client: _Client) -> None:
        with self._lock:
            # A DISCONNECT cancels the will, so it goes only once the last word has been heard.
            if self._closing.is_set() and _was_heard(self._last_sent, within_s=0):
                client.disconnect()
            self._client = self._last_sent = None
            client.pipe.close()
        self._inbox.clear()
        if self._closing.is_set():
            return
        if self._is_linked:
            self._complain(f"lost the broker at {self._broker}")
            self._link(False)
        elif not self._was_answered:
            self._complain(unanswered(self._broker))

    def _new_client(self) -> _Client:
        # A client evicts any other with its id, whoever it logs in as. So no id can be guessed.
        name = f"{self._role}-{secrets.token_hex(8)}"
        client = _Client(CallbackAPIVersion.VERSION2, name, reconnect_on_failure=False)
        client.outbox = deque(maxlen=MAX_UNSENT)
        # One byte over the limit shows that a payload is too large, without keeping all of it.
        client.longest_packet = LONGEST_HEADING + self._max_payload + 1
        client.suppress_exceptions = True  # or a topic that is not UTF-8 would end the link
        client.max_inflight_messages_set(0)
        client.max_queued_messages_set(MAX_UNSENT)
        if self._broker.user:
            client.username_pw_set(self._broker.user, self._broker.password)
        if self._tls:
            client.tls_set_context(self._tls)
        if will := self._will:
            client.will_set(self._prefix + will.topic, will.payload, qos=1, retain=will.retain)
        client.on_connect = self._connected
        client.on_subscribe = self._subscribed
        client.on_message = self._received
        client.on_disconnect = self._drop
        return client

    def _drop(self, *_: Any) -> None:
        self._is_dropped = True

    def _connected(self, client: Client, _: Any, __: Any, code: ReasonCode, ___: Any) -> None:
        self._was_answered = True
        if code.is_failure:
            why = bad_login(self._broker) if code.value in BAD_LOGIN else code
            self._complain(f"the broker at {self._broker} turned us away: {why}")
            self._drop()
        else:
            client.subscribe([(topic, 1) for topic in self._topics])

    def _subscribed(self, client: Any, _: Any, __: int, codes: list[ReasonCode], ___: Any) -> None:
        if any(code.is_failure for code in codes):
            unread = f"{self._prefix}#" if self._prefix else ", ".join(self._topics)
            self._complain(f"the broker at {self._broker} will not let us read {unread}")
            self._drop()
            return
        if self.trouble:
            log.warning("connected to the broker at %s", self._broker)
        self.trouble = None
        self._client = client

    def _received(self, _: Client, __: Any, received: MQTTMessage) -> None:
        # amqtt greets a new client with what is retained for other clients' subscriptions.
        if received.retain and not any(topic_matches_sub(t, received.topic) for t in self._topics):
            return
        topic = received.topic.removeprefix(self._prefix)
        if len(topic) > LONGEST_TOPIC:
            log.warning("a topic is over %d characters: %.60s", LONGEST_TOPIC, topic)
            return
        payload = bytes(received.payload[: self._max_payload + 1])
        self._inbox.append(Message(topic, payload, bool(received.retain)))

    def _link(self, up: bool) -> None:
        self._is_linked = up
        try:
            self._on_link(up)
        except Exception:
            log.exception("could not take the news of the link")

    def _deliver(self, message: Message) -> None:
        try:
            self._on_message(message)
        except Exception:
            log.exception("could not take a message on %s", message.topic)

    def _complain(self, trouble: str) -> None:
        if trouble != self.trouble:
            log.warning("%s", trouble)
        self.trouble = trouble


def _was_heard(sent: MQTTMessageInfo | None, within_s: float) -> bool:
    if sent is None:
        return True
    try:
        sent.wait_for_publish(timeout=within_s)
        return sent.is_published()
    except (RuntimeError, ValueError):  # paho's words for "it was never sent"
        return False
