"""A phone in a real browser, treated as phones are."""

from playwright.sync_api import expect

from tests.support.browser import wait_live


def test_a_phone_keeps_its_seat_and_a_double_tap_is_one_move(start_host, visit):
    host = start_host()
    cafe = visit(host)
    ada = cafe.phone("Ada")
    ada.get_by_role("button", name="Start the game").tap()

    # The second tap falls where the next question puts one of its own buttons.
    claim = ada.get_by_role("button", name="That was me")
    claim.click(trial=True)
    assert claim.evaluate(
        """async (button) => {
            const { x, y, width, height } = button.getBoundingClientRect();
            const tap = () => document.elementFromPoint(x + width / 3, y + height / 2)
                .dispatchEvent(new MouseEvent("click", { bubbles: true }));
            const late = setTimeout;
            window.setTimeout = (what, ms) => ms === 350 ? (window.unblock = what) : late(what, ms);
            tap();
            const isAsked = () => document.querySelector(".decision[data-kind=ask]");
            while (!isAsked()) await new Promise(requestAnimationFrame);
            document.getAnimations().forEach((animation) => animation.cancel());
            const under = document.elementsFromPoint(x + width / 3, y + height / 2);
            tap();
            window.setTimeout = late;
            unblock();
            return under.some((element) => element.matches(".answers"));
        }"""
    )
    ada.reload()
    wait_live(ada)
    expect(ada.locator(".me bdi")).to_have_text("Ada")
    expect(ada.locator(".headline")).to_have_text("Ada picks a die")

    # The host dies while the phone sleeps, and both come back.
    host.kill()
    expect(ada.locator("#offline")).to_be_visible()
    host.start().ready()
    ada.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    wait_live(ada)
    ada.get_by_role("button", name="Colour").tap()
    expect(cafe.kiosk.locator(".happened")).not_to_contain_text("starts", timeout=15_000)
