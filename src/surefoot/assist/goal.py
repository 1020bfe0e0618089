"""A goal in plain language, pursued on the server. The model only picks: waiting, progress and the end are ours."""

import time
from collections import Counter
from dataclasses import replace

from surefoot.assist.moves import NONE, PAGE_BUDGET, Chooser, Move, Values
from surefoot.engine.browser import calls
from surefoot.engine.browser.browser import Browser
from surefoot.engine.browser.tab import Tab
from surefoot.engine.features.write_news import WriteNews
from surefoot.engine.values.results import Receipt, View
from surefoot.errors import SurefootError
from surefoot.models import Models
from surefoot.models.outcomes import GoalStatus, Pursuit
from surefoot.render.assisting import move_text
from surefoot.render.lines import control_name, line_text, without_refs
from surefoot.render.view import render_view

_LEAST_CONFIDENCE = 0.3
_MOST_FRUITLESS = 3
_MOST_REPEATS = 2

Ending = tuple[GoalStatus, str]


class Pursuer:
    """One goal. After a pause, `run` goes on, and still knows which writes it has made."""

    def __init__(self, browser: Browser, tab: Tab, models: Models, goal: str, values: Values) -> None:
        self.tab = tab
        self._browser = browser
        self._chooser = Chooser(models, goal, values)
        self._view: View
        self._turns = 0
        self._receipts: list[Receipt] = []
        self._tried = Counter[tuple[str, str]]()
        self._wrote: set[tuple[str, ...]] = set()
        self._fruitless = 0

    async def run(self, max_steps: int, threshold: float, pause_at: float) -> Pursuit:
        """Work from the tab's page. Once a step is taken, no fault is raised: the caller must hear of it."""
        async with self.tab.hold():
            try:
                self._view = await calls.observe(self.tab, budget=PAGE_BUDGET)
                ending = await self._loop(max_steps, threshold, pause_at)
            except SurefootError as error:
                if not self._receipts:
                    raise
                ending = "escalate", error.message
        return Pursuit(*ending, tuple(self._receipts), self._view, self._chooser.usage)

    async def _loop(self, max_steps: int, threshold: float, pause_at: float) -> Ending:
        while True:
            if self._view.wall in ("captcha", "bot"):
                return "blocked", "The site wants a person."
            move = await self._chooser.move(self._view, [move_text(receipt) for receipt in self._receipts])
            if move.done >= threshold and not self._view.dialog:
                return "done", f"Judged by a model (probability {move.done:.2f}). Use browser_verify for proof."
            if self._turns >= max_steps:
                return "max_steps", f"Not reached in {max_steps} steps."
            self._turns += 1
            if ending := await self._make(move):
                return ending
            if time.monotonic() >= pause_at:
                return "paused", "It is taking long. Call browser_goal again with the same goal and values to go on."

    async def _make(self, move: Move) -> Ending | None:
        loading = self._receipts and self._receipts[-1].pending
        if move.operation == "wait" or (move.operation == NONE and loading):
            return None if await self._await_change() else ("escalate", "The model waited, and nothing changed.")
        if move.operation == NONE:
            return "escalate", "The model saw no step that leads to the goal."
        subject = f"{move.operation} {control_name(move.control)}" if move.control else move.operation
        if move.confidence < _LEAST_CONFIDENCE:
            return "escalate", f"The model was unsure of the next step: {subject} ({move.confidence:.2f})."

        before, place = _gist(self._view), self._place(move)
        if place in self._wrote:
            return "escalate", f"The model chose to repeat a write, which was not done: {subject}."
        self._tried[before, without_refs(subject)] += 1
        if self._tried[before, without_refs(subject)] > _MOST_REPEATS:
            return "blocked", f"It was going in circles, back to: {subject}."
        if (step := await self._chooser.step(move, self._view)) is None:
            return "escalate", f"There is no value to {subject}. Give it in values."

        log = WriteNews(self._browser)
        receipt = await calls.act(self.tab, step, budget=PAGE_BUDGET)
        self._receipts.append(receipt)
        writes = await log.settled(self.tab.settings.settle_timeout)
        if any(each.own for each in writes.each):
            self._wrote.add(place)
        await self._follow(receipt)
        if receipt.steps[0].state == "unknown" or writes.unknown:
            return "escalate", "The last step may have taken effect. Look before you repeat it."
        if writes.rejected:
            return "escalate", "The site rejected a write."
        if any(event.kind == "blocked" for event in receipt.events):
            return "blocked", "The operator does not allow where the last step leads."
        self._fruitless = 0 if _gist(self._view) != before else self._fruitless + 1
        if self._fruitless >= _MOST_FRUITLESS:
            return "blocked", f"{_MOST_FRUITLESS} steps in a row changed nothing."
        return None

    def _place(self, move: Move) -> tuple[str, ...]:
        """What makes two moves the same write: the page, its headings, and the control with its row."""
        view, control = self._view, move.control
        if control is None:  # Each dialog is a question of its own, and what raised it has a place.
            return move.operation, str(len(self._receipts))
        lines = [line for line in view.lines if line.kind == "heading" or control in line.parts]
        return move.operation, view.url, control.name, *(without_refs(line_text(line)) for line in lines)

    async def _follow(self, receipt: Receipt) -> None:
        """Go where the step led: to a tab that it opened, or back from one that it closed."""
        announced = (self._browser.find_tab(event.tab) for event in receipt.events if event.kind == "opened")
        opened = list(filter(None, announced))
        if opened or (self.tab.closed and self.tab.opener):
            self.tab = opened[-1] if opened else self.tab.opener or self.tab
        elif receipt.view and not receipt.pending:
            self._view = receipt.view
            return
        self._view = await calls.observe(self.tab, budget=PAGE_BUDGET)

    async def _await_change(self) -> bool:
        """Wait until the page differs. Asking the model about the same page again would only cost."""
        before, until = _gist(self._view), time.monotonic() + self.tab.settings.settle_timeout
        while not self._view.dialog and time.monotonic() < until:
            await calls.await_change(self.tab, until - time.monotonic())
            self._view = await calls.observe(self.tab, budget=PAGE_BUDGET)
            if _gist(self._view) != before:
                return True
        return False


def _gist(view: View) -> str:
    return without_refs(render_view(replace(view, events=(), pending=()), PAGE_BUDGET))
