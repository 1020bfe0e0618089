"""A tab, as a caller holds it. Calls on one tab run in order, each under one deadline."""

from __future__ import annotations

import asyncio
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

from surefoot.cdp.connection import Disconnected
from surefoot.engine.act import checks
from surefoot.engine.act.batch import Batch
from surefoot.engine.act.settling import RESERVE, settling
from surefoot.engine.act.targets import locate
from surefoot.engine.browser import popups, recovery, showing
from surefoot.engine.driver import navigation
from surefoot.engine.driver.driver import Driver
from surefoot.engine.driver.refs import Element
from surefoot.engine.features import screenshots
from surefoot.engine.observe import reading, search
from surefoot.engine.observe.reading.live_source import PageSource
from surefoot.engine.observe.view import look
from surefoot.engine.values.journal import Entry, check_entry, fingerprint
from surefoot.engine.values.redaction import scrub
from surefoot.engine.values.results import Found, Image, Receipt, Verdict, View
from surefoot.engine.values.steps import MOST_CHECKS, MOST_STEPS, Check, Step
from surefoot.errors import BrowserError, InputError, SurefootError

if TYPE_CHECKING:
    from surefoot.engine.browser.session import Session

T = TypeVar("T")


class Tab:
    def __init__(self, session: Session, handle: str, driver: Driver, *, opener: Tab | None, borrowed: bool) -> None:
        self.session = session
        self.handle = handle
        self.opener = opener
        """The tab whose page opened this one."""
        self.driver = driver
        driver.popup = opener is not None
        self.borrowed = borrowed
        """Whether it is the person's own, to be given back and never closed."""
        self.announced = opener is None
        self.lost_typing = False
        self._turn = asyncio.Lock()
        self._suspect = False
        self._began = 0.0

    @property
    def url(self) -> str:
        return self.scrubbed(self.driver.main.url)

    @property
    def closed(self) -> bool:
        return self.handle not in self.session.host.tabs or self.session.host.closed

    @property
    def busy(self) -> bool:
        return self._turn.locked()

    async def navigate(
        self,
        url: str | None = None,
        *,
        go: navigation.Go | None = None,
        find: str | None = None,
        budget: int | None = None,
    ) -> View:
        """Open `url`, or go back, forward or reload, and return the settled view, narrowed to what `find` matches."""
        if (url is None) == (go is None):
            raise InputError("bad_argument", "Give either url or go.")
        limits = self.session.limits
        async with self.call(reload=url is None) as driver:
            entry = Entry("navigate", self.handle, driver.main.url, arguments={"go": go})
            if url is not None:
                url = navigation.full_url(url, driver.main.url, limits.readable)
                if not url.startswith("file:"):
                    limits.origins.check(url)
                entry = replace(entry, arguments={"url": url})
            if driver.dialogs.open:  # Leaving is an answer, and the one that confirms nothing.
                driver.dialogs.answer(False, None)
            async with settling(driver) as watch:
                await (navigation.travel(driver, go) if go else navigation.visit(driver, url or ""))
            self.lost_typing = False
            self._record(entry)
            troubled = any(request.failed for request in watch.requests())
            view = await showing.show(self, self._budget(budget), None if troubled else find)
            return await self.deliver("navigate", replace(view, pending=watch.pending))

    async def observe(self, *, within: str | None = None, budget: int | None = None) -> View:
        """The view of the page, or of the part that `within` names."""
        async with self.call() as driver:
            self.lost_typing = False
            if within is None or driver.dialogs.open:
                return await self.deliver("observe", await showing.show(self, self._budget(budget)))
            view = await look(driver, self._budget(budget), await self._element(within))
            return await self.deliver("observe", replace(view, events=driver.take_events()))

    async def find(self, query: str, *, within: str | None = None) -> Found:
        """The lines of the whole page that hold `query`, or any of its parts between bars. Lists are scrolled."""
        if not search.phrases_of(query):
            raise InputError("bad_argument", "Give some words to find.")
        async with self.call() as driver:
            return await self.deliver("find", await search.find(driver, query.strip(), await self._element(within)))

    async def act(
        self, *steps: Step, expect: Sequence[Check] = (), find: str | None = None, budget: int | None = None
    ) -> Receipt:
        """Do the steps in order, up to the first that is not done. What went wrong is in the receipt."""
        if not 1 <= len(steps) <= MOST_STEPS or len(expect) > MOST_CHECKS:
            raise InputError("bad_argument", f"Give 1 to {MOST_STEPS} steps, and at most {MOST_CHECKS} checks.")
        checks.refuse_claims([*expect, *(step.check for step in steps)])
        batch, size = None, self._budget(budget)
        try:
            async with self.call() as driver:
                popups.watch_opener(self)
                earlier = set(self.session.tabs)
                batch = Batch(driver, self.session.limits, self._record, steps)
                if self.lost_typing:
                    self.lost_typing = False
                    raise BrowserError("typing_lost", "What was typed on this page is lost. Fill it in again.")
                await batch.run(expect, size, find)
                receipt = batch.receipt()
                view = receipt.view and await showing.present(self, receipt.view)
                receipt = replace(receipt, view=view, events=receipt.events + driver.take_events())
                if find and (popup := popups.opened_by(self, besides=earlier)):
                    receipt = await popups.with_popup(popup, receipt, batch.new_text, size, find)
                return await self.deliver("act", receipt)
        except BrowserError as error:
            if batch is None:
                raise
            if self.closed:
                batch.closed_by_page()
            batch.interrupt(error.code, error.message)
            return await self.deliver("act", await popups.with_opener(self, batch.receipt(), size, find))

    async def verify(self, *checks_: Check, timeout: float | None = None) -> Verdict:
        """Judge the checks, waiting up to `timeout` seconds for all to hold."""
        if not 1 <= len(checks_) <= MOST_CHECKS:
            raise InputError("bad_argument", f"Give 1 to {MOST_CHECKS} checks.")
        checks.refuse_claims(checks_)
        async with self.call() as driver:
            seconds = driver.settings.check_timeout if timeout is None else timeout
            results = await checks.verify(driver, checks_, min(seconds, driver.time_left() - RESERVE))
            for result in results:
                if result.passed:
                    self._record(await check_entry(driver, result.check))
            return await self.deliver("verify", Verdict(results))

    async def read(
        self,
        *,
        query: str | None = None,
        format: str = "markdown",
        target: str | None = None,
        cursor: str | None = None,
        fields: Any = None,
        budget: int | None = None,
    ) -> reading.Reading:
        """Read the page, an element or a downloaded PDF: whole, as the passages for `query`, or as `fields`."""
        limits, size = self.session.limits, self._budget(budget)
        async with self.call() as driver:
            if target and target.lower().endswith(".pdf") and any(path.name in target for path in limits.downloaded):
                path, redact = limits.readable(target), limits.secrets.redact
                read = partial(reading.read_pdf, query=query, cursor=cursor, budget=size, redact=redact)
                return await asyncio.to_thread(read, path.read_bytes(), path.name)
            element = await self._element(target)
            source = await PageSource.of(driver, element or await driver.document(), limits.secrets.redact)
            result = await reading.read(source, query=query, format=format, cursor=cursor, fields=fields, budget=size)
            if cursor is None:
                arguments = {"query": query, "format": format, "target": target, "fields": fields}
                seen = await fingerprint(driver, element) if element else None
                output = result.text if fields is None else result.data
                self._record(
                    Entry("read", self.handle, driver.main.url, arguments=arguments, result=output, target=seen)
                )
            return await self.deliver("read", result)

    async def screenshot(
        self, target: str | None = None, *, full_page: bool = False, labels: bool = False, tile: int = 1
    ) -> Image:
        """A JPEG of the viewport, an element or one tile of the whole page. `labels` draws the refs on it."""
        self.session.limits.check_artifact("A screenshot")
        async with self.call() as driver:
            element = await self._element(target)
            return await screenshots.screenshot(driver, element, full_page=full_page, labels=labels, tile=tile)

    async def close(self) -> None:
        """Close the tab. One that was the person's own is only given back."""
        host = self.session.host
        link = host.current_link
        if host.tabs.pop(self.handle, None) and link and link.alive:
            await link.release(self.driver, close=not self.borrowed)

    @asynccontextmanager
    async def call(self, *, reload: bool = True, seconds: float | None = None) -> AsyncIterator[Driver]:
        """Take the tab's turn, with a driver that works. Every feature of the engine runs inside one of these."""
        seconds = seconds or self.session.host.settings.call_timeout
        async with self._turn, self.session.host.idle.call(), self._reporting_errors():
            try:
                self._began = time.monotonic()
                self.driver.deadline = self._began + seconds
                await self._recover(reload)
                self.driver.deadline = time.monotonic() + seconds
                async with asyncio.timeout(seconds):
                    yield self.driver
            except TimeoutError:
                self._suspect = True
                what = "is still waiting for the next page" if self.driver.main.navigating else "did not answer"
                raise BrowserError(
                    "timeout", f"The page {what} after {seconds:g} s. The tab can still be used."
                ) from None
            except asyncio.CancelledError:
                self._suspect = True
                raise
            except SurefootError as error:
                error.message, error.data = self.scrubbed(error.message), self.scrubbed(error.data)
                error.args = error.code, error.message
                if isinstance(error, Disconnected) and not self.closed:
                    error.message += " The next call brings it back."
                raise

    def scrubbed(self, value: T) -> T:
        """`value` without secrets. All that leaves a tab passes through here."""
        secrets = self.session.limits.secrets
        return scrub(value, secrets.redact) if secrets else value

    async def deliver(self, name: str, result: T) -> T:
        """A call's result, without secrets, once the recorders have had it."""
        result = self.scrubbed(result)
        for hook in self.driver.result_hooks:
            await hook(name, result, time.monotonic() - self._began)
        return result

    async def _recover(self, reload: bool) -> None:
        driver = self.driver
        if self.closed:
            why = driver.channel.closed or "It was closed."
            raise BrowserError("tab_closed", f"{self.handle} is not open any more. {why} List the tabs, or navigate.")
        if self._suspect and not driver.channel.closed:
            await recovery.unstick(driver)
        self._suspect = False
        navigation.give_up_if_overdue(driver)
        if driver.crashed or driver.channel.closed:
            await recovery.revive(self, reload=reload)

    @asynccontextmanager
    async def _reporting_errors(self) -> AsyncIterator[None]:
        try:
            yield
        except SurefootError as error:
            await self.deliver("error", error)
            raise

    def _budget(self, given: int | None) -> int:
        return self.session.host.settings.budget if given is None else given

    def _record(self, entry: Entry) -> None:
        self.session.journal.append(self.scrubbed(entry))

    async def _element(self, target: str | None) -> Element | None:
        return (await locate(self.driver, target)).element if target else None
