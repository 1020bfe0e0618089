"""One program under way: the tab that it is in, what it has done, and its steps, each taken as `browser_act` would."""

import math
from collections.abc import Awaitable, Callable
from dataclasses import replace

from surefoot.engine.browser import calls
from surefoot.engine.browser.browser import Browser
from surefoot.engine.browser.tab import Tab
from surefoot.engine.features.write_log import WriteLog
from surefoot.engine.values.results import Found, Receipt, StepResult, View
from surefoot.engine.values.steps import Go, Step
from surefoot.engine.values.writes import Request
from surefoot.programs.results import Log, Look, NotDone, Problem
from surefoot.recipes import Replay
from surefoot.recipes.write_watch import WriteWatch
from surefoot.render.receipt import step_text

StepHook = Callable[[Tab, Step | None], Awaitable[None]]
"""Is told of each step before it is taken, with None for a whole recipe. It may raise `NotDone`."""

_MOST_PRINTED = 2_000_000
_IDLE_CLICKS = 2


class Job:
    def __init__(
        self, browser: Browser, tab: Tab, before_step: StepHook | None = None, *, unattended: bool = False
    ) -> None:
        """An `unattended` one is judged by its outcome alone, so it waits for every write that may still come."""
        self.write_watch = WriteWatch(patient=unattended)
        self.unattended = unattended
        self.browser = browser
        self.tab = tab
        self.log = Log()
        self.seen = tab.shown
        """The view that the caller has, or will have from the reply."""
        self.saved_bytes = 0
        self.sending: Step | None = None
        """The step that is under way."""
        self.pause_at = math.inf
        """When a function of many steps is to pause, by the monotonic clock."""
        self.paused_replay: Replay | None = None
        self._before_step = before_step
        self._heard = 0
        """How many of its writes were told of before it last paused."""
        self._silenced = False
        self._steps = 0
        self._printed = 0
        self._idle_clicks = 0

    def begin(self) -> None:
        """Start, or go on after a pause."""
        self._heard = len(self.write_watch.writes.each)
        self.seen = self.tab.shown

    async def let_writes_come(self, *, failed: bool) -> None:
        if self.unattended or not failed:
            await self.write_watch.let_writes_come(self.tab, at_worst=failed, answers=self.unattended)

    def end(self) -> None:
        """An answer that found no dialog must not confirm a later, unrelated one."""
        if self._steps > 1:  # A program of that one step is meant for the next call.
            self.tab.forget_answer()

    def silence(self) -> None:
        """It has been stopped, and what it prints on its way out is not to be believed."""
        self._silenced = True

    def print(self, text: str) -> None:
        if self._silenced:
            return
        self._printed += len(text)
        if self._printed > _MOST_PRINTED:
            raise MemoryError(f"output limit exceeded: a program may print {_MOST_PRINTED:,} characters. Use save()")
        self.log.output.append(text)

    def show(self, seen: View | Found, *, whole: bool = False) -> None:
        if isinstance(seen, View):
            self.log.events += seen.events
            self.log.pending = seen.pending
            seen = replace(seen, events=(), pending=(), brief=True)
            if not whole:
                self.seen, self.log.acted_since_look = seen, False
        self.log.output.append(Look(seen, whole))

    def _count_step(self) -> None:
        self._steps += 1
        if self._steps > (most := self.tab.settings.max_program_steps):
            raise NotDone(Problem("stopped", "limit", f"A program may take {most:,} steps. Do the rest in another."))
        self.log.acted_since_look = True
        self.log.checks.clear()

    async def navigate(self, url: str | None, go: Go | None, find: str | None) -> None:
        self._count_step()
        await self.let_writes_come(failed=False)
        self.write_watch.begin_step(self.tab)
        sent = WriteLog(self.browser, "form")
        view = await calls.navigate(self.tab, url, go=go, find=find, budget=None if find else 0)
        self.write_watch.navigated(same_for_all=False)
        self.log.done += 1
        self.log.requests += sent.so_far().sent
        self.log.writes += sent.so_far()
        if find:
            self.show(view)
        else:
            self.log.events += view.events
            self.log.pending = view.pending
        if (view.status or 0) >= 400:
            raise NotDone(Problem("failed", "http_error", f"The page answered HTTP {view.status}."))

    async def announce(self, step: Step | None) -> None:
        self._count_step()
        if self._before_step:
            await self._before_step(self.tab, step)

    async def take(self, step: Step) -> Receipt:
        await self.announce(step)
        self.sending, tab = step, self.tab
        self.write_watch.begin_step(tab)
        receipt = await calls.act(tab, step, budget=0, continues=self._steps > 1)
        self.write_watch.acted(receipt)
        self.sending, log, (result,) = None, self.log, receipt.steps
        log.receipts.append(receipt)
        log.requests += receipt.requests
        log.writes += receipt.writes
        log.events += [event for event in receipt.events if event.kind != "navigated"]
        log.pending = receipt.pending
        if tab.closed and tab.opener and not tab.opener.closed:
            self.tab = tab.opener
        if result.state in ("refused", "failed", "unknown"):
            message = f"{step_text(result)}: {result.message}"
            raise NotDone(Problem(result.state, result.code or "not_done", message, step=result))
        log.done += 1
        self._refuse_to_spin(result, receipt)
        return receipt

    def _refuse_to_spin(self, result: StepResult, receipt: Receipt) -> None:
        """A loop that clicks "Next" would never end where the last page leaves that as plain text."""
        on_text = result.step.op == "click" and result.control is not None and result.control.role == "text"
        idle = not (receipt.changed or receipt.requests or receipt.events or receipt.writes.socket_messages)
        self._idle_clicks = self._idle_clicks + 1 if on_text and idle else 0
        if self._idle_clicks > _IDLE_CLICKS:
            message = f"{step_text(result)}: It is plain text, and {self._idle_clicks} clicks on it did nothing."
            raise NotDone(Problem("failed", "no_effect", message, step=result))

    def requests(self) -> list[Request]:
        """The log's requests, with the answers and the writes that have come since their steps ended."""
        late = self.write_watch.writes.sent[self._heard :]
        for request in self.log.requests:
            if request in late:
                late.remove(request)
        requests = []
        for request in self.log.requests:
            waiting = request.status is None and request.error is None
            same = (each for each in late if waiting and (each.method, each.url) == (request.method, request.url))
            answer = next(same, None)
            requests.append(late.pop(late.index(answer)) if answer else request)
        reads = [write.request for write in self.write_watch.writes.each if write.seems_to_read or not write.own]
        return requests + [each for each in late if each not in reads]
