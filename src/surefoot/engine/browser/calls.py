"""The calls on a tab: go, look, act, check and read. Each takes the tab's turn, and has one deadline."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any, Literal
from urllib.parse import urlsplit

from surefoot.engine.act import checks, targets
from surefoot.engine.act.batch import Batch
from surefoot.engine.act.catching_up import catch_up
from surefoot.engine.act.checks import check_entry
from surefoot.engine.act.find import find_words
from surefoot.engine.act.settling import finish_waiting, settling
from surefoot.engine.act.targets import Scope, element_named, locate, region_named
from surefoot.engine.browser import popups
from surefoot.engine.browser.tab import Tab
from surefoot.engine.driver import navigation
from surefoot.engine.driver.across_frames import next_change
from surefoot.engine.driver.dialogs import DialogOpen
from surefoot.engine.driver.driver import RESERVE
from surefoot.engine.driver.ledger.cursor import Cursor
from surefoot.engine.observe import reading
from surefoot.engine.observe.fingerprints import fingerprint
from surefoot.engine.observe.reading.source import Source
from surefoot.engine.observe.search import bad_news, notices_of, phrases_of
from surefoot.engine.observe.view import view_of
from surefoot.engine.values.journal import Entry
from surefoot.engine.values.quoting import quote
from surefoot.engine.values.reading import Reading
from surefoot.engine.values.refusals import Refusal
from surefoot.engine.values.results import Control, Event, Found, Notices, Receipt, Verdict, View
from surefoot.engine.values.steps import MOST_CHECKS, MOST_STEPS, Check, Go, Row, Step
from surefoot.engine.values.writes import Request
from surefoot.errors import BrowserError, InputError

_LEAST_TO_LOAD = 10
"""The seconds of a call that are kept for the page that it opens."""


async def navigate(
    tab: Tab,
    url: str | None = None,
    *,
    go: Go | None = None,
    find: str | None = None,
    budget: int | None = None,
) -> View:
    if (url is None) == (go is None):
        raise InputError("bad_argument", "Give either url or go.")
    policy = tab.session.policy
    async with tab.call(reload=url is None) as driver:
        driver.held_writes.raise_if_any()
        entry = Entry("navigate", tab.handle, driver.main.url, arguments={"go": go})
        if url is not None:
            url = navigation.full_url(url, driver.main.url, policy.readable)
            policy.refuse_redacted(url)
            if not url.startswith("file:"):
                policy.origins.check(url)
            entry = replace(entry, arguments={"url": url})
        if driver.dialogs.open and driver.dialogs.open.kind == "beforeunload":
            raise DialogOpen(driver.dialogs.open)  # It would only ask again.
        if driver.dialogs.open:  # Leaving is an answer, and the one that confirms nothing.
            driver.dialogs.answer(False, None)
        await catch_up(driver, Cursor(set()), "leaving", driver.deadline - _LEAST_TO_LOAD)
        async with settling(driver, "open") as work:
            if work.cause:
                work.cause.name = url or ""
            await (navigation.travel(driver, go) if go else navigation.visit(driver, url or ""))
        tab.lost_typing = False
        driver.dialogs.forget_answer()
        tab.record(entry)
        troubled = any(request.failed for request in work.requests())
        view = await tab.show(_budget(tab, budget), find, "a request failed" * troubled)
        events = (*view.events, *_lost_data(work.requests(), view.url))
        return await tab.deliver("navigate", replace(view, pending=work.pending, events=events))


def _lost_data(requests: Sequence[Request], page: str) -> list[Event]:
    """A list whose data never came looks like an empty one. A 401 or a 404, or another host's fault, is routine."""
    own = (each for each in requests if urlsplit(each.url).hostname == urlsplit(page).hostname)
    lost = [each for each in own if (each.status or 0) >= 500 or (each.error and not each.writes)]
    if not lost:
        return []
    first, more = lost[0], f", and {len(lost) - 1} more" * (len(lost) > 1)
    outcome = first.status or (first.error or "").removeprefix("net::")
    return [Event("note", f"The page may lack data: {quote(first.brief)} failed ({outcome}){more}.")]


async def observe(tab: Tab, *, within: str | None = None, budget: int | None = None) -> View:
    async with tab.call() as driver:
        tab.lost_typing = False
        pending = await finish_waiting(driver)
        if within is None or driver.dialogs.open:
            return await tab.deliver("observe", replace(await tab.show(_budget(tab, budget)), pending=pending))
        view = await view_of(driver, _budget(tab, budget), await region_named(driver, within))
        return await tab.deliver("observe", replace(view, events=driver.take_events(), pending=pending))


async def find(tab: Tab, query: str, *, within: str | None = None) -> Found:
    if not phrases_of(query):
        raise InputError("bad_argument", "Give some words to find.")
    async with tab.call() as driver:
        await finish_waiting(driver)
        return await tab.deliver("find", await find_words(driver, query.strip(), await region_named(driver, within)))


