"""Every call on every tab, with what the page looked like and what it sent and logged, then and afterwards."""

import asyncio
import base64
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from contextvars import ContextVar
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path
from typing import Any

from surefoot.engine.browser.browser import Browser
from surefoot.engine.browser.tab import Tab
from surefoot.engine.driver.driver import Driver
from surefoot.engine.features.covers import covers_in, painted
from surefoot.engine.features.recorders.credentials import Mask
from surefoot.engine.features.recorders.trace_file import TraceFile, TraceWriter
from surefoot.engine.features.recorders.trace_news import News
from surefoot.engine.features.recorders.trace_values import Call, Happening, Part, Picture, ShownCode, Trace, Work
from surefoot.engine.values.redaction import scrub
from surefoot.engine.values.results import Receipt, View
from surefoot.errors import SurefootError
from surefoot.policy.typed_secrets import is_distinctive
from surefoot.storage import Artifact

_MOST_CALLS = 1000
_MOST_PARTS_OF_A_CALL = 1000
_MOST_PARTS = 10_000
_PICTURE_BYTES = 40 * 2**20
_PICTURE_PATIENCE = 3.0
_IN_PARTS = ("program", "recipe", "goal")

_current: ContextVar[Call | None] = ContextVar("traced_call", default=None)


class Tracer:
    """Tools and programs say when they begin. Of the SDK's other calls, it hears when they end."""

    def __init__(self, browser: Browser, writer: TraceWriter) -> None:
        self.trace = Trace(Mask(browser.secrets, browser.settings).url)
        self._browser = browser
        self._file = TraceFile(browser, self.trace, writer)
        self._news: dict[Driver, News] = {}
        self._open: list[Call] = []
        self._parts = 0
        self._pictures: deque[Picture] = deque()
        self._picture_bytes = 0
        browser.secrets.typed.listeners.append(self._write_again)

    def follow(self, driver: Driver) -> None:
        news = self._news[driver] = News(driver, self._catch_up)
        driver.result_hooks.append(partial(self._on_result, news))

    async def write(self, path: Path | None = None) -> Artifact:
        """Write the trace so far. Without `path`, it always goes to the same file."""
        for news in list(self._news.values()):
            self._catch_up(news)
        return self._file.save(path)

    async def finish(self) -> Artifact | None:
        self._file.stop()
        return await self.write() if self.trace.calls else None

    @contextmanager
    def call(self, name: str, arguments: dict[str, Any]) -> Iterator[Call]:
        """All that the block does in a tab goes on one card. If the block is cancelled, that stays unfinished."""
        call = self._add(name, time.monotonic())
        call.arguments = scrub(arguments, self._browser.secrets.redact)
        self._open.append(call)
        self._file.flush()
        token = _current.set(call)
        try:
            yield call
            call.finished = True
        except SurefootError as error:
            call.finished, call.value = True, error
            raise
        finally:
            _current.reset(token)
            self._open.remove(call)
            self._end(call)

    @contextmanager
    def program(self, code: str, shown_code: ShownCode) -> Iterator[Call]:
        """The card of the call that runs a program, or else a new one."""
        under_way = self._call_under_way()
        with nullcontext(under_way) if under_way else self.call("program", {"code": code}) as call:
            call.code, call.shown_code = code, shown_code
            self._file.mark(call)
            self._file.flush()
            yield call

    @contextmanager
    def step(self, function: str, line: int | None) -> Iterator[Part | None]:
        """One function that a program calls. Those of a program that it calls in turn stay on the caller's line."""
        call = self._call_under_way()
        if call is None or _part_under_way(call):
            yield None
            return
        part = self._add_part(Part(call=call, name=function, line=line))
        self._file.flush()
        try:
            yield part
            part.finished = True
        finally:
            part.ended = time.monotonic()
            self._file.mark(part)

    async def photograph(self, call: Call, tab: Tab) -> None:
        """For a call that changes a page and has no result of the engine's."""
        if (news := self._news.get(tab.driver)) and not tab.busy:
            call.tab, call.url, news.call = tab.handle, tab.url, call
            call.picture = await self._picture(news, call, _PICTURE_PATIENCE)

    def show(self, call: Call, jpeg: bytes) -> None:
        """For a call that has taken a picture itself."""
        call.picture = Picture(jpeg, first=call)
        self._keep(call.picture)

    def _write_again(self, password: str) -> None:
        """The cards that were written before a text turned out to be a password."""
        for call in self.trace.calls if is_distinctive(password) else ():
            if call.finished and (password in call.code or password in (call.reply or "")):
                for work in (call, *call.parts):
                    self._file.mark(work)

    def _call_under_way(self) -> Call | None:
        """A task that a call has started may outlive it."""
        call = _current.get()
        return call if call in self._open else None

    def _add(self, name: str, began: float) -> Call:
        trace = self.trace
        trace.total += 1
        trace.tally["unfinished"] += 1
        if trace.total == 1:
            trace.began, trace.date = began, datetime.now(UTC) - timedelta(seconds=time.monotonic() - began)
        trace.calls.append(call := Call(number=trace.total, name=name, began=began))
        self._file.mark(call)
        while len(trace.calls) > _MOST_CALLS or (self._parts > _MOST_PARTS and len(trace.calls) > 1):
            oldest = trace.calls.popleft()
            self._parts -= len(oldest.parts)
            self._file.drop(oldest, *oldest.parts)
            oldest.parts.clear()
        return call

    def _add_part(self, part: Part, *, before_last: bool = False) -> Part:
        call = part.call
        part.number = call.parts_dropped + len(call.parts) + 1
        call.parts.insert(len(call.parts) - before_last, part)
        self._parts += 1
        self._file.mark(part)
        if len(call.parts) > _MOST_PARTS_OF_A_CALL:
            self._file.drop(call.parts.popleft())
            self._parts -= 1
            call.parts_dropped += 1
        return part

    def _end(self, call: Call) -> None:
        call.ended = time.monotonic()
        self.trace.seconds += call.seconds
        self.trace.tally["unfinished"] -= call.finished
        self.trace.tally["wrong"] += call.went_wrong
        self._changed(call)
        self._file.flush()

    def _changed(self, call: Call) -> None:
        self._file.mark(call)
        if call.troubled:
            self.trace.latest_problem = call

    async def _on_result(self, news: News, name: str, value: Any, seconds: float) -> None:
        began, driver = time.monotonic() - seconds, news.driver
        self._catch_up(news)
        announced = self._call_under_way()
        call = announced or self._unannounced(news, name, began)
        work = self._work_for(call, name, began)
        if work is not call or call.name not in _IN_PARTS:
            work.value = value
        call.tab, call.url = driver.handle, self._browser.secrets.redact(driver.main.url)
        call.note_typing(work)
        self._note_page(value)
        for each in (news, *self._new_popups(driver)):
            self._claim(each, call, work, began)
        try:
            # The call's own deadline may still be running, and a picture must never be what makes it late.
            patience = min(_PICTURE_PATIENCE, driver.time_left() - 0.2)
            work.picture = call.picture = await self._picture(news, work, patience)
        finally:
            self._file.mark(work)
            if not announced:
                call.finished = True
                self._end(call)

    def _unannounced(self, news: News, name: str, began: float) -> Call:
        """A batch that is cut short gives first its error and then its receipt, and is still one call."""
        last = news.call
        if last is None or last.name != "error" or last.began + last.seconds <= began or name == "error":
            return self._add(name, began)
        last.name = name
        self.trace.seconds -= last.seconds
        self.trace.tally.update({"unfinished": 1, "wrong": -1})
        return last

    def _work_for(self, call: Call, name: str, began: float) -> Work:
        """A function's result goes in its own part, and each step of a recipe in a new one. A look is no step."""
        under_way = _part_under_way(call)
        if under_way and under_way.name != "recipe":
            return under_way
        if call.name not in _IN_PARTS or name == "observe":
            return call
        line = under_way.line if under_way else None
        part = Part(call=call, name=name, line=line, began=began, ended=time.monotonic(), finished=True)
        return self._add_part(part, before_last=under_way is not None)

    def _note_page(self, value: Any) -> None:
        view = value.view if isinstance(value, Receipt) else value
        if isinstance(view, View):
            self.trace.title = self.trace.title or view.title
        if link := self._browser.connector.current:
            self.trace.browser = link.version.get("product", "")

    def _catch_up(self, news: News) -> None:
        for happening, exchange in news.answered():
            call = self._take_back(happening)
            happening.what = scrub(exchange.logged(), self._browser.secrets.redact)
            self._give(happening, call)
        for happening in news.fresh():
            happening.what = scrub(happening.what, self._browser.secrets.redact)
            call = self._likely_cause(news)
            happening.part = _latest_part(call)
            self._give(happening, call)
        if news.driver.channel.closed:
            self._news.pop(news.driver, None)

    def _likely_cause(self, news: News) -> Call | None:
        tab = self._browser.find_tab(news.driver.handle)
        opener = self._news.get(tab.opener.driver) if tab and tab.opener else None
        call = news.call or (opener.call if opener else None)
        if call not in self._open and self._open and (call is None or (tab and tab.busy)):
            return self._open[-1]
        return call or (self.trace.calls[-1] if self.trace.calls else None)

    def _new_popups(self, opener: Driver) -> list[News]:
        tab = self._browser.find_tab(opener.handle)
        followed = (self._news.get(popup.driver) for popup in (tab.popups if tab else ()))
        return [news for news in followed if news and news.call is None]

    def _claim(self, news: News, call: Call, work: Work, began: float) -> None:
        """Give a call all that has happened in its tab since it began, with what we have learnt of it since."""
        news.call = call
        while news.recent:
            happening, source = news.recent.popleft()
            cause = self._take_back(happening)
            happening.what = scrub(source.logged(), self._browser.secrets.redact)
            if happening.at >= began or cause is None:
                cause, happening.part = call, work if isinstance(work, Part) else None
            self._give(happening, cause)

    def _give(self, happening: Happening, call: Call | None) -> None:
        happening.call = call
        if call is None:
            return
        call.tally.update(happening.tally)
        self.trace.tally.update(happening.tally)
        if listed := call.make_room_for(happening):
            call.listed.append(happening)
        if happening.failed or (listed and happening.writes):
            self._file.mark(happening.part)
            self._changed(call)

    def _take_back(self, happening: Happening) -> Call | None:
        if call := happening.call:
            call.tally.subtract(happening.tally)
            self.trace.tally.subtract(happening.tally)
            if happening in call.listed:
                call.listed.remove(happening)
                if happening.failed or happening.writes:
                    self._changed(call)
        return call

    async def _picture(self, news: News, work: Work, patience: float) -> Picture:
        driver = news.driver
        tab = self._browser.find_tab(driver.handle)
        if tab is None:
            return Picture(why_not="The tab had closed.")
        policy = tab.session.policy
        if not policy.allows_artifacts:
            return Picture(why_not="A secret had been used, and a picture cannot be redacted.")
        if driver.dialogs.open:
            return Picture(why_not="A dialog held the page.")
        try:
            async with asyncio.timeout(patience):
                reply = await driver.race(driver.channel.send("Page.captureScreenshot", format="jpeg", quality=60))
                covers = (
                    await covers_in(driver, await driver.document(), policy.secrets.redact)
                    if policy.covers_pictures
                    else []
                )
        except (SurefootError, TimeoutError):
            return Picture(why_not="The page did not draw in time.")
        jpeg = base64.b64decode(reply["data"])
        jpeg = await asyncio.to_thread(painted, jpeg, covers) if covers else jpeg
        if news.picture is None or news.picture.jpeg != jpeg:
            news.picture = Picture(jpeg, first=work)
            self._keep(news.picture)
        return news.picture

    def _keep(self, picture: Picture) -> None:
        self._pictures.append(picture)
        self._picture_bytes += len(picture.jpeg or b"")
        while self._picture_bytes > _PICTURE_BYTES:
            oldest = self._pictures.popleft()
            self._picture_bytes -= len(oldest.jpeg or b"")
            oldest.jpeg, oldest.why_not = None, "Later pictures have taken its room."
            self._file.mark(oldest.first)
            oldest.first = None


def _part_under_way(call: Call) -> Part | None:
    return call.parts[-1] if call.parts and call.parts[-1].ended is None else None


def _latest_part(call: Call | None) -> Part | None:
    return call.parts[-1] if call and call.parts and call.ended is None else None
