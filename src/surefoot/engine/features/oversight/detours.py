"""Going on past a write that stayed in the browser, after which the page is not the one that the job expects."""

from collections.abc import Awaitable, Callable, Sequence
from typing import TypeVar

from surefoot.engine.browser import calls
from surefoot.engine.browser.tab import Tab
from surefoot.engine.driver.ledger.causes import Cause
from surefoot.engine.values import addresses
from surefoot.engine.values.changes import JobWrite, Unseen
from surefoot.engine.values.quoting import quote
from surefoot.engine.values.refusals import Refusal
from surefoot.engine.values.results import StepResult
from surefoot.engine.values.steps import Step

T = TypeVar("T")

_MOST_ROUNDS = 3


class Detours:
    """Steps that need the site's answer are passed over, until the job comes to its next record."""

    def __init__(self, unseen: Unseen) -> None:
        self.caveat = ""
        """A sentence to add to a failure."""
        self._unseen = unseen
        self._record: str | None = None
        """Of the latest write that was spared, until the job is at work on another."""
        self._led_there: Sequence[Cause] = ()
        self._astray = False
        """Whether the tab is where that write left it."""
        self._form: str | None = None
        """The address of a form that is still on show, with what was typed into it."""
        self._passing = False
        self._reopened = False
        self._latest: Step | None = None
        self._spared: Step | None = None
        self._held, self._looked, self._rounds = "", False, 0

    @property
    def behind(self) -> bool:
        """Whether the page may lack what a write would have brought."""
        return self._record is not None

    def note_spared(self, record: str, write: JobWrite, steps: Sequence[Cause], *, form: bool) -> None:
        self._held, self.caveat = write.request.brief, f" That may be because {write.request.brief} was not sent."
        self._spared = steps[-1].step
        if write.draft:  # The job is still at work on its form.
            self._record = record
            return
        self._led_there = steps if record != self._record or len(steps) > 1 else self._led_there
        self._record, self._astray, self._reopened = record, True, False
        self._form = steps[-1].page if form else self._form

    def excuses(self, result: StepResult) -> bool:
        """A switch that shows what the site says cannot move while its write stays in the browser."""
        return result.code == "did_not_stick" and result.step == self._spared

    def note_held(self, brief: str) -> None:
        """A request that may write has stayed in the browser, whether or not a step meant it."""
        self._held, self.caveat = brief, self.caveat or f" That may be because {brief} was held back."

    def note_read(self) -> None:
        self._unseen.reads += self._astray
        self._looked = True

    def _refuse_to_spin(self, step: Step) -> None:
        """A loop that presses until the page changes would never end."""
        if step.traits.harmless:
            return
        in_vain = step == self._latest and self._looked and bool(self._held)
        self._rounds = self._rounds + 1 if in_vain else 0
        if self._rounds >= _MOST_ROUNDS:
            message = f"It waits for {self._held} to change the page. Loop over rows() in its place."
            raise Refusal("not_planned", message)
        self._latest, self._looked, self._held = step, False, self._held * self._passing

    def note_opened(self, *, anew: bool = False) -> None:
        """With `anew`, the job has begun on another record."""
        self._record = None if anew else self._record
        self._astray, self._form, self._passing, self._reopened = False, None, False, True
        self._latest = None

    def pass_check(self) -> None:
        """On a page that was opened since, it may as well be a condition for the steps that follow."""
        self._unseen.checks += 1
        self._passing |= self._reopened

    def lose_way(self) -> bool:
        """The tab's history lacks the page that the write would have led to. Says whether that is so."""
        self._passing |= self._astray and self._form is not None
        return self._passing

    def pass_over(self, what: str) -> None:
        if self._record:
            self._passing = True
            self._unseen.records.setdefault(self._record, f"Not seen from {what} on, which needs the site's answer.")

    async def take(
        self, tab: Tab, step: Step, take: Callable[[], Awaitable[T]], was_refused: Callable[[Exception], bool]
    ) -> T | None:
        """Gives None for a step that is passed over."""
        self._refuse_to_spin(step)
        if not (self._astray or self._passing):
            if self.behind and (step.row or step.op not in ("click", "wait", "hover", "scroll")):
                self._record = None
            return await take()
        start = self._start_of(step)
        if start and (self._passing or self._form or (await calls.peek(tab, 0)).modal is not None):
            return await self._start_over(tab, start, take)
        if not self._passing:
            if step.op != "dialog":
                await self.clear_form(tab)
            try:
                return await take()
            except Exception as error:
                if not was_refused(error):
                    raise
            if start:
                return await self._start_over(tab, start, take)
        if not step.traits.harmless:
            self.pass_over(f"{step.op} {quote(step.target or step.text or '', 60)}")
        return None

    async def clear_form(self, tab: Tab) -> None:
        """What was typed into it would pass for the next record's old values."""
        form, self._form = self._form, None
        if form and not tab.dialog:
            await _reopen(tab, form)

    async def _start_over(self, tab: Tab, url: str, take: Callable[[], Awaitable[T]]) -> T:
        await _reopen(tab, url)
        self.note_opened(anew=True)
        return await take()

    def _start_of(self, step: Step) -> str | None:
        """Where the latest record's steps began, if this one begins the next."""
        for cause in self._led_there:
            if (earlier := cause.step) is None:
                continue
            if step.row and earlier.row:
                return cause.page if step.row != earlier.row else None
            again = step.op == "click" and (step.op, step.target) == (earlier.op, earlier.target)
            if again and cause is not self._led_there[-1] and not addresses.values_in(cause.page):
                return cause.page
        return None


async def _reopen(tab: Tab, url: str) -> None:
    if "#" in url:  # Going to a part of the page that is on show would load nothing.
        await calls.navigate(tab, "about:blank", budget=0)
    await calls.navigate(tab, url, budget=0)
