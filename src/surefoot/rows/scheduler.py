"""Handing a ledger's pending rows to workers."""

import asyncio
import re
from collections import deque
from collections.abc import Callable, Sequence

from surefoot.row_files.table import Row
from surefoot.rows.ledger import Ledger, Outcome
from surefoot.rows.worker import NotStarted, Worker

_ALIKE = 5


class FailingAlike:
    """Says when a run's first rows have all gone wrong in one way, so that the fault is not theirs."""

    def __init__(self) -> None:
        self._errors: set[str] = set()
        self._count = 0

    def __bool__(self) -> bool:
        return self._count >= _ALIKE and len(self._errors) == 1 and "" not in self._errors

    def note(self, row: Row, outcome: Outcome) -> bool:
        error = outcome.error
        for value in sorted(filter(None, row.values.values()), key=len, reverse=True):
            error = re.sub(rf"(?<!\w){re.escape(value)}(?!\w)", "", error, flags=re.IGNORECASE)
        self._errors.add(re.sub(r"\d+", "", error))
        self._count += 1
        return bool(self)


async def run_pending(
    ledger: Ledger,
    workers: Sequence[Worker],
    on_row: Callable[[Outcome], None],
    on_cancel: Callable[[], None],
    waiting: deque[Row] | None = None,
    enough: Callable[[Row, Outcome], bool] = lambda *_: False,
) -> None:
    """Run each pending row once, or else take rows from `waiting`, until an outcome is `enough`.

    An error or a cancellation starts no more rows, and is raised once those under way have ended: to cut one short
    would leave it uncertain.
    """
    waiting = deque(ledger.pending) if waiting is None else waiting
    stopping = asyncio.Event()

    async def work(worker: Worker) -> None:
        try:
            while waiting and not stopping.is_set():
                row = waiting.popleft()
                await worker.prepare(row.values, row.number)
                if stopping.is_set():
                    break
                on_row(outcome := await _run_once(ledger, worker, row))
                if enough(row, outcome):
                    stopping.set()
        except BaseException:
            stopping.set()
            raise
        finally:
            await worker.close()

    working = asyncio.gather(*map(work, workers), return_exceptions=True)
    try:
        errors = await asyncio.shield(working)
    except asyncio.CancelledError:
        stopping.set()
        on_cancel()
        await working
        raise
    if error := next(filter(None, errors), None):
        raise error


async def _run_once(ledger: Ledger, worker: Worker, row: Row) -> Outcome:
    # A mark waits for the disk, which must not hold up the other workers' pages.
    await asyncio.to_thread(ledger.begin, row)
    try:
        outcome = await worker.run()
    except NotStarted:
        await asyncio.to_thread(ledger.release, row)
        raise
    await asyncio.to_thread(ledger.finish, row, outcome)
    return outcome
