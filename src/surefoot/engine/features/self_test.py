"""Proof that input reaches a page in this browser."""

from surefoot.engine.browser import calls
from surefoot.engine.browser.browser import Browser
from surefoot.engine.values.builders import click
from surefoot.errors import BrowserError

_TEST_PAGE = "document.body.innerHTML = `<button onclick=\"this.textContent = 'Pressed'\">Press</button>`"


async def prove_input(browser: Browser) -> None:
    tab = await browser.open()
    async with tab.call() as driver:
        await driver.channel.send("Runtime.evaluate", expression=_TEST_PAGE)
    receipt = await calls.act(tab, click("Press"))
    if not receipt.view or [control.name for control in receipt.view.controls] != ["Pressed"]:
        message = f"A click did not reach a test page. {receipt.steps[0].message} Update the browser, or try another."
        raise BrowserError("no_input", message)
