"""A page that changes while a finger is on it."""

import pytest

from tests.support.mirror import Mirror

BUTTON = """<main><button id="{0}" data-send='{{"do": "{0}"}}' {1}>{0}</button></main>"""
FORM = """<main><form data-send='{{"do": "{0}"}}'><button>{0}</button></form></main>"""


@pytest.fixture(scope="module")
def phone(browser):
    phone = Mirror(browser, "phone")
    phone.page.clock.install(time=0)
    phone.page.clock.pause_at(3600)
    yield phone
    phone.close()


def touch(phone, attributes="", page=BUTTON):
    phone.page.clock.run_for(1000)
    phone.take_sent()
    phone.show(page.format("allow", attributes))
    phone.page.locator("main button").hover()
    phone.page.mouse.down()


def shown(phone):
    return phone.page.locator("main button").text_content()


@pytest.mark.parametrize("page", [BUTTON, FORM], ids=["button", "form"])
def test_a_tap_goes_to_the_button_that_was_touched_and_then_the_latest_page_shows(phone, page):
    touch(phone, page=page)
    phone.show(page.format("quit", ""))
    phone.show(page.format("deny", ""))
    phone.page.mouse.up()
    assert phone.take_sent() == [{"do": "allow"}]
    assert shown(phone) == "deny"


def test_a_resting_finger_does_not_hold_the_page_up(phone):
    touch(phone)
    phone.show(BUTTON.format("deny", ""))
    phone.page.clock.run_for(400)
    assert shown(phone) == "deny"
    phone.page.mouse.up()
    assert phone.take_sent() == []


def test_a_handle_is_drawn_while_it_is_wound(phone):
    touch(phone, "data-wind=jack")
    phone.show(BUTTON.format("deny", ""))
    assert shown(phone) == "deny"
    phone.page.mouse.up()
