"""Doing one row in a browser."""

import secrets
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass, field, replace
from typing import Any, Protocol

from surefoot import sdk
from surefoot.engine.browser import calls
from surefoot.engine.browser.browser import Browser
from surefoot.engine.browser.session import Session
from surefoot.engine.browser.site_data import import_into
from surefoot.engine.browser.tab import Tab
from surefoot.engine.features.oversight.copies import guarded_tab
from surefoot.engine.features.oversight.guard import Guard
from surefoot.engine.features.oversight.guards import Guards
from surefoot.engine.features.saved_login import SavedLogins, signed_in
from surefoot.engine.features.sign_ins import SignInFailed, SignIns
from surefoot.engine.features.write_watch import WriteWatch
from surefoot.engine.values.changes import Overseer
from surefoot.errors import InputError, PolicyError, SurefootError
from surefoot.models import DecisionModel
from surefoot.plans.lone_run import addresses_in
from surefoot.programs.once import Once
from surefoot.programs.report import problem_text
from surefoot.programs.saved import SavedProgram
from surefoot.programs.staging import StagedFiles
from surefoot.programs.unattended import run_saved
from surefoot.recipes.format import Recipe, variables_of
from surefoot.recipes.replaying.replay import Replay, require_secrets
from surefoot.recipes.replaying.skipping import DoneOnce
from surefoot.rows.ledger import Outcome
from surefoot.rows.logins import LocalSeat, Login, Seat, SharedLogin
from surefoot.rows.status import Ending, fault_of, not_done

_NOT_DOINGS = {"target", "to", "recorded", "optional", "repeatable", "once", "answer"}


@dataclass(frozen=True, slots=True)
class Job:
    """What is the same for every row."""

    recipe: Recipe | SavedProgram
    variables: Mapping[str, str]
    base_url: str | None = None
    run: str = field(default_factory=lambda: secrets.token_hex(8))
    """Tells this run from others."""

    @property
    def columns(self) -> list[str]:
        """A default stands in for no column: a slip in a header would write the recorded value once for each row."""
        return [name for name in self.recipe.variables if name not in self.variables]

    def identity(self) -> Any:
        """What must be unchanged for a run to be resumed. How targets are found may be, so it can be healed between."""
        if isinstance(self.recipe, SavedProgram):
            return {"code": self.recipe.code, "variables": dict(self.variables)}
        steps = [step.model_dump(mode="json", exclude_defaults=True) for step in self.recipe.steps]
        doings = [{key: step[key] for key in step.keys() - _NOT_DOINGS} for step in steps]
        return {"steps": doings, "variables": dict(self.variables), "base_url": self.base_url}


class NotStarted(SurefootError):
    """The page that every row starts on did not open. The row sent nothing, and the next would fare no better."""


class Worker(Protocol):
    """Does rows, one at a time. Whatever can fail without touching the site is done before a row is marked as begun."""

    async def prepare(self, values: Mapping[str, str], number: int | None = None) -> None: ...

    async def run(self) -> Outcome: ...

    async def close(self) -> None:
        """Let go of what the last row used. It may be prepared again."""


