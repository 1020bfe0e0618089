"""Many rows on several workers, killed and resumed. The server says whether any was written twice."""

import asyncio
import os
import tempfile
import time
from collections import Counter
from pathlib import Path

from bench.report import machine, print_table, progress
from tests.support.signups import Signups
from tests.support.site import serve_site


def main(*, rows: int = 500, workers: int = 4, kills: int = 3) -> None:
    """Run `surefoot replay --rows`, killing it as a write arrives, and resuming it.

    Parameters
    ----------
    rows
        How many rows.
    workers
        How many run at once.
    kills
        How many times the command is killed, at even steps through the rows.
    """
    with tempfile.TemporaryDirectory(prefix="bench-", ignore_cleanup_errors=True) as scratch:
        os.environ["SUREFOOT_HOME"] = scratch
        asyncio.run(_measure(Path(scratch), [f"n{number:04}" for number in range(rows)], workers, kills))


async def _measure(folder: Path, names: list[str], workers: int, kills: int) -> None:
    marks = {len(names) * (number + 1) // (kills + 1) for number in range(kills)}
    began = time.perf_counter()
    async with serve_site() as site:
        signups = Signups(site, folder, names)
        signups.hold = lambda _: signups.written.total() in marks
        arguments = ["--workers", str(workers)]
        for _ in marks:
            async with signups.started(*arguments) as process:
                await signups.held_by(process, 1)
                process.kill()
            progress(f"Killed after {signups.written.total()} writes.")
            arguments[2:] = ["--resume"]
        progress((await signups.run(*arguments))[1])
        signups.let_go.set()
    seconds = time.perf_counter() - began
    statuses, uncertain = Counter(row["status"] for row in signups.results), signups.names("uncertain")
    faults = {
        "Written twice": sum(count > 1 for count in signups.written.values()),
        "Done, but not written": sum(name not in signups.written for name in signups.names("done")),
        "Neither done nor uncertain": len(names) - statuses["done"] - statuses["uncertain"],
        "Came with another row's state": sum(carried != ("", "") for carried in signups.carried),
    }
    figures = {
        "Done": statuses["done"],
        "Uncertain, and written": sum(name in signups.written for name in uncertain),
        "Uncertain, and not written": sum(name not in signups.written for name in uncertain),
    }
    print(f"{machine()}. {len(names)} rows on {workers} workers, killed {len(marks)} times, in {seconds:.0f} s.\n")
    print_table([("Rows", "Count"), *((name, str(count)) for name, count in (figures | faults).items())])
    if any(faults.values()):
        raise SystemExit(1)
