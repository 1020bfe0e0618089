"""Each bug that is planted in a real Vite and React shop is found, and its fix confirmed, by tool calls alone."""

import pytest

from surefoot import click, fill
from tests.support.caller import own_caller
from tests.support.shop import BUGS, serve_shop
from tests.support.tokens import tokens_in
from tests.support.waiting import until
from tests.support.web_vitals import WATCH

ORDER = [fill("Name", "Ada"), fill("Email", "a@example.com"), fill("Address", "1 Quay"), fill("css=#postcode", "N1")]
ADD = click("Add to cart", row="Assam")


def blamed(name):
    return f"{BUGS[name].file}:{BUGS[name].line}"


class Desk:
    """A caller beside its dev server."""

    def __init__(self, caller, shop):
        self.caller, self.shop = caller, shop

    async def develop(self, action, value=None, **arguments):
        reply = await self.caller.call("develop", action=action, value=value, **arguments)
        assert not reply.is_error and tokens_in(reply) <= 600
        return reply

    async def open(self, path="/"):
        return await self.caller.open(self.shop.url + path)

    async def console(self):
        return await self.caller.call("inspect", what="console")

    async def mend(self, name):
        """Returns as soon as the page has been told, which is before it has the new code."""
        self.shop.mend(name)
        entries = self.caller.workspace.current.driver.console.entries
        earlier = list(entries)
        await until(lambda: any(each.level in ("updated", "loaded") and each not in earlier for each in entries))


@pytest.mark.timeout(400)
async def test_ten_bugs_are_found_and_their_fixes_confirmed_and_then_nothing_is_found():
    async with serve_shop(*BUGS) as shop, own_caller(settle_timeout=15) as caller:
        desk = Desk(caller, shop)
        for part in (throws, order, error_state, token, looks, nothing_left):
            await part(desk, caller, shop)


async def throws(desk, caller, shop):
    await caller.open(await shop.preview())
    reply = await caller.do(ADD, click("Cart"), click("Estimate delivery"))
    assert f"at {blamed('production_throw')}" in reply and "in libraries)" in await desk.console()
    await desk.open()
    assert f"at {blamed('development_throw')}" in await caller.do(ADD, click("Cart"), click("Remove"))
    await desk.mend("development_throw")
    assert "Page error" not in (reply := await caller.do(click("Remove"))) and "Checkout" in reply
    assert "Hot update: /src/Cart.tsx\nNo console messages since" in await desk.console()
    shop.mend("production_throw")
    await caller.open(await shop.preview() + "/cart")
    assert "Page error" not in await caller.do(click("Estimate delivery"))
    assert "TypeError" not in (console := await desk.console()) and "from before the page loaded" in console


async def order(desk, caller, shop):
    await desk.open()
    await caller.do(ADD, click("Cart"), click("Checkout"))
    assert "input#postcode" in await desk.develop("audit", "accessibility")
    await desk.mend("missing_label")
    assert "1 mended (label), 0 new" in await desk.develop("audit", "accessibility")
    assert 'Server said: "{\\"detail\\"' in await caller.act(*ORDER, click("Place order"))
    assert "'quantity']" in await desk.console()
    number = (await caller.call("inspect", what="network", find="POST")).split()[0]
    assert '"qty":1' in await caller.call("inspect", what="network", request=number)
    await desk.mend("wrong_body")
    assert "Thank you" in await caller.act(*ORDER, click("Place order")) and len(await shop.orders()) == 1


async def error_state(desk, caller, shop):
    await desk.develop("mock", url="GET /api/products", status=500)
    assert "Loading teas" in await desk.open()
    await desk.mend("missing_error_state")
    assert "could not load" in await desk.open()
    assert "GET /api/products 500 mocked" in await caller.do(click("Try again"))
    await desk.develop("unmock")
    assert "Assam" in await caller.do(click("Try again"))


async def token(desk, caller, shop):
    await caller.do(click("Sign in"), click("Sign out"))
    assert "auth_token" in await desk.develop("storage", "local")
    await desk.develop("storage", "local", key="auth_token", body="")
    await desk.mend("stale_token")
    await desk.open()
    await caller.do(click("Sign in"), click("Sign out"))
    assert "auth_token" not in await desk.develop("storage", "local")


async def looks(desk, caller, shop):
    assert "p.small-print: #b9c0bc on" in await desk.develop("audit", "accessibility")
    await desk.mend("low_contrast")
    assert "no findings. Since the last run: 1 mended" in await desk.develop("audit", "accessibility")
    shifted = await desk.develop("audit", "speed")
    (shift,) = [each for each in shifted.value.findings if each.rule == "CLS"]
    assert "offer" in shift.selector
    await agrees_with_web_vitals(caller, shifted.value.data)
    await desk.mend("layout_shift")
    assert (await desk.develop("audit", "speed")).value.data["CLS"] < 0.1

    await desk.mend("css_regression")
    await desk.develop("compare", path="home.png")
    assert "No difference" in await desk.develop("compare", path="home.png")
    shop.plant("css_regression")
    await until(lambda: caller.run("getComputedStyle(document.querySelector('.product')).position == 'static'"))
    differing = await desk.develop("compare", path="home.png")
    assert "moved" in differing and '"Sale"' in differing and differing.images
    await desk.mend("css_regression")
    assert "No difference" in await desk.develop("compare", path="home.png")

    assert "scrolls sideways" in await desk.develop("emulate", "iPhone 15")
    assert "ul.perks: sticks out by" in await desk.develop("audit", "layout")
    await desk.mend("overflow")
    assert "no findings" in await desk.develop("audit", "layout")


async def agrees_with_web_vitals(caller, figures):
    await caller.run(WATCH)
    theirs = await until(lambda: caller.run("vitals.LCP && vitals.CLS && vitals"))
    assert theirs == pytest.approx({name: figures[name] for name in theirs})


async def nothing_left(desk, caller, _):
    await desk.open()
    for steps in ([ADD], [click("Cart")], [click("Checkout")]):
        assert "sideways" not in await caller.do(*steps)
        for kind in ("accessibility", "layout"):
            assert "no findings" in await desk.develop("audit", kind)
    assert not any(line.startswith(("error", "warning", "uncaught")) for line in (await desk.console()).splitlines())
