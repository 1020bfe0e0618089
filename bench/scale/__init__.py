"""Very large pages: replies keep their budget, a view stays quick, and searching grows no faster than the page."""

import asyncio
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from aiohttp import web
from cyclopts import Parameter

from bench.browser import find_browser, write_wrapper
from bench.client import CALL_TIMEOUT, Failure
from bench.drivers import AgentBrowser, DevTools, Driver, Playwright, Surefoot
from bench.measures import Stopwatch
from bench.report import choose, machine, print_table, progress
from bench.scale.pages import HEADING, NEEDLE, QUERY, SHAPES, Shape, document
from surefoot.cdp.connection import Disconnected
from surefoot.settings import Settings
from tests.support.loopback import serve_app
from tests.support.own_chrome import attach, own_chrome

PEERS = (Playwright, DevTools, AgentBrowser)
BUDGET = Settings().budget
OBSERVE_MS = 250
FACTOR = 10
MOST_GROWTH = FACTOR * 1.5
"""Linear, with room for noise. Quadratic work would grow a hundredfold."""

_CALLS = {
    "observe": ("browser_observe", {}, HEADING),
    "find": ("browser_observe", {"find": QUERY}, NEEDLE),
    "read": ("browser_read", {}, HEADING),
    "read query": ("browser_read", {"query": QUERY}, NEEDLE),
}
"""Each with the text that its reply must have, so that a quick wrong answer does not count."""


@dataclass(frozen=True)
class Figures:
    milliseconds: dict[str, float]
    largest_reply: int


