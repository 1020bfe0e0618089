"""A tab of its own for a strict job. For a dry run it is in a copy of the session, which is thrown away."""

import json
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager, nullcontext, suppress

from surefoot.cdp.connection import ProtocolError
from surefoot.engine.browser import calls
from surefoot.engine.browser.browser import Browser
from surefoot.engine.browser.session import Session
from surefoot.engine.browser.tab import Tab
from surefoot.engine.features.develop.mocking import Mocks
from surefoot.engine.features.oversight.guard import Guard
from surefoot.engine.features.oversight.guards import Guards
from surefoot.engine.features.saved_login import SavedLogins
from surefoot.engine.values import addresses
from surefoot.errors import BrowserError, InputError
from surefoot.policy.origins import origin_of
from surefoot.settings import Settings


def refuse_attached(settings: Settings, what: str) -> None:
    if settings.attached:
        flag = "--extension" if settings.extension else "--cdp"
        raise InputError(
            "cannot_guard",
            f"{what} needs Surefoot's own browser: with {flag}, a popup, a worker or a socket could still write. "
            "Nothing was run. Sign in by --profile or --storage-state.",
        )


@asynccontextmanager
async def _copy_of(browser: Browser, session: Session, guard: Guard, urls: Iterable[str]) -> AsyncIterator[Session]:
    """With its cookies, and the local storage of where it has been and of `urls`."""
    await session.link()
    for url in urls:
        session.note_visit(url)
    lent = await browser.site_data(session)
    copy = await browser.open_session(lent)
    try:
        yield copy
    finally:
        if browser.connector.live and not guard.changed_login:
            await browser.feature(SavedLogins).hand_back(session, lent, await browser.site_data(copy))
        await browser.close_session(copy)


@asynccontextmanager
async def guarded_tab(browser: Browser, tab: Tab, guard: Guard, urls: Iterable[str]) -> AsyncIterator[Tab]:
    """The tab to run in, in place of `tab`, and at its address. The job may go to `urls`."""
    if not guard.strict:
        async with browser.feature(Guards).standing(guard, tab):
            yield tab
        return
    refuse_attached(browser.settings, "A dry run" if guard.rehearses else "A plan")
    async with _copy_of(browser, tab.session, guard, urls) if guard.rehearses else nullcontext(tab.session) as session:
        twin = await browser.open(session=session)
        async with browser.feature(Guards).standing(guard, twin):
            await _take_after(browser, tab, twin)
            yield twin


async def _take_after(browser: Browser, tab: Tab, twin: Tab) -> None:
    """Some applications keep their login in the storage of the tab."""
    async with tab.call() as driver:
        url, arrival, items = driver.main.url, driver.arrival, []
        if (origin := origin_of(url)) is None:
            return
        place = {"storageKey": f"{origin}/", "isLocalStorage": False}
        with suppress(ProtocolError):  # An error page or a sandboxed one has no storage.
            items = (await driver.race(driver.channel.send("DOMStorage.getDOMStorageItems", storageId=place)))[
                "entries"
            ]
    fill = f"for (const [name, value] of {json.dumps(items)}) sessionStorage.setItem(name, value)"
    await twin.driver.channel.send(
        "Page.addScriptToEvaluateOnNewDocument",
        source=f"if (origin === {json.dumps(origin)} && !sessionStorage.length) {fill}",
    )
    if tab.look.mocks:
        await browser.feature(Mocks).set(twin, tab.look.mocks)
    if not (addresses.get_acts(url) or (arrival and arrival.may_write)):
        try:
            await calls.navigate(twin, url, budget=0)
        except BrowserError as error:  # The job may well begin somewhere else. If not, its first step tells of this.
            if error.code != "navigation_failed":
                raise
