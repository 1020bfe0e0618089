"""Audits of a page, each held against the last of its kind."""

from collections import Counter
from dataclasses import replace
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Literal
from urllib.parse import urlsplit
from weakref import WeakKeyDictionary

from surefoot.engine.act.targets import region_named
from surefoot.engine.browser.browser import Browser
from surefoot.engine.browser.tab import Tab
from surefoot.engine.features.develop.speed import measure_speed, was_measured
from surefoot.engine.observe.findings import findings_from
from surefoot.engine.values.findings import SEVERITIES, Audit, Finding
from surefoot.extras import missing_extra

Kind = Literal["accessibility", "layout", "speed"]
_SECONDS = 50


@cache
def _axe_source() -> str:
    """Its package is not imported, since that would import Playwright."""
    package = find_spec("axe_playwright_python")
    if not (package and package.origin):
        raise missing_extra("The accessibility audit", "audit")
    return Path(package.origin).with_name("axe.min.js").read_text(encoding="utf-8")


class Audits:
    def __init__(self, _: Browser) -> None:
        self._latest: WeakKeyDictionary[Tab, dict[tuple[str, ...], Audit]] = WeakKeyDictionary()

    async def run(self, tab: Tab, kind: Kind, target: str | None = None, trace: Path | None = None) -> Audit:
        async with tab.hold():
            audit = await (measure_speed(tab, trace) if kind == "speed" else _examine(tab, kind, target))
        subject = kind, target or "", *urlsplit(tab.url)[1:3]
        audit = tab.scrubbed(
            replace(audit, findings=tuple(sorted(audit.findings, key=lambda each: SEVERITIES.index(each.severity))))
        )
        earlier = self._latest.setdefault(tab, {}).get(subject)
        self._latest[tab][subject] = audit
        if earlier is None:
            return audit
        fresh = _lacking(audit.findings, earlier.findings)
        findings = tuple(replace(each, new=each in fresh) for each in audit.findings)
        mended = _lacking(earlier.findings, audit.findings)
        if kind == "speed":  # A figure that is still bad is not mended by having another cause.
            bad = {each.rule for each in findings}
            mended = tuple(each for each in mended if was_measured(audit, each.rule) and each.rule not in bad)
        return replace(audit, findings=findings, mended=mended, earlier_figures=earlier.figures)


async def _examine(tab: Tab, kind: Kind, target: str | None) -> Audit:
    async with tab.call(seconds=max(_SECONDS, tab.settings.call_timeout)) as driver:
        subject = await region_named(driver, target)
        document = subject.document if subject else await driver.document()
        region = driver.region(subject or document)
        if kind == "layout":
            return Audit(findings_from(driver, document, await region.layout_faults()))
        await driver.race(document.run(f"if (!globalThis.axe?.run) {{{_axe_source()}\n}}"))
        return Audit(findings_from(driver, document, await region.accessibility_faults()))


def _lacking(these: tuple[Finding, ...], others: tuple[Finding, ...]) -> tuple[Finding, ...]:
    """An edit moves elements about, so one that is not in its place is known by its selector."""
    places = {(each.rule, each.place) for each in these} & {(each.rule, each.place) for each in others}
    spare = Counter((each.rule, each.selector) for each in others if (each.rule, each.place) not in places)
    lacking = []
    for each in (each for each in these if (each.rule, each.place) not in places):
        spare[each.rule, each.selector] -= 1
        lacking += [each] * (spare[each.rule, each.selector] < 0)
    return tuple(lacking)
