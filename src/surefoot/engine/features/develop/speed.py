"""How fast a page loads and answers, and what is to blame."""

import asyncio
import time
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import replace
from pathlib import Path

from surefoot.cdp.connection import Json
from surefoot.engine.act.settling import settling
from surefoot.engine.browser.tab import Tab
from surefoot.engine.driver import navigation
from surefoot.engine.driver.driver import RESERVE, Driver
from surefoot.engine.driver.logged_text import place_of
from surefoot.engine.driver.page_facts import Vital, Vitals
from surefoot.engine.driver.streams import read_stream
from surefoot.engine.observe.findings import blaming
from surefoot.engine.values.diagnostics import Place
from surefoot.engine.values.findings import Audit, Finding, Severity
from surefoot.storage import write_atomic

_LIMITS = {"LCP": (2500, 4000), "CLS": (0.1, 0.25), "TTFB": (800, 1800), "INP": (200, 500), "Long tasks": (200, 600)}
"""Up to the first a figure is good, and beyond the second it is poor. Long tasks count by the time that they block."""
_SECONDS = 50
_QUIET = 1.5
"""The load has ended when the page has not asked for anything, painted anything larger or shifted for this long."""
_LONGEST_LOAD = 10
_LARGEST_TRACE = 256 * 2**20
_TRACED = [
    "devtools.timeline", "loading", "blink.user_timing", "v8.execute", "disabled-by-default-devtools.timeline",
    "disabled-by-default-devtools.timeline.frame", "disabled-by-default-v8.cpu_profiler",
]  # fmt: skip


async def measure_speed(tab: Tab, trace: Path | None) -> Audit:
    """Loads the page again, without the cache."""
    async with tab.call(seconds=max(_SECONDS, tab.settings.call_timeout)) as driver, AsyncExitStack() as stack:
        document, found = await driver.document(), {}
        if answer := await driver.page(document).slowest_input():
            finding = blaming(driver, document, _finding("INP", answer), answer["element"])
            found["INP"] = answer, replace(finding, control=finding.control and replace(finding.control, ref=""))
        if trace:
            tab.session.policy.check_artifact("A trace")
            await stack.enter_async_context(_tracing(driver, trace))
        vitals, profile = await _load(driver)
        if tasks := vitals["figures"].get("Long tasks"):
            tasks["detail"] += (
                await _busiest_code(driver, profile) if profile else "; the extension cannot profile them"
            )
        document = await driver.document()
        for name, vital in vitals["figures"].items():
            found[name] = vital, blaming(driver, document, _finding(name, vital), vital["element"])
        tab.record_other("the reload of a speed audit")
    figures = {name: found[name][0]["value"] for name in _LIMITS if name in found}
    # What is good is still told with its cause, but is no finding.
    causes = tuple(found[name][1] for name in figures)
    return Audit(tuple(each for each in causes if each.severity != "minor"), figures=figures, causes=causes)


def _finding(name: str, vital: Vital) -> Finding:
    good, poor = _LIMITS[name]
    severity: Severity = "minor" if vital["value"] <= good else "moderate" if vital["value"] <= poor else "serious"
    problem = {"minor": "good", "moderate": "needs work", "serious": "poor"}[severity]
    return Finding(name, severity, problem, vital["detail"])


async def _load(driver: Driver) -> tuple[Vitals, Json | None]:
    channel = driver.channel
    try:
        channel.send("Network.setCacheDisabled", cacheDisabled=True)
        if profiling := not driver.settings.extension:  # No extension is given the profiler.
            channel.send("Profiler.enable")
            await driver.race(channel.send("Profiler.start"))
        async with settling(driver, "open"):
            await navigation.travel(driver, "reload")
        until = min(time.monotonic() + _LONGEST_LOAD, driver.deadline - 3 * RESERVE)
        while True:
            vitals = await (await driver.top()).load_vitals()
            pictures = (each for each in driver.network.exchanges if each.type in ("Image", "Font", "Script"))
            if (
                vitals["quietFor"] >= _QUIET * 1000 and all(each.ended for each in pictures)
            ) or time.monotonic() > until:
                return vitals, (await driver.race(channel.send("Profiler.stop")))["profile"] if profiling else None
            await driver.changed(0.25)
    finally:
        channel.send("Profiler.disable")
        channel.send("Network.setCacheDisabled", cacheDisabled=False)


async def _busiest_code(driver: Driver, profile: Json) -> str:
    """A library's time counts to the site's own function that called it."""
    nodes = {node["id"]: node for node in profile["nodes"]}
    parents = {child: node["id"] for node in nodes.values() for child in node.get("children", ())}
    scripted = [number for number, node in nodes.items() if node["callFrame"]["url"].startswith("http")]
    originals = await driver.source_maps.originals(
        [place_of(nodes[each]["callFrame"]) for each in scripted], driver.main
    )
    own = {number: place for number, place in zip(scripted, originals, strict=True) if not place.library}
    spent: Counter[Place] = Counter()
    for number, microseconds in zip(profile["samples"], profile["timeDeltas"], strict=True):
        while number is not None and number not in own:
            number = parents.get(number)
        if number is not None:
            spent[own[number]] += microseconds
    told = (
        f"; {total / 1000:.0f} ms in {place.function or 'a function'} at {place}"
        for place, total in spent.most_common(2)
        if total > 20_000
    )
    return "".join(told) or "; little of that in the site's own code"


@asynccontextmanager
async def _tracing(driver: Driver, path: Path) -> AsyncIterator[None]:
    channel = driver.channel
    complete: asyncio.Future[Json] = asyncio.get_running_loop().create_future()
    await channel.send("Tracing.start", transferMode="ReturnAsStream", traceConfig={"includedCategories": _TRACED})
    unsubscribe = channel.on("Tracing.tracingComplete", complete.set_result)
    try:
        try:
            yield
        finally:
            channel.send("Tracing.end")
        data = await read_stream(channel, (await driver.race(complete))["stream"], "trace", _LARGEST_TRACE)
    finally:
        unsubscribe()
    await asyncio.to_thread(write_atomic, path, data)
