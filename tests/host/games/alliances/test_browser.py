"""Alliances in Chromium."""

from playwright.sync_api import expect

from tests.support.browser import SMALL_KIOSK, look

# Through the page's own controls. A hundred taps sent one by one from here would be slow.
KEEP_PLAYING = """() => setInterval(() => {
    const desk = document.querySelector(".decision:not([data-done])");
    if (!desk) return;
    const touch = (...choices) => choices.map((c) => desk.querySelector(c)).find(Boolean).click();
    desk.dataset.done = "";
    if (desk.dataset.kind === "draw") return touch("button");
    touch("button.useful", "[data-pick]");
    touch(".shown button");
}, 5)"""


def test_two_phones_play_a_short_game_to_the_rescue(start_host, visit):
    cafe = visit(start_host(), size=SMALL_KIOSK)
    kiosk = cafe.kiosk
    kiosk.get_by_text("Other games").click()
    kiosk.locator(".shelf .alliances").click()
    kiosk.get_by_role("button", name="Short").click()
    expect(kiosk.get_by_role("button", name="Short")).to_have_attribute("aria-pressed", "true")
    phones = {name: cafe.phone(name) for name in ("Ada", "W" * 14)}
    phones["Ada"].get_by_role("button", name="Start the game").tap()

    first = phones[kiosk.locator(".roster .up bdi").inner_text()]
    look(first, "alliances-phone-draw")
    first.get_by_role("button", name="Draw pile").tap()
    expect(first.locator(".decision [data-pick]")).to_have_count(5)
    first.locator("[data-pick]").first.tap()
    look(first, "alliances-phone-play")
    first.get_by_role("button", name="Discard", exact=True).tap()
    expect(kiosk.locator(".happened")).to_contain_text("discards")
    expect(kiosk.locator(".alliances-hand")).to_have_count(0)
    look(kiosk, "alliances-play")

    for phone in phones.values():
        phone.evaluate(KEEP_PLAYING)
    expect(kiosk.locator(".finale[data-kind=rescued]")).to_be_visible(timeout=120_000)
    expect(kiosk.locator(".alliances-revealed .portrait")).to_have_count(2)
    look(kiosk, "alliances-end")
    look(first, "alliances-phone-end")
    titles = {
        p.locator(".finale > .lettering").get_attribute("aria-label") for p in phones.values()
    }
    assert titles == {"Rescued!", "Marooned"}
