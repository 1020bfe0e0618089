"""How fast a page loads and answers, and what is to blame."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import replace
from pathlib import Path

from surefoot.cdp.connection import Json
from surefoot.engine.browser.tab import Tab
from surefoot.engine.driver.driver import Driver
from surefoot.engine.driver.logged_text import place_of
from surefoot.engine.driver.page_facts import Vital
from surefoot.engine.driver.streams import read_stream
from surefoot.engine.features.develop.loading import Load, watch_load
from surefoot.engine.observe.findings import blaming
from surefoot.engine.values.diagnostics import Place
from surefoot.engine.values.findings import Audit, Finding, Severity
from surefoot.storage import write_atomic

_LIMITS = {"LCP": (2500, 4000), "CLS": (0.1, 0.25), "TTFB": (800, 1800), "INP": (200, 500), "Long tasks": (200, 600)}
"""Up to the first a figure is good, and beyond the second it is poor. Long tasks count by the time that they block."""
_SECONDS = 50
_LARGEST_TRACE = 256 * 2**20
_TRACED = [
    "devtools.timeline", "loading", "blink.user_timing", "v8.execute", "disabled-by-default-devtools.timeline",
    "disabled-by-default-devtools.timeline.frame", "disabled-by-default-v8.cpu_profiler",
]  # fmt: skip


async def measure_speed(tab: Tab, trace: Path | None) -> Audit:
    """Loads the page again, from its top and without the cache."""
    async with tab.call(seconds=max(_SECONDS, tab.settings.call_timeout)) as driver, AsyncExitStack() as stack:
        document, found = await driver.document(), {}
        if answer := await driver.page(document).slowest_input():
            finding = blaming(driver, document, _finding("INP", answer), answer["element"])
            found["INP"] = answer, replace(finding, control=finding.control and replace(finding.control, ref=""))
        if trace:
            tab.session.policy.check_artifact("A trace")
            await stack.enter_async_context(_tracing(driver, trace))
        load, profile = await _profiled_load(driver)
        if tasks := load.figures.get("Long tasks"):
            tasks["detail"] += (
                await _busiest_code(driver, profile) if profile else "; the extension cannot profile them"
            )
        document = await driver.document()
        for name, vital in load.figures.items():
            found[name] = vital, blaming(driver, document, _finding(name, vital), vital["element"])
        tab.record_other("the reload of a speed audit")
    figures = {name: found[name][0]["value"] for name in _LIMITS if name in found}
    # What is good is still told with its cause, but is no finding.
    causes = tuple(found[name][1] for name in figures)
    findings = tuple(each for each in causes if each.severity != "minor")
    pending = tuple(each.label for each in load.pending)
    return Audit(findings, figures=figures, causes=causes, pending=pending)


def was_measured(audit: Audit, rule: str) -> bool:
    """Whether a speed audit has the whole figure, without which an earlier finding is not known to be mended."""
    return rule in (*audit.figures, "Long tasks") and (not audit.pending or rule in ("TTFB", "INP"))


def _finding(name: str, vital: Vital) -> Finding:
    good, poor = _LIMITS[name]
    severity: Severity = "minor" if vital["value"] <= good else "moderate" if vital["value"] <= poor else "serious"
    problem = {"minor": "good", "moderate": "needs work", "serious": "poor"}[severity]
    return Finding(name, severity, problem, vital["detail"])


async def _profiled_load(driver: Driver) -> tuple[Load, Json | None]:
    channel = driver.channel
    async with driver.source_maps.held_back():  # Looking for a map would slow the page.
        if driver.settings.extension:  # No extension is given the profiler.
            return await watch_load(driver), None
        try:
            channel.send("Profiler.enable")
            await driver.race(channel.send("Profiler.start"))
            return await watch_load(driver), (await driver.race(channel.send("Profiler.stop")))["profile"]
        finally:
            channel.send("Profiler.disable")


async def _busiest_code(driver: Driver, profile: Json) -> str:
    """A library's time counts to the site's own function that called it."""
    nodes = {node["id"]: node for node in profile["nodes"]}
    parents = {child: node["id"] for node in nodes.values() for child in node.get("children", ())}
    scripted = {number: node["callFrame"] for number, node in nodes.items() if node["callFrame"]["url"]}
    places, scripts = list(map(place_of, scripted.values())), {each["scriptId"] for each in scripted.values()}
    originals = await driver.source_maps.originals(places, scripts, driver.channel, driver.main)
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