async def act(
    tab: Tab,
    *steps: Step,
    expect: Sequence[Check] = (),
    find: str | None = None,
    budget: int | None = None,
    continues: bool = False,
) -> Receipt:
    """Steps that `continue` a job follow others that their caller has not seen the outcome of."""
    if not 1 <= len(steps) <= MOST_STEPS or len(expect) > MOST_CHECKS:
        raise InputError("bad_argument", f"Give 1 to {MOST_STEPS} steps, and at most {MOST_CHECKS} checks.")
    checks.refuse_claims([*expect, *(step.check for step in steps)])
    batch, size = None, _budget(tab, budget)
    try:
        async with tab.call() as driver:
            popups.watch_opener(tab)
            earlier = set(tab.popups)
            batch = Batch(driver, tab.session.policy, tab.record, steps, continues=continues)
            if tab.lost_typing:
                tab.lost_typing = False
                raise BrowserError("typing_lost", "What was typed on this page is lost. Fill it in again.")
            await batch.run(expect, size, find)
            receipt = batch.receipt()
            view = receipt.view and await tab.present(receipt.view)
            receipt = replace(receipt, view=view, events=receipt.events + driver.take_events())
            if find and (popup := popups.opened_by(tab, besides=earlier)):
                receipt = await popups.with_popup(popup, receipt, batch.new_text, size, find)
            return await tab.deliver("act", receipt)
    except BrowserError as error:
        if batch is None:
            raise
        if tab.closed:
            batch.closed_by_page()
        batch.interrupt(error.code, error.message)
        return await tab.deliver("act", await popups.with_opener(tab, batch.receipt(), size, find))


async def verify(tab: Tab, *wanted: Check, timeout: float | None = None) -> Verdict:
    if not 1 <= len(wanted) <= MOST_CHECKS:
        raise InputError("bad_argument", f"Give 1 to {MOST_CHECKS} checks.")
    checks.refuse_claims(wanted)
    async with tab.call() as driver:
        seconds = driver.settings.check_timeout if timeout is None else timeout
        results = await checks.verify(driver, wanted, min(seconds, driver.time_left() - RESERVE))
        for result in results:
            if result.passed:
                tab.record(await check_entry(driver, result.check))
        return await tab.deliver("verify", Verdict(results))


async def read(
    tab: Tab,
    *,
    query: str | None = None,
    format: str = "markdown",
    target: str | None = None,
    cursor: str | None = None,
    fields: Any = None,
    budget: int | None = None,
) -> Reading:
    policy, size = tab.session.policy, _budget(tab, budget)
    async with tab.call() as driver:
        if path := policy.download_called(target):
            if fields is not None or format not in ("markdown", "text"):
                raise InputError("bad_format", "A file is read as text. Give no format or fields, or give a query.")
            read = partial(reading.read_file, query=query, cursor=cursor, budget=size, redact=policy.secrets.withhold)
            return await asyncio.to_thread(read, path)
        await finish_waiting(driver)
        element = await element_named(driver, target)
        source = await Source.of(driver, element or await driver.document(), policy.secrets.withhold)
        result = await reading.read(source, query=query, format=format, cursor=cursor, fields=fields, budget=size)
        if cursor is None:
            arguments = {"query": query, "format": format, "target": target, "fields": fields}
            seen = await fingerprint(driver, element) if element else None
            output = result.text if fields is None else result.data
            tab.record(Entry("read", tab.handle, driver.main.url, arguments=arguments, result=output, target=seen))
        return await tab.deliver("read", result)


async def controls(
    tab: Tab, *, role: str | None = None, name: str | None = None, row: Row | None = None, within: str | None = None
) -> list[Control]:
    async with tab.call() as driver:
        await finish_waiting(driver)
        return tab.scrubbed(await targets.controls(driver, role, name, Scope(row, within)))


async def exists(
    tab: Tab, target: str, *, role: str | None = None, row: Row | None = None, within: str | None = None
) -> bool:
    """Whether something that a step could use matches right now."""
    async with tab.call() as driver:
        await finish_waiting(driver)
        try:
            found = await targets.candidates(driver, target, role, None, Scope(row, within))
        except Refusal as refusal:
            if refusal.code in ("not_found", "no_row", "unknown_ref", "gone"):
                return False
            raise
        return found.usable


async def page_text(tab: Tab, target: str | None = None, *, plain: bool = False) -> str:
    """All that the page says, or the part that `target` names, without secrets. Unless `plain`, it is Markdown."""
    async with tab.call() as driver:
        subject = await element_named(driver, target) or await driver.document()
        source = await Source.of(driver, subject, tab.session.policy.secrets.withhold)
        return await reading.full_text(source, plain=plain)


async def peek(tab: Tab, budget: int) -> View:
    """A view that the caller is not shown, so that its next list of changes still starts from the last one that was."""
    async with tab.call() as driver:
        return tab.scrubbed(await view_of(driver, budget))


async def glance(tab: Tab) -> View:
    """Where the tab is, what is in the way, and any bad news on the page."""
    async with tab.call() as driver:
        return tab.scrubbed(replace(await bad_news(driver), events=driver.take_events()))


async def notices(tab: Tab) -> Notices:
    """What the page announces now, in any of its frames."""
    try:
        async with tab.call() as driver:
            return tab.scrubbed(await notices_of(driver))
    except BrowserError:
        return Notices()  # A page that cannot be asked announces nothing.


async def control_named(tab: Tab, target: str) -> Control:
    """What a target means now. Raises `Refusal` for none or several."""
    async with tab.call() as driver:
        return tab.scrubbed((await locate(driver, target)).control)


async def await_change(tab: Tab, seconds: float) -> None:
    """Wait for the page to change. It may return before it has."""
    async with tab.call() as driver:
        await next_change(driver, seconds)


async def set_dialog_policy(tab: Tab, policy: Literal["ask", "accept", "dismiss"]) -> None:
    async with tab.call() as driver:
        driver.dialogs.set_policy(policy)
        tab.record_other(f"the setting that dialogs are answered with {policy}")


def _budget(tab: Tab, given: int | None) -> int:
    return tab.settings.budget if given is None else given
