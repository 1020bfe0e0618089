"""Load and faults, over real MCP stdio. What happened is judged by the site's server, never by a reply alone."""

import tempfile
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from bench.browser import find_browser
from bench.client import Failure
from bench.load.crowd import crowd
from bench.load.endurance import endure
from bench.load.family import Family
from bench.load.kills import kill_at_random
from bench.load.rig import Finding, Rig
from bench.load.site import serve_ledger
from bench.report import choose, machine, print_table, progress


async def main(
    *,
    only: Annotated[list[str] | None, Parameter(consume_multiple=True, negative=())] = None,
    actions: int = 10_000,
    sessions: int = 20,
    kills: int = 200,
    seed: int = 1,
    browser: Path | None = None,
) -> int:
    """Work one server hard, share one, and kill parts of one at random. Exits with 1 on a miss.

    Parameters
    ----------
    only
        The parts to run: actions, sessions, kills.
    actions
        How many actions one server takes while its memory is watched.
    sessions
        How many sessions work in one server at once.
    kills
        How many times a renderer, the browser, the broker, the server or a sandbox is killed.
    seed
        Decides the order of the kills and their moments.
    browser
        The browser's path.
    """
    if actions < 10 or sessions < 2 or kills < 1:
        raise SystemExit("Give at least 10 actions, 2 sessions and 1 kill.")
    parts = {
        "actions": lambda rig: endure(rig, actions),
        "sessions": lambda rig: crowd(rig, sessions),
        "kills": lambda rig: kill_at_random(rig, kills, seed),
    }
    (names,) = choose(only, parts)
    chromium, family = find_browser(browser), Family()
    findings: list[Finding] = []
    for name in names:
        with tempfile.TemporaryDirectory(prefix="load-", ignore_cleanup_errors=True) as folder:
            async with serve_ledger() as ledger:
                try:
                    findings += await parts[name](Rig(chromium, Path(folder), ledger, family))
                except Failure as failure:
                    progress(f"{name}: {failure}")
                    findings.append(Finding(f"The {name} ran to their end", "no", met=False))
                finally:
                    left = await family.end_stragglers(family.members())
        findings.append(Finding.none_of(f"Processes left after the {name}", left))

    print(f"Seed {seed}. {machine()}.\n")
    marks = {True: "yes", False: "NO", None: ""}
    print_table([["", "Measured", "Met"], *([each.what, each.figure, marks[each.met]] for each in findings)])
    return int(any(each.met is False for each in findings))
