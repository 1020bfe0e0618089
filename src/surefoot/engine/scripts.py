"""Running code in a page. Nobody can tell what it did, so it always counts as a write."""

from __future__ import annotations

import asyncio
import json
import time
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Protocol

from surefoot.cdp.connection import Json, ProtocolError
from surefoot.engine import recovery
from surefoot.engine.dialogs import DialogOpen
from surefoot.engine.driver import Driver
from surefoot.engine.frames import Document
from surefoot.engine.results import Event, Receipt, State, View
from surefoot.engine.settling import Watch
from surefoot.engine.viewing import look
from surefoot.engine.wording import quote
from surefoot.errors import BrowserError, InputError, PolicyError, SurefootError

if TYPE_CHECKING:
    from surefoot.engine.tab import Tab

MOST_SOURCE = 16 * 1024
MOST_INPUT = 32 * 1024
MOST_RESULT = 64 * 1024

_SHARE_OF_CALL = 0.6
"""The rest of a call's time is for stopping the code and looking at the page."""
_STOP_SECONDS = 8
_MAY_HAVE_LANDED = "It may have taken effect. Look before you repeat it."
_REPLACED = "To stop the script, the tab was started again. Lost: history, refs and anything typed."
_TOO_LARGE = f"Its result is over {MOST_RESULT // 1024} KiB. Return less."

# The source starts on the first line, so that errors give its own line numbers.
_BEFORE = "async function (input) { const value = await (async function (input) { "
_AFTER = f"""
}})(input);
const text = JSON.stringify(value) ?? "null";
return text.length > {MOST_RESULT} ? false : text; }}"""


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


async def run_script(tab: Tab, source: str, input: Any = None) -> ScriptResult:
    """Run the body of an async function in the top document. It gets `input`, and returns JSON."""
    if len(source.encode(errors="replace")) > MOST_SOURCE:
        raise InputError("too_large", f"The source is over {MOST_SOURCE // 1024} KiB. Pass data as input.")
    return await run_code(tab, "script", _Script(source, checked_input(input)))


def checked_input(input: Any) -> Any:
    try:
        text = json.dumps(input, ensure_ascii=False, allow_nan=False, separators=(",", ":"))
    except (TypeError, ValueError) as error:
        raise InputError("bad_argument", f"The input is not JSON: {error}.") from error
    if len(text.encode(errors="replace")) > MOST_INPUT:
        raise InputError("too_large", f"The input is over {MOST_INPUT // 1024} KiB. Send it in parts.")
    return input


def require_scripts(tab: Tab) -> None:
    if not tab.driver.settings.page_script:
        raise PolicyError("scripts_off", "Running code in pages is off. The operator can pass --page-script.")


