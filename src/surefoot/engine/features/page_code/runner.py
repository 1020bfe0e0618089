"""Running code in a page. Nobody can tell what it did, so it always counts as a write."""

import asyncio
import json
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, Protocol

from surefoot.cdp.connection import Json, ProtocolError
from surefoot.engine.act.settling import CausedWork
from surefoot.engine.browser.tab import Tab
from surefoot.engine.driver.dialogs import DialogOpen
from surefoot.engine.driver.driver import Driver
from surefoot.engine.driver.frames import Document
from surefoot.engine.observe.view import view_of
from surefoot.engine.values.quoting import MAY_HAVE_LANDED, quote
from surefoot.engine.values.results import Event, Receipt, State, View
from surefoot.errors import BrowserError, InputError, PolicyError, SurefootError

MOST_INPUT = 32 * 1024
MOST_RESULT = 64 * 1024

_SHARE_OF_CALL = 0.6
"""The rest of a call's time is for stopping the code and looking at the page."""
_STOP_SECONDS = 8
TOO_LARGE = f"Its result is over {MOST_RESULT // 1024} KiB. Return less."


@dataclass(frozen=True, slots=True)
class ScriptResult:
    state: State
    """`done`, `refused` (it did not run) or `unknown`."""
    subject: str
    """The source, or the name of the page's tool."""
    json: str | None = None
    """What it returned. This is the page's text."""
    code: str | None = None
    message: str = ""
    receipt: Receipt | None = None
    """What it caused, and the view afterwards."""

    @property
    def ok(self) -> bool:
        return self.state == "done"

    @property
    def value(self) -> Any:
        return None if self.json is None else json.loads(self.json)


class Code(Protocol):
    """Something to run in a page."""

    subject: str

    async def prepare(self, driver: Driver) -> None:
        """All that can be done without running any of it. An error here is a refusal."""

    async def run(self, driver: Driver) -> str:
        """Its result, as JSON."""

    async def stop(self, tab: Tab) -> None: ...


def checked_input(input: Any) -> Any:
    try:
        text = json.dumps(input, ensure_ascii=False, allow_nan=False, separators=(",", ":"))
    except (TypeError, ValueError) as error:
        raise InputError("bad_argument", f"The input is not JSON: {error}.") from error
    if len(text.encode(errors="replace")) > MOST_INPUT:
        raise InputError("too_large", f"The input is over {MOST_INPUT // 1024} KiB. Send it in parts.")
    return input


def require_scripts(tab: Tab) -> None:
    if not tab.settings.page_script:
        raise PolicyError("scripts_off", "Running code in pages is off. The operator can pass --page-script.")


async def run_code(tab: Tab, name: str, code: Code) -> ScriptResult:
    require_scripts(tab)
    run = _Run(tab, code)
    try:
        async with tab.call() as driver:
            tab.record_other("code that was run in the page")
            await run.perform(driver)
            return await tab.deliver(name, run.result)
    except BrowserError as error:
        if run.result.ok:
            return tab.scrubbed(replace(run.result, message=error.message))
        return tab.scrubbed(run.not_done(error))


def thrown(exception: Json) -> BrowserError:
    """The error for a value that the page's code threw."""
    text = str(exception.get("description", exception.get("value", ""))).partition("\n    at ")[0]
    return BrowserError("script_threw", f"It threw {quote(text, 500)}.")


class _Run:
    """However it ends, `result` tells the truth about how far it came."""

    def __init__(self, tab: Tab, code: Code) -> None:
        self.result = ScriptResult("refused", code.subject)
        self._tab = tab
        self._code = code
        self._started = False

    def not_done(self, error: SurefootError) -> ScriptResult:
        if self._started:
            return replace(self.result, state="unknown", code=error.code, message=f"{error.message} {MAY_HAVE_LANDED}")
        return replace(self.result, code=error.code, message=f"{error.message} Nothing ran.")

    async def perform(self, driver: Driver) -> None:
        document = await driver.document()
        try:
            _require_shown(driver, document)
            await self._code.prepare(driver)
        except InputError as error:
            view = await self._show() if error.code == "stale_document" else None
            self.result = replace(self.not_done(error), receipt=Receipt((), view=view) if view else None)
            return
        # This fails if the document has gone since, so the code is bound to the one that was shown.
        await driver.page(document).retire_all()
        driver.refs.clear()
        start = driver.main.url, driver.main.loader
        with CausedWork(driver, "press") as work:
            await self._run(driver)
            with suppress(DialogOpen):  # The view reports it.
                if driver is self._tab.driver:
                    await work.settle()
        driver = self._tab.driver  # Stopping a script gives the tab another.
        view = None if driver.main.navigating else await self._show()
        moved = [Event("navigated", driver.main.url)] * ((driver.main.url, driver.main.loader) != start)
        events = (*moved, *driver.take_events())
        receipt = Receipt(
            (), requests=work.requests(), events=events, pending=work.pending, view=view, writes=work.writes()
        )
        self.result = replace(self.result, receipt=receipt)

    async def _run(self, driver: Driver) -> None:
        seconds = driver.time_left() * _SHARE_OF_CALL
        self._started = True
        try:
            async with asyncio.timeout(seconds):
                text = await self._code.run(driver)
            if len(text.encode(errors="replace")) > MOST_RESULT:
                raise BrowserError("too_large", TOO_LARGE)
            self.result = replace(self.result, state="done", json=text)
        except TimeoutError:
            self.result = self.not_done(BrowserError("timeout", f"It had not returned after {seconds:.0f} s."))
            await self._stop()
        except asyncio.CancelledError:
            driver.report(Event("note", f"A script was cancelled, so its outcome is unknown. {MAY_HAVE_LANDED}"))
            await self._stop()
            raise
        except DialogOpen:
            self.result = self.not_done(BrowserError("dialog_open", "It goes on when its dialog is answered."))
        except ProtocolError:
            self.result = self.not_done(BrowserError("navigated", "The page navigated before it returned."))
        except BrowserError as error:
            self.result = self.not_done(error)

    async def _show(self) -> View:
        return await self._tab.present(await view_of(self._tab.driver, self._tab.settings.budget))

    async def _stop(self) -> None:
        try:
            async with asyncio.timeout(_STOP_SECONDS):
                await self._code.stop(self._tab)
        except (SurefootError, TimeoutError):
            self._tab.driver.report(Event("note", "It may still be running. Close the tab to be sure."))


def _require_shown(driver: Driver, document: Document) -> None:
    if driver.shown.view is None or driver.shown.view.document != document.number:
        raise InputError("stale_document", "The page is no longer the one that you were last shown.")
