"""Bringing a tab back after a crash, an endless loop or the loss of the whole browser."""

from __future__ import annotations

import asyncio
import time
from typing import TYPE_CHECKING

from surefoot.cdp.connection import Disconnected, ProtocolError
from surefoot.engine.act.settling import settling
from surefoot.engine.driver import navigation
from surefoot.engine.driver.driver import Driver
from surefoot.engine.values.results import Event
from surefoot.errors import BrowserError

if TYPE_CHECKING:
    from surefoot.engine.browser.link import Link
    from surefoot.engine.browser.session import Session
    from surefoot.engine.browser.tab import Tab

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
    driver.channel.send("Runtime.terminateExecution")
    if await answers(driver) and await answers(driver):
        driver.tell(Event("note", "A script of the page ran without end, and was stopped."))
    else:
        driver.crashed = True


async def revive(tab: Tab, *, reload: bool) -> None:
    """Give the tab a working driver, and tell the caller what was lost. `reload` returns it to its address."""
    old, session = tab.driver, tab.session
    if old.crashed and session.host.current_link:  # It may be the whole browser that has stopped answering.
        await session.host.current_link.drop_if_hung()
    link = await session.link()
    kept = await _attach_again(tab, link)
    driver = kept or await session.new_driver()
    if tab.closed:  # Someone closed it meanwhile.
        await link.release(driver, close=not (kept and tab.borrowed))
        raise BrowserError("tab_closed", f"{tab.handle} is not open any more. List the tabs, or navigate.")
    tab.driver = driver
    session.host.keep_track(tab, driver)
    driver.events.extend(old.take_events())
    if kept:
        driver.tell(Event("note", "The connection to the browser was lost and is back. Earlier refs no longer work."))
        return
    driver.tell(Event("note", _losses(old, session)))
    was_ours, tab.borrowed, tab.lost_typing = not tab.borrowed, False, old.holds_typing
    driver.deadline = time.monotonic() + driver.settings.call_timeout
    async with asyncio.timeout(driver.time_left()):  # What broke the page may break it again.
        if old.channel.connection is link.connection:
            await link.release(old, close=was_ours)
        if reload and old.main.url.startswith(("http", "file")):
            async with settling(driver):
                await navigation.visit(driver, old.main.url)


async def _attach_again(tab: Tab, link: Link) -> Driver | None:
    """In someone else's browser, a tab outlives our connection."""
    if link.process or tab.driver.crashed:
        return None
    try:
        async with link.in_time():
            return await link.attach(tab.driver.target_id)
    except BrowserError as error:
        if error.code != "cannot_attach":
            raise
        if tab.borrowed:
            tab.session.host.tabs.pop(tab.handle, None)
            raise
        return None


def _losses(old: Driver, session: Session) -> str:
    ended = old.channel.connection.root.closed
    if ended == RESTED:
        return f"{RESTED} It is back, with its logins. Lost: history, refs and anything typed."
    logins = "new logins, " if ended and not session.outlives_link else ""
    cause = "The browser had stopped" if ended else "The tab had crashed"
    return f"{cause}, and was started again. Lost: {logins}history, refs and anything typed."