async def run_code(tab: Tab, name: str, code: Code) -> ScriptResult:
    require_scripts(tab)
    began = time.monotonic()
    run = _Run(tab, code)
    try:
        async with tab.call() as driver:
            await run.perform(driver)
            result = tab.scrubbed(run.result)
            for hook in tab.driver.result_hooks:
                await hook(name, result, time.monotonic() - began)
            return result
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
            return replace(self.result, state="unknown", code=error.code, message=f"{error.message} {_MAY_HAVE_LANDED}")
        return replace(self.result, code=error.code, message=f"{error.message} Nothing ran.")

    async def perform(self, driver: Driver) -> None:
        document = await driver.document()
        try:
            _require_shown(driver, document)
            await self._code.prepare(driver)
        except InputError as error:
            view = await _show(driver) if error.code == "stale_document" else None
            self.result = replace(self.not_done(error), receipt=Receipt((), view=view) if view else None)
            return
        # This fails if the document has gone since, so the code is bound to the one that was shown.
        await driver.call(document, "retireAll")
        driver.refs.clear()
        start = driver.main.url, driver.main.loader
        with Watch(driver) as watch:
            await self._run(driver)
            with suppress(DialogOpen):  # The view reports it.
                if driver is self._tab.driver:
                    await watch.settle()
        driver = self._tab.driver  # Stopping a script gives the tab another.
        view = None if driver.main.navigating else await _show(driver)
        moved = [Event("navigated", driver.main.url)] * ((driver.main.url, driver.main.loader) != start)
        events = (*moved, *driver.take_events())
        receipt = Receipt((), requests=watch.requests(), events=events, pending=watch.pending, view=view)
        self.result = replace(self.result, receipt=receipt)

    async def _run(self, driver: Driver) -> None:
        seconds = driver.time_left() * _SHARE_OF_CALL
        self._started = True
        try:
            async with asyncio.timeout(seconds):
                text = await self._code.run(driver)
            if len(text.encode(errors="replace")) > MOST_RESULT:
                raise BrowserError("too_large", _TOO_LARGE)
            self.result = replace(self.result, state="done", json=text)
        except TimeoutError:
            self.result = self.not_done(BrowserError("timeout", f"It had not returned after {seconds:.0f} s."))
            await self._stop()
        except asyncio.CancelledError:
            driver.tell(Event("note", f"A script was cancelled, so its outcome is unknown. {_MAY_HAVE_LANDED}"))
            await self._stop()
            raise
        except DialogOpen:
            self.result = self.not_done(BrowserError("dialog_open", "It goes on when its dialog is answered."))
        except ProtocolError:
            self.result = self.not_done(BrowserError("navigated", "The page navigated before it returned."))
        except BrowserError as error:
            self.result = self.not_done(error)

    async def _stop(self) -> None:
        try:
            async with asyncio.timeout(_STOP_SECONDS):
                await self._code.stop(self._tab)
        except (SurefootError, TimeoutError):
            self._tab.driver.tell(Event("note", "It may still be running. Close the tab to be sure."))


class _Script:
    def __init__(self, source: str, input: Any) -> None:
        self.subject = source
        self._function = _BEFORE + source + _AFTER
        self._input = input
        self._window = ""

    async def prepare(self, driver: Driver) -> None:
        send = driver.channel.send
        compiling = send("Runtime.compileScript", expression=f"({self._function})", sourceURL="", persistScript=False)
        if failure := (await driver.race(compiling)).get("exceptionDetails"):
            line = min(failure["lineNumber"], self.subject.count("\n")) + 1
            reason = failure.get("exception", {}).get("description", failure["text"])
            raise InputError("bad_script", f"Line {line}: {quote(reason)}. Give the body of an async function.")
        self._window = (await driver.race(send("Runtime.evaluate", expression="window")))["result"]["objectId"]

    async def run(self, driver: Driver) -> str:
        running = driver.channel.send(
            "Runtime.callFunctionOn",
            functionDeclaration=self._function,
            objectId=self._window,
            arguments=[{"value": self._input}],
            awaitPromise=True,
            returnByValue=True,
        )
        reply = await driver.race(running)
        if failure := reply.get("exceptionDetails"):
            raise thrown(failure.get("exception", {"value": failure["text"]}))
        text = reply["result"].get("value")
        if not isinstance(text, str):
            raise BrowserError("too_large", _TOO_LARGE)
        return text

    async def stop(self, tab: Tab) -> None:
        """Code that is waiting would wake and go on, even while its page is being left. So the page is replaced."""
        old = tab.driver
        old.channel.send("Runtime.terminateExecution")
        old.crashed = True
        earlier = old.take_events()
        try:
            await recovery.revive(tab, reload=True)
        finally:
            tab.driver.events.clear()  # They tell of a crash.
            tab.driver.events.extend([*earlier, Event("note", _REPLACED)])


def _require_shown(driver: Driver, document: Document) -> None:
    if driver.shown is None or driver.shown.document != document.number:
        raise InputError("stale_document", "The page is no longer the one that you were last shown.")


async def _show(driver: Driver) -> View:
    view = await look(driver, driver.settings.budget)
    if not view.dialog:
        driver.shown = view
    return view
