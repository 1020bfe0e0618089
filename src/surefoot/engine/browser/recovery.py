"""Bringing a tab back after a crash, an endless loop or the loss of the whole browser."""

import asyncio
from collections.abc import Awaitable, Iterable

from surefoot.cdp.connection import Disconnected, Json, ProtocolError
from surefoot.engine.act.settling import settling
from surefoot.engine.browser.link import Link
from surefoot.engine.driver import navigation
from surefoot.engine.driver.driver import Driver
from surefoot.engine.values.journal import Look
from surefoot.engine.values.results import Event
from surefoot.errors import BrowserError

RESTED = "The browser was closed while idle."
_PROBE_SECONDS = 1.5


async def answers(driver: Driver) -> bool:
    try:
        async with asyncio.timeout(_PROBE_SECONDS):
            await driver.channel.send("Runtime.evaluate", expression="0")
    except TimeoutError:
        return False
    except (ProtocolError, Disconnected):
        return not driver.crashed  # It is between documents or gone, and neither is a script that hangs.
    return True


async def unstick(driver: Driver) -> None:
    """Stop a script that keeps the page from answering. A page that hangs again counts as crashed."""
    if driver.dialogs.open or driver.main.navigating or driver.crashed or await answers(driver):
        return
    ours = driver.latest_call if driver.latest_call and not driver.latest_call.done() else None
    driver.channel.send("Runtime.terminateExecution")
    if await answers(driver) and await answers(driver):
        slow = "The page is very large, or the machine busy: our look at it was stopped. Use a ref, or within."
        endless = "A script of the page ran without end, and was stopped."
        driver.report(Event("note", slow if ours and _was_terminated(ours) else endless))
    else:
        driver.give_up()


def _was_terminated(reply: asyncio.Future[Json]) -> bool:
    """A call of ours that only waited behind the page's script goes on once that is stopped."""
    return (
        reply.done()
        and not reply.cancelled()
        and "terminated" in str(reply.exception() or reply.result().get("exceptionDetails"))
    )


async def attach_again(old: Driver, link: Link) -> Driver | None:
    """In someone else's browser, a tab outlives our connection. Raises `cannot_attach` if it has gone since."""
    if link.process or old.crashed:
        return None
    async with link.in_time():
        return await link.attach(old.target_id)


async def restore_look(driver: Driver, parts: Iterable[Awaitable[None]]) -> None:
    """A driver that did not get all of the tab's mocks and emulation is never used."""
    restored = False
    try:
        async with asyncio.timeout(driver.settings.call_timeout):
            for part in parts:
                await part
        restored = True
    except (ProtocolError, TimeoutError) as error:
        message = "The tab's mocks and emulation could not be put back, so nothing was done. Try again, or close it."
        raise BrowserError("no_answer", message) from error
    finally:
        if not restored:
            driver.give_up()


async def start_over(driver: Driver, old: Driver, link: Link, *, close_old: bool, reload: bool) -> None:
    """Let go of the broken page. `reload` takes the new one to its address."""
    driver.allow(driver.settings.call_timeout)
    async with asyncio.timeout(driver.time_left()):  # What broke the page may break it again.
        if old.channel.connection is link.connection:
            await link.release(old, close=close_old)
        if reload and old.main.url.startswith(("http", "file")) and not (old.arrival and old.arrival.acts):
            async with settling(driver, "open"):
                await _load_again(driver, old.main.url)


async def _load_again(driver: Driver, url: str) -> None:
    """Being offline must not fail the call, which may be the one that ends that."""
    try:
        await navigation.visit(driver, url)
    except BrowserError as error:
        if error.data.get("error") != "net::ERR_INTERNET_DISCONNECTED":
            raise
        driver.report(Event("note", "The tab is offline, so its page is not loaded. Reload once it is online."))


def reconnected(look: Look) -> str:
    lapsed = " Mocks and emulation did not hold meanwhile, and hold again." * bool(look.mocks or look.emulate)
    return f"The connection to the browser was lost and is back. Earlier refs no longer work.{lapsed}"


def losses(old: Driver, *, logins_kept: bool) -> str:
    ended = old.channel.connection.root.closed
    if ended == RESTED:
        return f"{RESTED} It is back, with its logins. Lost: history, refs and anything typed."
    logins = "new logins, " if ended and not logins_kept else ""
    cause = "The browser had stopped" if ended else "The tab had crashed"
    return f"{cause}, and was started again. Lost: {logins}history, refs and anything typed."
