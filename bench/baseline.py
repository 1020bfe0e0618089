"""Single calls and start-up: Surefoot beside three peers with their default settings, in one run."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter, validators

from bench import extension, measures
from bench.browser import find_browser
from bench.client import Failure
from bench.drivers import AgentBrowser, DevTools, Driver, Playwright, Surefoot
from bench.measures import Stage
from bench.report import choose, machine, print_table, progress

PRODUCTS: dict[str, type[Driver]] = {
    product.name: product for product in (Surefoot, Playwright, DevTools, AgentBrowser)
}
START_ALLOWANCE = 200
EXTENSION_ALLOWANCE = 25


@dataclass(frozen=True)
class Limit:
    """The most that Surefoot may take, and how that was arrived at. It is None when no peer was measured."""

    value: float | None
    reason: str


Goal = Callable[[float | None, Stage], Awaitable[Limit]]


def of_best_peer(share: float) -> Goal:
    async def goal(best: float | None, stage: Stage) -> Limit:
        return Limit(None if best is None else share * best, f"{share} × best peer")

    return goal


def at_most(value: int) -> Goal:
    async def goal(best: float | None, stage: Stage) -> Limit:
        return Limit(value, f"{value:,}")

    return goal


async def near_the_floor(best: float | None, stage: Stage) -> Limit:
    floor, sdk = await measures.floor_start(stage), await measures.sdk_import(stage)
    return Limit(floor + sdk + START_ALLOWANCE, f"floor {floor:,.0f} + SDK import {sdk:,.0f} + {START_ALLOWANCE}")


async def near_the_pipe(best: float | None, stage: Stage) -> Limit:
    pipe = await measures.click(Surefoot, stage)
    return Limit(pipe + EXTENSION_ALLOWANCE, f"our pipe {pipe:,.0f} + {EXTENSION_ALLOWANCE}")


@dataclass(frozen=True)
class Row:
    title: str
    measure: Callable[[type[Driver], Stage], Awaitable[float]]
    goal: Goal
    ours_only: bool = False


ROWS = {
    "click": Row("Click and see the result, ms", measures.click, of_best_peer(0.5)),
    "extension": Row("The same through the extension, ms", extension.click, near_the_pipe, ours_only=True),
    "form": Row("Fill 6 fields, submit, see the result, ms", measures.form, of_best_peer(0.4)),
    "open": Row("Open the large page and see it, ms", measures.open_large, of_best_peer(0.5)),
    "observe": Row("Observe it again, ms", measures.observe_large, of_best_peer(0.05)),
    "view-tokens": Row("Tokens in that view", measures.view_tokens, at_most(2000)),
    "tool-tokens": Row("Tokens in the tool list and instructions", measures.tool_tokens, at_most(3000)),
    "start": Row("Process start to first view, ms", measures.start, near_the_floor),
}


async def main(
    *,
    pages: Path | None = None,
    only: Annotated[list[str] | None, Parameter(consume_multiple=True, negative=())] = None,
    rounds: Annotated[int, Parameter(validator=validators.Number(gte=1))] = 7,
    browser: Path | None = None,
) -> int:
    """Time single calls and start-up beside three peers. Exits with 1 if a target is missed or a product fails.

    Parameters
    ----------
    pages
        A folder of saved pages, of which the largest is used. The default is a page of Debian's python3.11-doc.
    only
        Products (surefoot, playwright, devtools, agent-browser) and rows (click, extension, form, open, observe,
        view-tokens, tool-tokens, start) to run.
    rounds
        Timings behind each median.
    browser
        The Chromium that every product drives.
    """
    products, rows = choose(only, PRODUCTS, ROWS)
    table = [["Work", *products, "Ratio to best peer", "Target", "Met"]]
    async with measures.set_stage(find_browser(browser), rounds, pages) as stage:
        for row in rows:
            table.append(await _run_row(row, products, stage))
    print(f"Medians of {rounds}. Large page: {stage.large_url.rpartition('/')[2]}. {machine()}.\n")
    print_table(table)
    return int(any(cells[-1] == "NO" or "failed" in cells for cells in table))


async def _run_row(name: str, products: list[str], stage: Stage) -> list[str]:
    row = ROWS[name]
    figures: dict[str, float] = {}
    entrants = [product for product in products if product == Surefoot.name or not row.ours_only]
    for product in entrants:
        try:
            figures[product] = await row.measure(PRODUCTS[product], stage)
            progress(f"{name}, {product}: {figures[product]:,.1f}")
        except Failure as failure:
            progress(f"{name}, {product} failed: {failure}")
    cells = [f"{figures[each]:,.0f}" if each in figures else "failed" * (each in entrants) for each in products]
    ours = figures.pop(Surefoot.name, None)
    best = min(figures.values(), default=None)
    limit = await row.goal(best, stage)
    ratio = "" if ours is None or best is None else f"{ours / best:.3f}"
    met = "" if ours is None or limit.value is None else "yes" if ours <= limit.value else "NO"
    return [row.title, *cells, ratio, limit.reason, met]
