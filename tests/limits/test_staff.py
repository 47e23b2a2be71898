"""The staff's sessions, tries, codes and screens."""

import json
import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.limits.caps import written
from tests.limits.hosts import PIN

pytestmark = [pytest.mark.whole, pytest.mark.soak]

ELSEWHERE = {"X-Forwarded-For": "192.0.2.7"}  # which no kiosk sends


@pytest.fixture
def host(start_host):
    (host := start_host()).sign_in()
    return host


def is_signed_in(browser):
    return browser.get("/staff/screens").url.path == "/staff/screens"


def test_sessions(host):
    def sign_in():
        browser = host.browser(**ELSEWHERE, Connection="close")
        assert browser.post("/staff/sign-in", data={"pin": PIN}).url.path == "/staff"
        return browser

    host.post("/staff/sign-out")
    browsers = [sign_in() for _ in range(32)]
    assert all(map(is_signed_in, browsers))
    assert is_signed_in(browsers[0])  # which leaves the second as the idlest
    browsers.append(sign_in())
    assert [n for n, browser in enumerate(browsers) if not is_signed_in(browser)] == [1]
    browsers += [sign_in() for _ in range(100)]
    assert list(map(is_signed_in, browsers)) == [False] * 101 + [True] * 32


def test_wrong_tries_at_every_door_at_once(host):
    """Checking one takes 16 MiB."""
    wrong = {"pin": "1357", "again": "1357", "code": "1" * 16}
    doors = [
        (host.browser(**headers, Connection="close"), path)
        for headers in ({}, ELSEWHERE)
        for path in ("/staff/sign-in", "/staff/recover")
    ]

    def knock(door):
        return door[0].post(door[1], data=wrong).status_code

    with ThreadPoolExecutor(40) as crowd:
        statuses = list(crowd.map(knock, doors * 50))
    for n, (browser, path) in enumerate(doors):
        assert sorted(statuses[n::4]) == [403] * 5 + [429] * 45
        assert browser.post(path, data=wrong | {"pin": PIN, "again": PIN}).status_code == 429
    assert set(json.loads((host.data / "guesses.json").read_text())["wrong"].values()) == {5}
    assert is_signed_in(host.staff)


def offer(host):
    page = host.post("/staff/screens/offer").text
    code = re.search(r'id="code" class="code">([\d ]+)<', page)
    return code[1] if code else page


def pairs(host, code):
    screen = host.browser(**ELSEWHERE, Connection="close")
    return screen.post("/staff/pair", data={"code": code}).url.path == "/"


@pytest.mark.parametrize("tries", [4, 5, 500])
def test_wrong_pairing_codes(host, tries):
    code = offer(host)
    assert not any(pairs(host, "7" * (7 + n * 30)) for n in range(tries))
    assert pairs(host, code) == (tries < 5)


def test_paired_screens(host):
    for _ in range(8):
        assert pairs(host, code := offer(host))
        assert not pairs(host, code)
    for _ in range(100):
        assert "can have 8 paired screens" in offer(host)
    assert len(json.loads((host.data / "screens.json").read_text())["screens"]) == 8


@pytest.mark.parametrize("size", [4 * 10**6, 4 * 10**6 + 1])
def test_the_size_of_a_staff_file(start_host, tmp_path, size):
    (tmp_path / "data").mkdir()
    screens = {"screens": [{"id": "a", "name": "By the door", "since": "2026-01-01"}]}
    path = written(tmp_path / "data" / "screens.json", json.dumps(screens).ljust(size))
    (host := start_host()).sign_in()
    assert ("By the door" in host.staff.get("/staff/screens").text) == (size == 4 * 10**6)
    assert path.stat().st_size == size
