"""A popup and the tab that opened it: what is done in one often has its outcome in the other."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from surefoot.cdp.connection import Disconnected, ProtocolError
from surefoot.engine.act.settling import settling
from surefoot.engine.browser.tab import TabHooks
from surefoot.engine.driver.driver import Driver
from surefoot.engine.observe.search import narrowed_view
from surefoot.engine.values.results import Event, Receipt
from surefoot.errors import BrowserError

if TYPE_CHECKING:
    from surefoot.engine.browser.tab import Tab

_PEEK_SECONDS = 5
_ADDRESS_SECONDS = 0.3
"""How long a blank popup is given for its opener to send it somewhere."""


async def arrive(popup: Tab, opener: Driver, hooks: TabHooks) -> None:
    """Let a popup load, and then tell its opener where it went."""
    try:
        async with popup.call() as driver:
            async with settling(driver, begin=False):
                await driver.race(driver.ready)
                if driver.main.url == "about:blank" and not driver.main.navigating:
                    driver.main.expect_document(_ADDRESS_SECONDS)
            if driver.main.document and not driver.main.navigating and not driver.dialogs.open:
                for hook in hooks.popup_loaded:
                    await hook(popup)
    except BrowserError as error:
        if not popup.closed:
            popup.driver.report(Event("note", error.message))
    finally:
        if not popup.closed:
            popup.announced = True
            opener.report(Event("opened", popup.driver.main.url, popup.handle))
        opener.waits.release(popup)


async def turn_away(popup: Driver) -> None:
    """Close a popup, once it runs. One that is closed while it waits for us can leave its opener paused for ever."""
    with suppress(ProtocolError, Disconnected):  # It has gone already.
        await popup.channel.send("Runtime.runIfWaitingForDebugger")
        await popup.channel.connection.root.send("Target.closeTarget", targetId=popup.target_id)


def watch_opener(tab: Tab) -> None:
    """Count the opener's work as caused too, from now on."""
    document = tab.opener.driver.main.document if tab.opener and not tab.opener.busy else None
    if document and document.responsive:
        document.send("begin")


async def with_opener(tab: Tab, receipt: Receipt, budget: int, find: str | None) -> Receipt:
    """When a popup has closed, what matters is what became of the page that opened it."""
    opener = tab.opener
    if not tab.closed or opener is None or opener.closed:
        return receipt
    async with opener.call() as driver:
        before = driver.shown.view
        async with settling(driver, begin=False):
            pass
        view = await opener.show(budget, find if receipt.untroubled else None)
    events = tuple(event for event in receipt.events if event.kind != "note") + view.events
    return replace(receipt, before=before, view=replace(view, events=()), events=events)


def opened_by(tab: Tab, *, besides: set[Tab]) -> Tab | None:
    """A new popup of this tab's that has arrived."""
    fresh = (each for each in tab.popups if each not in besides)
    return next((each for each in fresh if each.announced and not each.driver.main.navigating), None)


async def with_popup(popup: Tab, receipt: Receipt, new_text: tuple[str, ...], budget: int, find: str) -> Receipt:
    """When what the caller is looking for is in a tab that its steps opened, show that tab instead."""
    assert popup.opener
    opener = popup.opener.driver
    try:
        if await _has_news(opener, receipt):
            return receipt
        async with popup.call(seconds=_PEEK_SECONDS) as driver:
            view = await narrowed_view(driver, budget, find)
            if not view.narrowed:
                return receipt
            view = await popup.present(view)
    except BrowserError as error:  # The steps are done all the same, and their receipt must arrive.
        return replace(
            receipt, events=(*receipt.events, Event("note", f"{popup.handle} is not shown. {error.message}"))
        )
    opener.shown.note(receipt.before)
    return replace(receipt, before=None, view=view, off_screen=new_text)


async def _has_news(opener: Driver, receipt: Receipt) -> bool:
    """Whether more has happened in the opener than a line or two can tell."""
    view = receipt.view
    if view is None or view.dialog or view.modal is not None or not receipt.untroubled:
        return True
    moved = any(event.kind == "navigated" for event in receipt.events)
    return moved or await (await opener.top()).shows_alarm()
