"""Whole tasks on real software: Surefoot beside three peers, each scripted as a skilled user of it would work."""

import time
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from cyclopts import Parameter

from bench.browser import find_browser
from bench.client import Failure
from bench.drivers import AgentBrowser, AgentBrowserBatch, DevTools, Driver, Playwright, Surefoot, SurefootFind
from bench.drivers.base import Exchange
from bench.packages import count_tokens
from bench.piloted import Piloting, run_with_model
from bench.report import choose, machine, print_table, progress
from bench.suite import TASKS
from bench.suite.task import Task
from bench.suite.transcripts import write_transcript

PRODUCTS: dict[str, type[Driver]] = {
    product.name: product for product in (SurefootFind, Surefoot, Playwright, DevTools, AgentBrowser, AgentBrowserBatch)
}
TARGETS = {"calls": 1.0, "tokens": 0.25, "seconds": 0.7}
"""The share of the best peer's figure that Surefoot may take."""


@dataclass(frozen=True)
class Result:
    fault: str | None
    wrong_writes: int
    calls: int
    tokens: int
    seconds: float

    def __str__(self) -> str:
        return "failed" if self.fault else f"{self.calls} / {self.tokens:,} / {self.seconds:.1f}"


Results = dict[str, Result]
"""One product's results, by task."""


async def main(
    *,
    only: Annotated[list[str] | None, Parameter(consume_multiple=True, negative=())] = None,
    transcripts: Path | None = None,
    browser: Path | None = None,
    piloting: Annotated[Piloting | None, Parameter(name="*", group="With a model")] = None,
) -> int:
    """Run whole tasks with scripts, and exit with 1 if Surefoot misses a target. With --model, a model does them.

    Parameters
    ----------
    only
        Products (surefoot-find, surefoot, playwright, devtools, agent-browser, agent-browser-batch) and tasks to run.
        With --model, a product has one entry, and browser-use is among them.
    transcripts
        A folder to write every call and reply to, one file for each task and product.
    browser
        The Chromium that every product drives.
    """
    chromium = find_browser(browser)
    if piloting:
        await run_with_model(piloting, only, chromium, transcripts)
        return 0
    products, tasks = choose(only, PRODUCTS, TASKS)
    results: dict[str, Results] = {product: {} for product in products}
    for task in tasks:
        for product in products:
            result, transcript = await attempt(TASKS[task], PRODUCTS[product], chromium)
            results[product][task] = result
            progress(f"{task}, {product}: {result}" + (f": {result.fault}" if result.fault else ""))
            if transcripts:
                write_transcript(transcripts, task, product, transcript)

    print(f"Calls / tokens read / seconds. These are scripts, not models. {machine()}.\n")
    rows = [[task, *(str(results[product][task]) for product in products)] for task in tasks]
    print_table([["Task", *products], *rows, *_totals(results)])
    if SurefootFind.name not in results:
        return 0
    peers = {name: each for name, each in results.items() if not issubclass(PRODUCTS[name], Surefoot)}
    verdicts = judge(results[SurefootFind.name], peers)
    print_table([["Target", "Surefoot", "Met"], *([*cells, "yes" if met else "NO"] for *cells, met in verdicts)])
    return int(not all(met for *_, met in verdicts))


async def attempt(task: Task, product: type[Driver], browser: Path) -> tuple[Result, list[Exchange]]:
    """Run one task on a fresh site and a fresh server. Starting the browser is not counted: `baseline` times that."""
    async with task.site() as site, product.start(browser, *product.task_options) as driver:
        answer = fault = None
        await driver.open("about:blank")
        await driver.outcome()
        driver.transcript.clear()
        started = time.perf_counter()
        try:
            await driver.open(site.url)
            answer = await task.script(driver)
            await driver.finish()
        except Failure as failure:
            fault = str(failure)
        seconds = time.perf_counter() - started
        fault = fault or await task.fault(site, answer, driver.folder)
        wrong_writes = len(task.wrong_writes(site))
    calls = sum(exchange.tool is not None for exchange in driver.transcript)
    tokens = sum(count_tokens([exchange.text for exchange in driver.transcript]))
    return Result(fault, wrong_writes, calls, tokens, seconds), driver.transcript


def judge(ours: Results, peers: dict[str, Results]) -> list[tuple[str, str, bool]]:
    """Each target with Surefoot's figure, and whether it is met.

    A failed task is cheap or dear by accident, so each peer is compared over the tasks that both products passed.
    The peer that counts in a column is the one that Surefoot does worst against.
    """
    passed, wrong = len(_passed(ours)), sum(result.wrong_writes for result in ours.values())
    verdicts = [
        ("Every task passed", f"{passed} of {len(ours)}", passed == len(ours)),
        ("No wrong write", str(wrong), wrong == 0),
    ]
    for column, share in TARGETS.items():
        ratios = [
            (_sum(ours, column, shared) / _sum(theirs, column, shared), peer)
            for peer, theirs in peers.items()
            if (shared := _passed(ours) & _passed(theirs))
        ]
        if ratios:
            ratio, peer = max(ratios)
            verdicts.append((f"{column.capitalize()}: {share} × best peer", f"{ratio:.2f} × {peer}", ratio <= share))
    return verdicts


def _totals(results: dict[str, Results]) -> list[list[str]]:
    each = results.values()
    shared = set.intersection(*map(_passed, each))
    sums = [Result(None, 0, *(_sum(own, column, shared) for column in TARGETS)) for own in each]
    return [
        ["Passed", *(f"{len(_passed(own))} of {len(own)}" for own in each)],
        ["Wrong writes", *(str(sum(result.wrong_writes for result in own.values())) for own in each)],
        [f"Sum of the {len(shared)} that all passed", *map(str, sums)],
    ]


def _passed(results: Results) -> set[str]:
    return {task for task, result in results.items() if result.fault is None}


def _sum(results: Results, column: str, tasks: set[str]) -> Any:
    return sum(getattr(results[task], column) for task in tasks)
