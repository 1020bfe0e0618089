"""Putting a plan to a person."""

import asyncio
import math
import time
from collections.abc import Awaitable, Callable, Sequence
from functools import partial

from surefoot.engine.browser.browser import Browser
from surefoot.engine.features.approvals import Approvals, Proposal
from surefoot.errors import BrowserError
from surefoot.plans.format import Plan, PlannedRecord

Allowed = frozenset[int] | None


class Reviews:
    """One may outlast the call that asked for it, whose caller has first to tell a person where to decide."""

    def __init__(self, browser: Browser) -> None:
        self._browser = browser
        self._asked: dict[str, asyncio.Future[Allowed]] = {}

    async def of(self, plan: Plan, records: Sequence[PlannedRecord], until: float) -> Allowed:
        approvals, key = self._browser.feature(Approvals), plan.digest
        review = partial(approvals.review, plan.job, list(map(_proposal, records)), plan.unforeseen)
        if until == math.inf or approvals.address is None:
            return await review()
        heard = key in self._asked or approvals.watchers.present
        if key not in self._asked:
            self._browser.spawn(_fulfil(self._asked.setdefault(key, asyncio.Future()), review))
        await asyncio.wait([self._asked[key]], timeout=max(0, until - time.monotonic()) if heard else 0)
        if not self._asked[key].done():
            advice = f"Ask them to open {approvals.address}, then send the same call again."
            raise BrowserError("awaiting_approval", f"Nothing was run. The plan waits for a person. {advice}")
        return self._asked.pop(key).result()


async def _fulfil(answer: asyncio.Future[Allowed], review: Callable[[], Awaitable[Allowed]]) -> None:
    answer.set_result(await review())


def _proposal(record: PlannedRecord) -> Proposal:
    changes = tuple(
        (each.field if each.record == record.record else f"{each.record}: {each.field}", each.old, each.new)
        for each in record.changes
    )
    writes = tuple(f"{each.step}: {each.request.brief}" for each in record.writes)
    changes = changes or tuple((name, None, record.writes[-1].step) for name in record.names)
    return Proposal(record.number, record.record, changes, writes, record.unforeseen)
