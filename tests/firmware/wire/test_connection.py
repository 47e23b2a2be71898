import threading

import pytest

from propd.wire import MAX_PAYLOAD, Message
from propd.wire.broker import Broker
from propd.wire.connection import Connection
from propd.wire.pipe import Pipe
from tests.support.programs import until


def linked(broker, on_message, **options):
    links = []
    connection = Connection(
        Broker.parse(broker.url),
        "t",
        role="test",
        topics=["x"],
        on_message=on_message,
        on_link=links.append,
        **options,
    )
    connection.start()
    until(lambda: links == [True])
    return connection, links


def test_a_reconnect_resubscribes_and_brings_no_backlog(broker):
    heard = []

    def hear(message):
        heard.append(message.payload)
        raise RuntimeError("a callback that fails must not end the connection")

    connection, links = linked(broker, hear)
    connection.send(Message("x", b"one"))
    connection.send(Message("x", b"two"))
    until(lambda: len(heard) == 2)

    broker.kill()
    connection.send(Message("x", b"sent as the link broke"))
    until(lambda: links == [True, False])
    connection.send(Message("x", b"sent while down"))
    broker.start().ready()
    until(lambda: links == [True, False, True])
    connection.send(Message("x", b"three"))
    until(lambda: b"three" in heard)
    connection.close()
    assert heard == [b"one", b"two", b"three"]


def test_a_link_whose_acknowledgement_never_comes_is_made_anew(mosquitto, monkeypatch):
    connection, links = linked(mosquitto, lambda message: None)
    monkeypatch.setattr("propd.wire.connection.ACKED_WITHIN_S", 0)
    monkeypatch.setattr("propd.wire.connection._Client._handle_pubackcomp", lambda *_: 0)
    connection.send(Message("y", b"lost"))
    until(lambda: links == [True, False, True])
    connection.close()


def test_an_acknowledgement_is_read_though_nothing_follows_it(mosquitto, monkeypatch):
    monkeypatch.setattr("propd.wire.connection.LOOKS_S", 3600)
    connection, _ = linked(mosquitto, lambda message: None)
    connection.send(Message("y", b"for nobody"))
    until(lambda: connection._last_sent and connection._last_sent.is_published())
    connection.close()


def test_a_huge_message_is_cut_short_and_the_link_goes_on(mosquitto):
    heard = []
    connection, links = linked(mosquitto, heard.append)
    connection.send(Message("x", b"y" * 20_000_000), Message("x", b"next"))
    until(lambda: len(heard) == 2)
    connection.close()
    assert [message.payload for message in heard] == [b"y" * (MAX_PAYLOAD + 1), b"next"]
    assert links == [True]


def test_sending_does_not_wait_for_a_busy_reader_and_keeps_its_order(mosquitto, monkeypatch):
    heard, reading, go_on, fill = [], threading.Event(), threading.Event(), Pipe.fill
    connection, _ = linked(mosquitto, heard.append)

    def slow_fill(pipe):
        reading.set()
        go_on.wait()
        fill(pipe)

    monkeypatch.setattr(Pipe, "fill", slow_fill)
    connection.send(Message("x", b"0"))
    reading.wait()
    connection.send(Message("x", b"1"))
    connection.send(Message("x", b"2"))
    go_on.set()
    until(lambda: len(heard) == 3)
    connection.close()
    assert [message.payload for message in heard] == [b"0", b"1", b"2"]


@pytest.mark.parametrize(("room", "last_word"), [(10, b"farewell"), (1, b"will")])
def test_the_will_stands_in_for_a_farewell_that_could_not_go(
    mosquitto, monkeypatch, room, last_word
):
    heard = []
    listener, _ = linked(mosquitto, lambda message: heard.append(message.payload))
    leaver, _ = linked(mosquitto, lambda _: None, will=Message("x", b"will"))
    monkeypatch.setattr(leaver._client, "_max_queued_messages", room)
    leaver.send(Message("x", b"news"), Message("x", b"farewell"))
    leaver.close()
    until(lambda: len(heard) == 2)
    listener.send(Message("x", b"end"))
    until(lambda: b"end" in heard)
    listener.close()
    assert heard == [b"news", last_word, b"end"]