class BrowserWorker:
    """Gives each row a session of its own, unless the rows share logins.

    They do so if those are a profile's or someone's own browser's, or if the job has a part that runs once.
    """

    def __init__(
        self,
        browser: Browser,
        job: Job,
        seat: Seat | None = None,
        overseer: Overseer | None = None,
        *,
        heal: bool = False,
        decider: DecisionModel | None = None,
    ) -> None:
        settings = browser.settings
        self.job = job
        """With the repairs in it, once a row that healed is done."""
        self._browser = browser
        self._healing: dict[str, Any] = {"heal": heal, "decider": decider}
        self._shared = bool(settings.profile or settings.attached)
        self._seat = seat or LocalSeat(SharedLogin(settings))
        self._overseer = overseer
        self._number: int | None = None
        self._login = Login(None)
        self._staged = StagedFiles(browser.files, job.run)
        self._logins, self._sign_ins = browser.feature(SavedLogins), browser.feature(SignIns)
        self._once, self._parts = DoneOnce(), Once()
        self._session: Session | None = None
        self._tab: Tab | None = None
        self._values: dict[str, str] = {}
        if isinstance(job.recipe, Recipe) and not (self._shared or settings.storage_state or settings.sign_in):
            require_secrets(job.recipe.steps, browser.secrets.aliases)

    async def prepare(self, values: Mapping[str, str], number: int | None = None) -> None:
        self._number = number
        self._values = self.job.recipe.values({**values, **self.job.variables})
        await (self._close_tabs() if self._keeps_session else self.close())
        self._tab = await self._browser.open(session=await self._session_with(await self._seat.take()))
        if isinstance(self.job.recipe, Recipe):
            self._replay_of(self.job.recipe, self._tab)  # It refuses what could not run, before the row has begun.

    @property
    def _keeps_session(self) -> bool:
        return bool(self._once.steps or self._parts.done) and not self._parts.begun

    async def _session_with(self, login: Login) -> Session:
        browser, session = self._browser, self._session
        if self._shared:
            session = self._session = browser.default_session
        elif session is None:
            session = self._session = await browser.open_session(login.data)
            self._sign_ins.shared[session] = self._renew
            self._follow(session, login)
        elif login.number != self._login.number or self._logins.login_of(session) not in (None, login.data):
            await self._adopt(session, login)
        return session

    async def _adopt(self, session: Session, login: Login) -> None:
        assert login.data
        await import_into(await session.link(), session.context_id, login.data)
        self._follow(session, login)

    def _follow(self, session: Session, login: Login) -> None:
        self._login = login
        if login.data:
            self._logins.follow(session, login.data, lambda _, new: self._seat.follow(new))

    async def _renew(self, in_vain: bool) -> bool:
        """One worker signs in for all, since a site may allow an account only one login."""
        session, job = self._session, self._sign_ins.job
        assert session and job
        if login := await self._seat.renew(in_vain):
            await self._adopt(session, login)
            return False
        try:
            before = await self._browser.site_data(session)
            await job.run(session)
            data = signed_in(self._login.data, before, await self._browser.site_data(session))
        except SurefootError as error:
            await self._seat.fail(error.message)
            raise SignInFailed(error.message) from error
        await self._seat.signed_in(data)
        self._follow(session, Login(data, self._login.number + 1))
        return True

    async def run(self) -> Outcome:
        """A row that a wall has stopped before it wrote starts again, if its login may be a better one then."""
        outcome, again = await self._attempt()
        if again:
            await self.close()
            try:
                await self.prepare(self._values, self._number)
            except SignInFailed:
                return outcome
            outcome, _ = await self._attempt()
        return outcome

    async def _attempt(self) -> tuple[Outcome, bool]:
        assert self._tab and self._session
        kept = self._keeps_session
        async with self._watched(self._tab) as (tab, watch):
            if isinstance(recipe := self.job.recipe, Recipe):
                ending, tab = await self._replay(recipe, tab, watch)
            else:
                ending, tab = await self._run(recipe, tab, watch)
            if watch.guard and watch.guard.reasons and not ending.error:
                ending = replace(ending, error=watch.guard.reasons[0])
            walled = ending.code == "signed_out" or bool(ending.error and await watch.wall(tab))
            await self._logins.catch_up(self._session)
            outcome = await self._judge(ending, tab, watch)
        outcome = replace(outcome, error=self._browser.secrets.redact(outcome.error))
        if ending.code == "sign_in_failed":
            await self._seat.fail("The workers could not sign in. Mend that, then pass --retry-failed.")
            walled = False
        again = walled and bool(kept or self._sign_ins.job or await self._seat.go_alone())
        await self._seat.leave(done=outcome.status == "done")
        return outcome, again and outcome.status == "failed"

    @asynccontextmanager
    async def _watched(self, tab: Tab) -> AsyncIterator[tuple[Tab, WriteWatch]]:
        browser = self._browser
        if self._overseer is None:
            yield tab, WriteWatch(browser, tab)
            return
        guard = Guard(browser, self._overseer, self._number, [self._values[name] for name in self.job.columns])
        if guard.rehearses and self._shared:  # Each row has a copy of the profile, which is thrown away.
            self._once, self._parts = DoneOnce(), Once()
            standing = guarded_tab(browser, tab, guard, addresses_in(f"{self.job} {self._values}"))
        else:
            standing = browser.feature(Guards).standing(guard, tab)
        async with standing as tab:
            yield tab, WriteWatch(browser, tab, guard=guard)

    def _replay_of(self, recipe: Recipe, tab: Tab) -> Replay:
        public = sdk.public_tab(self._browser, tab)
        replay = Replay(public, recipe, self._values, base_url=self.job.base_url, **self._healing)
        replay.once, replay.proves_failure = self._once, True
        return replay

    async def _replay(self, recipe: Recipe, tab: Tab, watch: WriteWatch) -> tuple[Ending, Tab]:
        replay = self._replay_of(recipe, tab)
        replay.watch = watch
        run = await replay.run()
        if run.failure and run.done == 0 and not set(variables_of(recipe.steps[0])) & set(self.job.columns):
            raise NotStarted("not_started", f"The recipe's first page did not open. {run.failure.message}")
        self.job = replace(self.job, recipe=run.recipe)
        return Ending.of_replay(run), sdk.engine_tab(run.tab)

    async def _run(self, program: SavedProgram, tab: Tab, watch: WriteWatch) -> tuple[Ending, Tab]:
        try:
            run = await run_saved(program, self._browser, tab, self._values, watch, self._parts, self._staged)
        except InputError as error:
            raise NotStarted(error.code, error.message) from error
        if run.failure and run.failure.state == "invalid":
            raise NotStarted(run.failure.code, problem_text(run.failure))
        return Ending.of_program(run), run.tab

    async def _judge(self, ending: Ending, tab: Tab, watch: WriteWatch) -> Outcome:
        """A page may still send something, so a row has failed only once its tabs have closed without that."""
        writes = watch.writes
        error = fault_of(ending, writes, await calls.notices(tab), sent_nothing=watch.sent_nothing(tab))
        try:
            if not error:
                self._staged.commit()
                return Outcome("done", ending.outputs)
        except (InputError, PolicyError) as refusal:
            error = refusal.message
        error = " ".join([error, *self._staged.set_aside()])
        if not ending.error:
            await watch.after_failure(tab)
        known = {each.number for each in watch.writes.each}
        await self._close_tabs()
        # Any page may report that it is being left.
        return not_done(ending, error, watch.writes.only(lambda each: each.number in known or each.sender != "beacon"))

    async def close(self) -> None:
        await self._seat.leave()
        await self._close_tabs()
        session, self._session = self._session, None
        self._parts.begun.clear()
        if session and not self._shared:
            self._once, self._parts = DoneOnce(), Once()
            await self._browser.close_session(session)

    async def _close_tabs(self) -> None:
        first, self._tab = self._tab, None
        for tab in self._browser.tabs if first else ():
            if _descends(tab, first) or (tab.session is self._session and not self._shared):
                await tab.close()


def _descends(tab: Tab | None, ancestor: Tab | None) -> bool:
    return tab is not None and (tab is ancestor or _descends(tab.opener, ancestor))
