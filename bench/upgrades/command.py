"""The command: every job of every upgrade, and the table of their outcomes."""

import asyncio
import os
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import surefoot
from bench.apps.deployment import Deployment
from bench.browser import LOOPBACK_ONLY
from bench.report import choose, print_table, progress
from bench.upgrades import django_admin, flask_admin, oscar, wagtail
from bench.upgrades.job import Job
from bench.upgrades.releases import Release, Upgrade
from bench.upgrades.trials import Desk, Trial
from surefoot.recipes.replaying.resolving import target_text

UPGRADES = {each.name: each for each in (django_admin.UPGRADE, wagtail.UPGRADE, oscar.UPGRADE, flask_admin.UPGRADE)}
MODES = ("plain", "healing")
SETS = ("tuned", "held-back")
_PATIENCE = 1.5
"""Seconds to wait for a target. Most plain replays lose one, and no page here is slow."""

Results = dict[tuple[str, str], Trial]
"""By the job's name, and the mode."""


def main(*, only: list[str] | None = None, keep: Path | None = None) -> None:
    """Record recipes on old releases, and replay them on new ones with no model. It fails on any wrong write.

    Parameters
    ----------
    only
        Applications, recipes, `tuned` or `held-back`, and `plain` or `healing`.
    keep
        A folder to save the recorded recipes in.
    """
    every = [job.name for upgrade in UPGRADES.values() for job in upgrade.jobs]
    applications, names, sets, modes = choose(only, UPGRADES, every, SETS, MODES)
    results: Results = {}
    groups: dict[str, list[Job]] = {}
    for upgrade in map(UPGRADES.__getitem__, applications):
        if jobs := [job for job in upgrade.jobs if job.name in names and SETS[job.held_back] in sets]:
            results |= asyncio.run(_measure(upgrade, jobs, modes, keep))
            versions = " to ".join(Release(upgrade, age).version for age in ("old", "new"))
            groups[f"{upgrade.name} {versions}"] = [job for job in jobs if not job.gone]
    possible = [job for jobs in groups.values() for job in jobs]
    groups["All whose steps still exist"] = possible
    groups["  of them, held back"] = [job for job in possible if job.held_back]
    groups["Steps gone: must stop"] = [
        each.job for (_, mode), each in results.items() if each.job.gone and mode == modes[0]
    ]
    heading = ["Upgrade", "recipes", *(f"passed, {mode}" for mode in modes), "wrong"]
    print_table([heading, *(_row(name, jobs, modes, results) for name, jobs in groups.items())])
    if any(trial.outcome == "wrong" for trial in results.values()):
        raise SystemExit(1)


def _row(name: str, jobs: Sequence[Job], modes: Sequence[str], results: Results) -> list[str]:
    counts = [Counter(results[job.name, mode].outcome for job in jobs) for mode in modes]
    figures = len(jobs), *(count["passed"] for count in counts), sum(count["wrong"] for count in counts)
    return [name, *map(str, figures)]


async def _measure(upgrade: Upgrade, jobs: Sequence[Job], modes: Sequence[str], keep: Path | None) -> Results:
    results: Results = {}
    with _running(Release(upgrade, "old")) as old, _running(Release(upgrade, "new")) as new:
        async with surefoot.launch(browser_arg=[LOOPBACK_ONLY], target_timeout=_PATIENCE) as browser:
            before, after = [await Desk.opened(browser, each, upgrade.sign_in) for each in (old, new)]
            for job in jobs:
                recipe = await before.record(job)
                if keep:
                    keep.mkdir(parents=True, exist_ok=True)
                    recipe.save(keep / f"{job.name}.json")
                for mode in modes:
                    trial = results[job.name, mode] = await after.replay(job, recipe, heal=mode == "healing")
                    progress("\n    ".join([f"{job.name}, {mode}: {trial.outcome}", *_details(trial)]))
    return results


@contextmanager
def _running(release: Release) -> Iterator[Deployment]:
    deployment = Deployment(release.application, f"upgrades-{os.getpid()}")
    try:
        deployment.start()
        yield deployment
    finally:
        deployment.stop()


def _details(trial: Trial) -> Iterator[str]:
    for repair in trial.run.repairs:
        yield f"step {repair.step}: {target_text(repair.was)} is now {target_text(repair.now)}"
    if failure := trial.run.failure:
        yield f"step {failure.step}: {failure.message}"
    if trial.outcome == "wrong":
        yield str(trial.verdict)
