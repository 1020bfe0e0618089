"""One job that runs alone under some terms. It may pause, so it is begun and ended by separate calls."""

import math
import re
from contextlib import AsyncExitStack
from dataclasses import replace
from pathlib import Path
from typing import Self

from surefoot.engine.browser.browser import Browser
from surefoot.engine.browser.tab import Tab
from surefoot.engine.features.oversight.copies import guarded_tab
from surefoot.engine.features.oversight.guard import Guard
from surefoot.engine.features.write_watch import WriteWatch
from surefoot.plans.oversight import Oversight, Terms
from surefoot.plans.reports import Report


class LoneRun:
    """Use `LoneRun.begin`. Run the job in its `tab`, with its `watch`, unless the plan is `finished`."""

    def __init__(self, terms: Terms, oversight: Oversight, files: AsyncExitStack, tab: Tab, watch: WriteWatch) -> None:
        self.terms, self.tab, self.watch = terms, tab, watch
        self.finished = oversight.finished
        self._oversight, self._files, self._guarding = oversight, files, AsyncExitStack()

    @classmethod
    async def begin(
        cls, browser: Browser, tab: Tab, terms: Terms, name: str, text: str, until: float = math.inf
    ) -> Self:
        """`text` is the job's, with its values. It tells which sites' logins a dry run needs."""
        terms.check(browser.settings)
        stem = terms.plan.with_suffix("") if terms.plan else browser.files.resolve(".") / Path(name).stem
        async with AsyncExitStack() as files:
            oversight = files.enter_context(
                Oversight.open(terms, name, stem.with_name(stem.name.removesuffix(".plan")))
            )
            await oversight.get_approval(browser, until)
            guard = Guard(browser, oversight.overseer)
            run = cls(terms, oversight, files, tab, WriteWatch(browser, guard=guard))
            if not run.finished:
                run.tab = await run._guarding.enter_async_context(guarded_tab(browser, tab, guard, addresses_in(text)))
            run._files = files.pop_all()
            return run

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.abandon()

    async def end(self, failure: str = "") -> Report:
        async with self._files:
            await self._guarding.aclose()
            report = self._oversight.report([failure] * bool(failure))
        unrun = ("Nothing was left to send, so the job was not run.",) * self.finished
        return replace(report, lines=(*report.lines, *unrun))

    async def abandon(self) -> None:
        async with self._files:
            await self._guarding.aclose()


def addresses_in(text: str) -> list[str]:
    return re.findall(r"""https?://[^\s"'{/\\]+""", text)
