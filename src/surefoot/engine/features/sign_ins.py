"""Signing a session in again by the operator's job: one at a time, and not over and over when that does not help."""

import asyncio
import math
import pkgutil
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from typing import Protocol
from weakref import WeakKeyDictionary

from surefoot.engine.browser.browser import Browser
from surefoot.engine.browser.session import Session
from surefoot.engine.browser.tab import Tab
from surefoot.engine.features.saved_login import SavedLogins
from surefoot.engine.values.addresses import site_of
from surefoot.engine.values.refusals import Refusal

CAME_BACK = "The wall came straight back after the sign-in job. Check that the job signs in to this site."

_JOB = "surefoot.programs.signing_in:SignInJob"
"""The job may be a program, and programs lie above every replay that may need it. So it is found by its name."""
_REST = 300
"""The seconds for which no sign-in follows one that failed, since a site may lock the account."""

Renew = Callable[[bool], Awaitable[bool]]
"""Gets a session a new login, and says whether it signed in itself. It is told if it has just done that in vain."""


class SignInFailed(Refusal):
    def __init__(self, message: str) -> None:
        super().__init__("sign_in_failed", message)

    def __reduce__(self) -> tuple[type["SignInFailed"], tuple[str]]:
        return SignInFailed, (self.message,)


class Job(Protocol):
    first_url: str

    async def run(self, session: Session) -> None:
        """Raises `SignInFailed`."""


class SignIns:
    def __init__(self, browser: Browser) -> None:
        self.job: Job | None = pkgutil.resolve_name(_JOB)(browser) if browser.settings.sign_in else None
        self.families: set[str] = set()
        """Of the tabs in which the sign-in job is running."""
        self.shared: WeakKeyDictionary[Session, Renew] = WeakKeyDictionary()
        """For a session that has the same login as others, the way to renew it together with them."""
        self._browser = browser
        self._turns: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._signed_in: dict[str, float] = {}
        self._failure, self._failed = "", -math.inf

    def serves(self, *urls: str) -> bool:
        """Whether a wall at these addresses may be the job's to pass."""
        return self.job is not None and (not self.job.first_url or site_of(self.job.first_url) in map(site_of, urls))

    @asynccontextmanager
    async def own_tab(self, session: Session) -> AsyncIterator[Tab]:
        """What is done in it is no part of a recording."""
        tab = await self._browser.open(session=session)
        self.families.add(tab.family)
        try:
            async with self._browser.feature(SavedLogins).signing_in(tab):
                yield tab
        finally:
            own = [each for each in self._browser.tabs if each.family == tab.family]
            for each in own:
                await each.close()
            self.families.discard(tab.family)
            kept = [entry for entry in session.journal if entry.tab not in (tab.handle, *(each.handle for each in own))]
            session.journal.clear()
            session.journal.extend(kept)

    async def renew(self, session: Session, since: float, *, in_vain: bool) -> bool:
        """As `Renew`. A login that another job has made `since` will do."""
        assert self.job
        if together := self.shared.get(session):
            return await together(in_vain)
        async with self._turns[session.handle]:
            if (left := self._failed + _REST - time.monotonic()) > 0:
                raise SignInFailed(f"{self._failure} It is not tried again for {left:.0f} s.")
            if self._signed_in.get(session.handle, -math.inf) > since:
                return False
            try:
                if in_vain:
                    raise SignInFailed(CAME_BACK)
                await self.job.run(session)
            except SignInFailed as failure:
                self._failure, self._failed = failure.message, time.monotonic()
                raise
            self._signed_in[session.handle] = time.monotonic()
            return True
