"""Bringing a tab back after a crash, an endless loop or the loss of the whole browser."""

from __future__ import annotations

import asyncio
from typing import TYPE_CHECKING

from surefoot.cdp.connection import Disconnected, ProtocolError
from surefoot.engine import navigation
from surefoot.engine.driver import Driver
from surefoot.engine.results import Event
from surefoot.engine.settling import Watch
from surefoot.errors import BrowserError

if TYPE_CHECKING:
    from surefoot.engine.tab import Tab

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
    driver.channel.send("Runtime.terminateExecution")
    if await answers(driver) and await answers(driver):
        driver.tell(Event("note", "A script of the page ran without end, and was stopped."))
    else:
        driver.crashed = True


async def revive(tab: Tab, *, reload: bool) -> None:
    """Give the tab a working driver, and tell the caller what was lost. `reload` returns it to its address."""
    old, session = tab.driver, tab.session
    browser_lost = old.channel.connection.root.closed is not None
    link = await session.link()
    driver = None
    if not link.process and not old.crashed:
        try:
            driver = await link.attach(old.target_id)
        except BrowserError:
            if tab.borrowed:
                del session.host.tabs[tab.handle]
                raise
    kept = driver is not None
    tab.driver = driver = driver or await session.new_driver()
    session.host.keep_track(tab, driver)
    driver.events.extend(old.take_events())
    if kept:
        driver.tell(Event("note", "The connection to the browser was lost and is back. Earlier refs no longer work."))
        return
    if not browser_lost:
        await link.release(old, close=not tab.borrowed)
    tab.borrowed = False
    settings = session.host.settings
    logins = "" if not browser_lost or settings.profile or settings.attached else "logins, "
    cause = "The browser had stopped" if browser_lost else "The tab had crashed"
    driver.tell(Event("note", f"{cause}, and was started again. Lost: {logins}history, refs and anything typed."))
    tab.lost_typing = old.holds_typing
    if reload and old.main.url.startswith(("http", "file")):
        driver.deadline = old.deadline
        with Watch(driver) as watch:
            await navigation.visit(driver, old.main.url)
            await watch.settle()
