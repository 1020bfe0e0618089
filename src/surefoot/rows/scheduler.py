"""Handing a ledger's pending rows to workers."""

import asyncio
from collections import deque
from collections.abc import Callable, Sequence

from surefoot.rows.ledger import Ledger, Outcome
from surefoot.rows.table import Row
from surefoot.rows.worker import NotStarted, Worker


async def run_pending(
    ledger: Ledger, workers: Sequence[Worker], on_row: Callable[[Outcome], None], on_cancel: Callable[[], None]
) -> None:
    """Run each pending row once.

    An error or a cancellation starts no more rows, and is raised once those under way have ended: to cut one short
    would leave it uncertain.
    """
    waiting = deque(ledger.pending)
    stopping = asyncio.Event()

    async def work(worker: Worker) -> None:
        try:
            while waiting and not stopping.is_set():
                row = waiting.popleft()
                await worker.prepare(row.values)
                if not stopping.is_set():
                    on_row(await _run_once(ledger, worker, row))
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
