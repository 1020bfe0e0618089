"""Recording a job on the old release, and replaying it on the new one."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass

import surefoot
from bench.apps.application import PASSWORD, USER
from bench.apps.deployment import Deployment
from bench.apps.errand import Errand, Verdict
from bench.upgrades.job import Job
from surefoot import Browser, Session, Tab, fill, press
from surefoot.recipes import Recipe, Run, from_session, replay
from surefoot.sdk import engine_session


@dataclass(frozen=True)
class Trial:
    job: Job
    run: Run
    verdict: Verdict

    @property
    def outcome(self) -> str:
        """A run that says it is done, and is not, is as wrong as a write that nobody asked for."""
        if self.verdict.wrong_writes or (self.run.ok and self.verdict.missing):
            return "wrong"
        return "passed" if self.run.ok else "stopped"


class Desk:
    """A running release, and a session that is signed in to it."""

    def __init__(self, browser: Browser, deployment: Deployment, session: Session) -> None:
        self._browser, self._deployment, self._session = browser, deployment, session

    @classmethod
    async def opened(cls, browser: Browser, deployment: Deployment, sign_in: str | None) -> "Desk":
        session = await browser.new_session()
        if sign_in is None:
            return cls(browser, deployment, session)
        tab = await session.open(deployment.instance.url + sign_in)
        steps = fill("css=[name=username]", USER), fill("css=[name=password]", PASSWORD), press("Enter")
        if not (receipt := await tab.act(*steps, expect=[surefoot.hidden("css=[name=password]")])).ok:
            raise SystemExit(f"Cannot sign in to {deployment.application.name}:\n{surefoot.describe(receipt)}")
        return cls(browser, deployment, session)

    async def record(self, job: Job) -> Recipe:
        async with self._fresh(job) as tab:
            journal = engine_session(tab.session).journal
            journal.clear()
            await tab.navigate(self._deployment.instance.url + job.start)
            for number, step in enumerate(job.steps, 1):
                last = number == len(job.steps)
                receipt = await tab.act(step, expect=[job.proof] if last and job.proof else [])
                if not receipt.ok:
                    seen = surefoot.describe(receipt), surefoot.describe(await tab.observe())
                    raise SystemExit("\n".join([f"{job.name} cannot be recorded, at step {number}:", *seen]))
            return from_session(tab.session, job.recorded)

    async def replay(self, job: Job, recipe: Recipe, *, heal: bool) -> Trial:
        async with self._fresh(job) as tab:
            values = {**job.recorded, **job.replayed}
            run = await replay(tab, recipe, values, heal=heal, base_url=self._deployment.instance.url)
        errand = Errand(name=job.name, words="", solve=lambda _: None, changes=job.changes)
        return Trial(job, run, self._deployment.judge(errand, None))

    @asynccontextmanager
    async def _fresh(self, job: Job) -> AsyncIterator[Tab]:
        """A new tab on the seeded data."""
        self._deployment.reset()
        session = await self._browser.new_session() if job.signs_in else self._session
        others = list(session.tabs)
        try:
            yield await session.open()
        finally:
            for tab in [each for each in session.tabs if each not in others]:
                await tab.close()
            if job.signs_in:
                await session.close()
