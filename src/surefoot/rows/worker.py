"""Doing one row in a browser, and judging what came of it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Protocol

from surefoot import sdk
from surefoot.engine.browser.browser import Browser
from surefoot.engine.browser.site_data import SiteData
from surefoot.engine.browser.tab import Tab
from surefoot.engine.values.writes import Request
from surefoot.errors import SurefootError
from surefoot.recipes.format import Act, Expect, Recipe, variables_of
from surefoot.recipes.replaying import Replay
from surefoot.recipes.results import Run
from surefoot.rows.ledger import Outcome


@dataclass(frozen=True, slots=True)
class Job:
    """What is the same for every row."""

    recipe: Recipe
    variables: Mapping[str, str]
    base_url: str | None = None

    @property
    def columns(self) -> list[str]:
        """A default stands in for no column: a slip in a header would write the recorded value once for each row."""
        return [name for name in self.recipe.variables if name not in self.variables]

    def identity(self) -> Any:
        """What must be unchanged for a run to be resumed. How targets are found may be, so it can be healed between."""
        steps = [step.model_dump(mode="json", exclude_defaults=True) for step in self.recipe.steps]
        doings = [{key: step[key] for key in step.keys() - {"target", "to", "recorded"}} for step in steps]
        return {"steps": doings, "variables": dict(self.variables), "base_url": self.base_url}


class NotStarted(SurefootError):
    """The page that every row starts on did not open. The row sent nothing, and the next would fare no better."""


class Worker(Protocol):
    """Does rows, one at a time. Whatever can fail without touching the site is done before a row is marked as begun."""

    async def prepare(self, values: Mapping[str, str]) -> None: ...

    async def run(self) -> Outcome: ...

    async def close(self) -> None:
        """Let go of what the last row used. It may be prepared again."""


class BrowserWorker:
    """Gives each row a session of its own, unless the logins are those of a profile or of someone's own browser."""

    def __init__(self, browser: Browser, job: Job) -> None:
        settings = browser.settings
        self._browser = browser
        self._job = job
        self._shared = bool(settings.profile or settings.attached)
        self._seed = SiteData.load(settings.storage_state) if settings.storage_state else None
        self._tab: Tab | None = None
        self._replay: Replay | None = None

    async def prepare(self, values: Mapping[str, str]) -> None:
        await self.close()
        browser, job = self._browser, self._job
        session = browser.default_session if self._shared else await browser.open_session(self._seed)
        self._tab = await browser.open(session=session)
        self._replay = Replay(
            sdk.public_tab(browser, self._tab), job.recipe, {**values, **job.variables}, base_url=job.base_url
        )

    async def run(self) -> Outcome:
        assert self._replay
        run = await self._replay.run()
        if run.failure and run.done == 0 and not set(variables_of(run.recipe.steps[0])) & set(self._job.columns):
            raise NotStarted("not_started", f"The recipe's first page did not open. {run.failure.message}")
        outcome = outcome_of(run)
        return replace(outcome, error=self._browser.secrets.redact(outcome.error))

    async def close(self) -> None:
        first, self._tab = self._tab, None
        if first and not self._shared:
            await self._browser.close_session(first.session)
        elif first:
            for tab in self._browser.tabs:
                if _descends(tab, first):
                    await tab.close()


def _descends(tab: Tab | None, ancestor: Tab) -> bool:
    return tab is not None and (tab is ancestor or _descends(tab.opener, ancestor))


def outcome_of(run: Run) -> Outcome:
    """A row has `failed` only if it is safe to run again. If the site may have taken a write, it is `uncertain`."""
    if run.failure:
        error = f"Step {run.failure.step}: {run.failure.message}"
    elif doubtful := _unconfirmed(run):
        error = f"No check follows {_told(doubtful[-1])}."
    else:
        return Outcome("done", run.outputs)
    if taken := run.writes.maybe_taken:
        return Outcome("uncertain", run.outputs, f"{error} The site may have taken {_told(taken[-1])}.")
    return Outcome("uncertain" if run.failure and run.failure.state == "unknown" else "failed", run.outputs, error)


def _unconfirmed(run: Run) -> list[Request]:
    """The site's own writes that went badly or have no answer yet, unless the recipe went on to check the outcome."""
    last = next((step for step in reversed(run.recipe.steps) if isinstance(step, Act | Expect)), None)
    return [] if isinstance(last, Expect) else run.writes.unconfirmed


def _told(request: Request) -> str:
    return f"{request.brief} ({request.status or 'no answer'})"