async def main(
    *,
    only: Annotated[list[str] | None, Parameter(consume_multiple=True, negative=())] = None,
    rounds: int = 5,
    peers: Annotated[bool, Parameter(negative=())] = False,
    browser: Path | None = None,
) -> int:
    """Time observe, find and read on very large pages, and on a tenth of each. Exits with 1 on a miss.

    Parameters
    ----------
    only
        The pages to run: nodes, table, frames, nesting.
    rounds
        How many calls each median is taken over.
    peers
        Also time each peer's snapshot of the full-size page.
    browser
        The Chromium that every product drives.
    """
    if rounds < 1:
        raise SystemExit("--rounds must be at least 1.")
    (names,) = choose(only, SHAPES)
    chromium = find_browser(browser)
    table = [["Page", "Largest reply", *_CALLS, *(f"{peer.name} snapshot" for peer in PEERS if peers)]]
    notes: list[str] = []
    misses: list[str] = []
    async with serve_app(_site()) as origin:
        for name in names:
            shape = SHAPES[name]
            size = await _largest_possible(chromium, f"{origin}/{name}", shape)
            if size < shape.size:
                notes.append(f"Chromium alone cannot lay out {shape.size:,} {shape.unit}, so {size:,} were measured.")
            label, urls = f"{size:,} {shape.unit}", [f"{origin}/{name}/{each}" for each in (size // FACTOR, size)]
            try:
                small, large = [await _measure(chromium, url, rounds) for url in urls]
            except Failure as failure:
                misses.append(f"{label}: {failure}")
                continue
            others = [await _snapshot(peer, chromium, urls[1], rounds) for peer in PEERS if peers]
            table.append([f"{size // FACTOR:,} {shape.unit}", *_cells(small), *[""] * len(others)])
            table.append([label, *_cells(large, small), *others])
            misses += [f"{label}: {miss}" for miss in judge(small, large)]
            progress(" | ".join(table[-1]))

    print(f"Median milliseconds of {rounds} calls, with the growth from a tenth of the size. {machine()}.\n")
    print_table(table)
    print("\n".join([*notes, *(f"Missed at {miss}" for miss in misses)]) or "Every target is met.")
    return int(bool(misses))


def judge(small: Figures, large: Figures) -> list[str]:
    """The targets that are missed."""
    misses = []
    if (largest := max(small.largest_reply, large.largest_reply)) > BUDGET:
        misses.append(f"a reply of {largest:,} bytes, over the budget of {BUDGET:,}")
    if (taken := large.milliseconds["observe"]) >= OBSERVE_MS:
        misses.append(f"observe took {taken:,.0f} ms, not under {OBSERVE_MS}")
    for call in ("find", "read", "read query"):
        if (growth := large.milliseconds[call] / small.milliseconds[call]) > MOST_GROWTH:
            misses.append(f"{call} grew {growth:.0f} times for {FACTOR} times the page")
    return misses


def _site() -> web.Application:
    async def page(request: web.Request) -> web.Response:
        body = SHAPES[request.match_info["shape"]].body(int(request.match_info["size"]))
        return web.Response(text=document(body), content_type="text/html")

    app = web.Application()
    app.router.add_get(r"/{shape}/{size:\d+}", page)
    return app


async def _largest_possible(browser: Path, folder_url: str, shape: Shape) -> int:
    """The full size, or else the first half of a half that the browser survives with no product in it."""
    size = shape.size
    while not await _lays_out(browser, f"{folder_url}/{size}"):
        size //= 2
        if size < FACTOR:
            raise SystemExit(f"The browser cannot show {folder_url} at any size.")
    return size


async def _lays_out(browser: Path, url: str) -> bool:
    with tempfile.TemporaryDirectory(prefix="bench-", ignore_cleanup_errors=True) as folder:
        async with own_chrome(browser=write_wrapper(browser, Path(folder))) as chrome:
            target = await chrome.cdp.root.send("Target.createTarget", url="about:blank")
            page = await attach(chrome.cdp, target["targetId"])
            outcome: asyncio.Queue[bool] = asyncio.Queue()
            page.on("Inspector.targetCrashed", lambda _: outcome.put_nowait(False))
            page.on("Runtime.bindingCalled", lambda _: outcome.put_nowait(True))
            drawn = "onload = () => requestAnimationFrame(() => requestAnimationFrame(() => drawn('')))"
            try:
                for domain in ("Inspector", "Page", "Runtime"):
                    await page.send(f"{domain}.enable")
                await page.send("Runtime.addBinding", name="drawn")
                await page.send("Page.addScriptToEvaluateOnNewDocument", source=f"if (top === self) {drawn}")
                page.send("Page.navigate", url=url)
                return await asyncio.wait_for(outcome.get(), CALL_TIMEOUT)
            except (TimeoutError, Disconnected):
                return False


async def _measure(browser: Path, url: str, rounds: int) -> Figures:
    milliseconds = {}
    async with Surefoot.start(browser) as driver:
        await driver.open(url)
        for name, (tool, arguments, wanted) in _CALLS.items():
            watch = Stopwatch()
            for _ in range(rounds + 1):
                with watch.lap():
                    text = await driver.call(tool, **arguments)
                if wanted not in text:
                    raise Failure(f"{name} did not show {wanted!r}: {text[:200]!r}")
            milliseconds[name] = watch.median()
    return Figures(milliseconds, max(len(exchange.text.encode()) for exchange in driver.transcript))


async def _snapshot(peer: type[Driver], browser: Path, url: str, rounds: int) -> str:
    watch = Stopwatch()
    try:
        async with peer.start(browser) as driver:
            await driver.open(url)
            for _ in range(rounds + 1):
                with watch.lap():
                    view = await driver.observe()
    except Failure as failure:
        progress(f"{peer.name}: {failure}")
        return "failed"
    return f"{watch.median():,.0f} ({len(view.encode()):,} B)"


def _cells(figures: Figures, tenth: Figures | None = None) -> list[str]:
    times = [
        f"{taken:,.0f}" + (f" (×{taken / tenth.milliseconds[name]:.1f})" if tenth else "")
        for name, taken in figures.milliseconds.items()
    ]
    return [f"{figures.largest_reply:,} B", *times]
