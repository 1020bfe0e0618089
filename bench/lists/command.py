"""`python -m bench lists`."""

import asyncio
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from bench.apps.application import Instance
from bench.apps.deployment import Deployment
from bench.lists import scale as generated
from bench.lists.case import LAST_LINE, ONE_PAGE_LINE, Case, Site
from bench.lists.session import OPTIONS, Run, fresh_session
from bench.lists.sites import choose
from bench.lists.verdict import AGREES, WRONG, show_run, verdict_on
from bench.report import machine, print_table, progress

_KEPT = "lists"


def main(
    *,
    only: Annotated[list[str] | None, Parameter(consume_multiple=True)] = None,
    verbose: bool = False,
    keep: bool = False,
    stop: bool = False,
    scale: bool = False,
    one_page: bool = False,
    browser: Path | None = None,
) -> int:
    """Save each list with `rows(all=True)`, and compare the file with the application's database.

    Parameters
    ----------
    only
        Cases, or applications for all of their cases.
    verbose
        Print each program's reply and first rows.
    keep
        Leave the one chosen application running, or use the one that was left. Print its address and the programs.
    stop
        Only stop what `--keep` left running.
    scale
        Time a generated table of 3,000 rows and one of 30,000 instead.
    one_page
        Check the cases themselves: use plain `rows()`, and let records be missing.
    browser
        The browser's path.
    """
    last_line = ONE_PAGE_LINE if one_page else LAST_LINE
    if scale:
        return 0 if asyncio.run(generated.measure(last_line, browser, verbose)) else 1
    sites = choose(only or [])
    if stop:
        for site in sites:
            Deployment(site.application, _KEPT).stop()
        return 0
    if keep and len(sites) > 1:
        raise SystemExit("--keep takes one application. Name it, or its cases, with --only.")
    lines = []
    for site in sites:
        with _running(site, keep) as instance:
            for case in site.cases:
                program = case.program(instance.url + site.application.entrance, last_line)
                if keep:
                    print(f"# {case.name}, for surefoot with {' '.join(OPTIONS)}\n{program}\n", flush=True)
                lines.append(_judged(case, instance, program, asyncio.run(_run(program, browser)), verbose))
    words = [line[1] for line in lines]
    print(f"\n{machine()}.\n")
    print_table([("List", "Verdict", "Rows", "Records", "Seconds", "Tokens"), *lines])
    print(f"{words.count(AGREES)} of {len(words)} agree, and {words.count(WRONG)} are wrong.")
    return 1 if WRONG in words or words.count(AGREES) * 10 < len(words) * 9 else 0


@contextmanager
def _running(site: Site, keep: bool) -> Iterator[Instance]:
    deployment, kept = Deployment(site.application, _KEPT if keep else f"lists-{os.getpid()}"), False
    try:
        if not deployment.is_running:
            began = time.perf_counter()
            deployment.start()
            if site.lengthen:
                site.lengthen(deployment.instance)
            progress(f"{site.application.name} is ready in {time.perf_counter() - began:.1f} s")
        if kept := keep:
            print(f"{deployment.directions} runs until `python -m bench lists --stop`.\n")
        yield deployment.instance
    finally:
        if not kept:
            deployment.stop()


async def _run(program: str, browser: Path | None) -> Run:
    async with fresh_session(browser) as session:
        return await session.run(program)


def _judged(case: Case, instance: Instance, program: str, run: Run, verbose: bool) -> tuple[str, ...]:
    """Print the verdict, and give the table's line."""
    records = case.records(instance)
    verdict = verdict_on(program, run, records, has_header=case.has_header)
    print(f"{case.name}: {verdict}", flush=True)
    if verbose:
        print(f"Not compared: {', '.join(case.left_out) or 'nothing'}.")
        show_run(run)
    rows = "" if run.saved is None else f"{len(run.saved):,}"
    return case.name, verdict.word, rows, f"{len(records):,}", f"{run.seconds:.1f}", str(run.tokens)
