"""Rates, connections and typed answers. A phone is another loopback address, which Linux has."""

import html
import json
import re
import time
from contextlib import ExitStack, suppress

import pytest
from websockets.exceptions import ConnectionClosed, InvalidMessage

from tests.support.programs import until
from tests.support.site import hear, refusal

pytestmark = [pytest.mark.whole, pytest.mark.soak]

PHONE, OTHER_PHONE = "127.0.0.2", "127.0.0.3"


def addresses(count):
    return [f"127.0.{1 + n // 250}.{1 + n % 250}" for n in range(count)]


def status(host, address, path):
    """0 if the connection is dropped."""
    with suppress(ConnectionError), host.connect(address) as link:
        link.sendall(f"GET {path} HTTP/1.1\r\nHost: x\r\nConnection: close\r\n\r\n".encode())
        with link.makefile("rb") as answer:
            return int(answer.read()[9:12] or 0)
    return 0


def test_an_addresss_requests(start_host):
    host, began = start_host(), time.monotonic()
    statuses = [status(host, PHONE, "/healthz") for _ in range(5000)]
    assert 429 not in statuses[:100]
    assert len(statuses) - statuses.count(429) <= 100 + 10 * (time.monotonic() - began)
    assert status(host, OTHER_PHONE, host.site.join_path) == 200
    assert 429 not in [status(host, "127.0.0.1", "/healthz") for _ in range(500)]
    until(lambda: status(host, PHONE, host.site.join_path) == 200)


def test_wrong_join_codes(start_host):
    host, began = start_host(), time.monotonic()
    statuses = [status(host, PHONE, f"/join/{n}") for n in range(50)]
    assert set(statuses[:10]) == {404}
    assert 50 - statuses.count(429) <= 10 + (time.monotonic() - began) / 30
    assert status(host, PHONE, host.site.join_path) == 429
    for n, address in enumerate(addresses(3000)):  # more than the host remembers
        assert status(host, address, f"/join/{n:x<8000}") == 404
    assert status(host, OTHER_PHONE, host.site.join_path) == 200


def test_a_sockets_messages(start_host):
    host = start_host()

    def answered(count):
        phone, began, notices = host.site.phone(), time.monotonic(), 0
        with suppress(ConnectionClosed):
            for _ in range(count):
                phone.send(json.dumps({"do": "pause"}).ljust(4096))
        with suppress(ConnectionClosed):
            while notices < count:
                notices += bool(hear(phone, "notice"))
        assert notices <= 60 + 20 * (time.monotonic() - began)
        return notices

    assert answered(60) == 60
    assert answered(100_000) < 100_000
    host.site.phone("Ada")


def test_connections(start_host):
    """Each is a live page, the dearest kind to hold."""
    host = start_host()

    def is_kept(address, path=host.site.join_path):
        cookie = {"Cookie": f"springtable_phone={address}"}
        with suppress(ConnectionError, ConnectionClosed, InvalidMessage):
            link = held.enter_context(host.connect(address))
            link.settimeout(None)
            how = {"additional_headers": cookie, "max_queue": None, "ping_interval": None}
            page = held.enter_context(host.site.socket(path, sock=link, open_timeout=120, **how))
            return bool(page.recv(120))
        return False

    with ExitStack() as held:
        assert [is_kept(PHONE) for _ in range(25)] == [True] * 24 + [False]
        assert [is_kept(address) for address in addresses(233)] == [True] * 232 + [False]
        assert {status(host, address, "/healthz") for address in addresses(3000)} == {0}
        assert [is_kept("127.0.0.1", "/") for _ in range(129)] == [True] * 128 + [False]
    until(lambda: status(host, PHONE, host.site.join_path) == 200, 120)
    until(lambda: status(host, "127.0.0.1", "/style.css") == 200, 120)


def test_headers_that_never_end(start_host):
    host = start_host()
    with ExitStack() as held:
        began, links = time.monotonic(), []
        for address in addresses(256):
            links.append(link := held.enter_context(host.connect(address)))
            link.sendall(b"GET / HTTP/1.1\r\nPadding: ".ljust(16_000, b"x"))
        assert host.site.get("/").status_code == 200
        assert {link.recv(1) for link in links} == {b""}
        assert time.monotonic() - began >= 15
    assert status(host, PHONE, host.site.join_path) == 200


def test_a_typed_answer(start_host):
    host = start_host("--pace", 0, "--seed", 1)
    phone, kiosk = host.site.phone("Ada"), host.site.socket("/", max_queue=None)
    for request in [*[{"do": "bot"}] * 3, {"do": "choose", "game": "friends"}, {"do": "start"}]:
        kiosk.send(json.dumps(request))

    def moves(page):
        requests = (json.loads(html.unescape(r)) for r in re.findall('data-send="(.*?)"', page))
        return [request for request in requests if request["do"] == "play"]

    while "trivia-typing" not in (page := hear(phone, "html")):
        for request in moves(page)[:1]:
            phone.send(json.dumps(request))
    request = next(r for r in moves(page) if r["move"] == {"do": "say", "text": ""})

    def saying(text, do="say"):
        return json.dumps(request | {"move": {"do": do, "text": text}}, ensure_ascii=False)

    for size in (201, 3900):
        assert "length <= 200" in refusal(phone, saying("q" * size))
    phone.send(saying("q" * 200))
    hear(phone, "html", "q" * 200)
