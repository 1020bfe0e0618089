"""`python -m bench exports`."""

import asyncio
import os
import tempfile
from itertools import groupby
from pathlib import Path

from bench.apps import catalogue
from bench.apps.deployment import Deployment
from bench.exports.programs import PROGRAMS
from bench.exports.trial import Trial
from bench.report import machine, print_table, progress
from surefoot.recipes.export import left_behind
from tests.support.exported import LANGUAGES

_YES, _NO = "yes", "NO"


def main(*names: str, keep: Path | None = None, copy: str | None = None) -> int:
    """Do the errands of series 1, and run their recipes as replays and as Playwright tests.

    Exits with 1 unless every recipe replays, and passes in both languages or was warned of.

    Parameters
    ----------
    names
        Applications or errands. Default: all.
    keep
        A folder in which to leave the recipes and the tests.
    copy
        The copy of the applications to use. It is reset, and stopped at the end.
    """
    chosen = catalogue.choose(names, 1)
    if others := [errand.name for _, errand in chosen if errand.name not in PROGRAMS]:
        raise SystemExit(f"{others[0]} is not of series 1.")
    rows = []
    with tempfile.TemporaryDirectory(prefix="bench-", ignore_cleanup_errors=True) as scratch:
        folder = (keep or Path(scratch)).resolve()
        for application, pairs in groupby(chosen, key=lambda pair: pair[0]):
            deployment = Deployment(application, copy or f"exports-{os.getpid()}")
            try:
                deployment.start()
                rows += [asyncio.run(_row(Trial(deployment, each, folder / each.name))) for _, each in pairs]
            finally:
                deployment.stop()
    totals = [f"{sum(row[column] == _YES for row in rows)} of {len(rows)}" for column in range(2, 7)]
    heading = ["Errand", "Steps", "Done", "Replayed", "TypeScript", "Python", "Warned beforehand"]
    print(f"{machine()}.\n")
    print_table([heading, *rows, ["all", "", *totals]])
    return 0 if all(row[3] == _YES and (row[4] == row[5] == _YES or row[6] == _YES) for row in rows) else 1


async def _row(trial: Trial) -> list[str]:
    if (done := _mark(await trial.record())) == _NO:
        return [trial.errand.name, "", done, "", "", "", ""]
    recipe, replayed = trial.recipe, _mark(await trial.replay())
    exported = [_mark(await trial.run_export(language)) for language in LANGUAGES]
    return [trial.errand.name, str(len(recipe.steps)), done, replayed, *exported, _YES if left_behind(recipe) else "no"]


def _mark(trouble: str) -> str:
    if trouble:
        progress(trouble)
    return _NO if trouble else _YES
