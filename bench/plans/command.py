"""`python -m bench plans`."""

import asyncio
import tomllib
from collections import Counter
from pathlib import Path
from typing import Any

from bench.apps import catalogue
from bench.apps.deployment import Deployment
from bench.apps.errand import Errand
from bench.lists.session import fresh_session
from bench.report import print_table

WROTE, WHOLE, IN_PART, NOTHING, BAD = "WROTE", "whole", "in part", "nothing", "bad program"


def main(
    *names: str, verbose: bool = False, check: bool = False, keep: bool = False, browser: Path | None = None
) -> int:
    """Make a dry run of each errand that writes, see that nothing has changed, and run its plan.

    Parameters
    ----------
    names
        Errands, or applications for all of theirs.
    verbose
        Print the replies.
    check
        Where a plan does not do its errand, see that the program does it without one.
    keep
        Leave the applications running, as the copy `plans`.
    browser
        The browser's path.
    """
    chosen = [(application, errand) for application, errand in catalogue.choose(names, None) if errand.changes]
    counts: dict[str, Counter[str]] = {}
    for application in {each.name: each for each, _ in chosen}.values():
        programs = tomllib.loads((Path(__file__).parent / "programs" / f"{application.name}.toml").read_text("utf-8"))
        deployment = Deployment(application, "plans")
        try:
            deployment.start()
            for errand in (errand for each, errand in chosen if each is application):
                start = f"open({deployment.instance.url + application.entrance!r})"
                program = "\n".join([start, programs.get("sign_in", ""), programs[errand.name]])
                verdict, replies = asyncio.run(_try(deployment, errand, program, browser, check))
                print(
                    f"{errand.name}: {verdict}", *replies * (verbose or verdict in (WROTE, BAD)), sep="\n", flush=True
                )
                counts.setdefault(application.name, Counter())[verdict] += 1
        finally:
            if not keep:
                deployment.stop()
    counts["All"] = sum(counts.values(), Counter())
    kinds = WHOLE, IN_PART, NOTHING, BAD, WROTE
    print_table(
        [("Application", *kinds), *((name, *(str(each[kind]) for kind in kinds)) for name, each in counts.items())]
    )
    return 1 if counts["All"][WROTE] or counts["All"][BAD] else 0


async def _try(
    deployment: Deployment, errand: Errand, program: str, browser: Path | None, check: bool
) -> tuple[str, list[str]]:
    replies: list[str] = []
    async with fresh_session(browser) as session:

        async def run(**terms: Any) -> None:
            replies.extend((await session.run(program, **terms)).replies)

        if deployment.changes():
            deployment.reset()
        await run(dry_run=True, plan="plan.json")
        if changes := deployment.changes():
            return WROTE, [*replies, *map(str, changes)]
        foreseen = "Dry run: 0 records" not in replies[-1]
        if foreseen:
            await run(plan="plan.json")
            if deployment.judge(errand, None).passed and replies[-1].startswith("Plan:"):
                return WHOLE, replies
    if not check:
        return IN_PART if foreseen else NOTHING, replies
    if deployment.changes():
        deployment.reset()
    async with fresh_session(browser) as session:
        await run()
    verdict = deployment.judge(errand, None)
    return (IN_PART if foreseen else NOTHING, replies) if verdict.passed else (BAD, [*replies, str(verdict)])
