"""Each action of the developer tools, from its arguments to its reply."""

import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any, cast

from surefoot import sdk
from surefoot.develop.arguments import Action, Develop
from surefoot.develop.locator import locator_of
from surefoot.engine.browser import calls
from surefoot.engine.browser.browser import Browser
from surefoot.engine.browser.tab import Tab
from surefoot.engine.features.develop import audits, comparing, emulating, storage
from surefoot.engine.features.develop.mocking import Mocks
from surefoot.engine.values.findings import Finding
from surefoot.engine.values.mocks import Mock
from surefoot.engine.values.quoting import counted, quote, quote_all
from surefoot.engine.values.results import Image
from surefoot.errors import InputError
from surefoot.render.diagnostics import framed
from surefoot.render.findings import render_audit, render_comparison
from surefoot.render.lines import fit, inert
from surefoot.render.view import notices

_MOST_MOCKS = 50


@dataclass(frozen=True, slots=True)
class Report:
    text: str
    """What a model is told."""
    findings: tuple[Finding, ...] = ()
    """Of an audit or a comparison, all of them."""
    data: Any = None
    """A speed audit's figures, a store's entries or one value, or a locator."""
    image: Image | None = None


async def develop(tab: sdk.Tab, action: Action, subject: str | None = None, /, **arguments: Any) -> Report:
    """Do what `browser_develop` does. `subject` is the action's first argument, such as the kind of audit."""
    return await perform(sdk.engine_browser(tab), sdk.engine_tab(tab), Develop.of(action, subject, arguments))


async def perform(browser: Browser, tab: Tab, given: Develop) -> Report:
    async with tab.hold():
        return tab.scrubbed(await _ACTIONS[given.action](browser, tab, given))


def look_lines(browser: Browser, tab: Tab) -> list[str]:
    """What is mocked and emulated in a tab."""
    mocks = [
        f"{_mock_text(each)}; used {counted(browser.feature(Mocks).uses(tab, each), 'time')}" for each in tab.look.mocks
    ]
    emulated = [f"Emulated in {tab.handle}: {', '.join(tab.look.emulate)}"] * bool(tab.look.emulate)
    return [*(f"Mock in {tab.handle}: {each}" for each in mocks), *emulated]


def _mock_text(mock: Mock) -> str:
    effect = "is aborted" if mock.abort else f"answers {mock.status or 200}" if mock.answers else "gets its real answer"
    return (
        f"{quote(mock.url)} {effect}"
        + f" after {mock.ms} ms" * bool(mock.ms)
        + f", {counted(mock.times or 0, 'time')} at most" * bool(mock.times)
    )


async def _mock(browser: Browser, tab: Tab, given: Develop) -> Report:
    mock = Mock(
        (given.url or "").strip(), given.status, given.body, given.ms or 0, given.times, abort=bool(given.value)
    )
    others = [each for each in tab.look.mocks if each.url != mock.url]
    if len(others) >= _MOST_MOCKS:
        raise InputError("bad_argument", f"A tab may have {_MOST_MOCKS} mocks. Use unmock.")
    await browser.feature(Mocks).set(tab, [*others, mock])
    seen = [each.request for each in tab.requests()[0]]
    unseen = seen and not any(mock.matches(each.method, each.url) for each in seen)
    advice = " No request so far would have matched." if unseen else " Reload or act to see it."
    return Report(f"From now on {_mock_text(mock)}.{advice}")


async def _unmock(browser: Browser, tab: Tab, given: Develop) -> Report:
    mocks, url = tab.look.mocks, "" if given.url == "all" else (given.url or "").strip()
    kept = [each for each in mocks if url and url not in (each.url, each.glob)]
    if url and len(kept) == len(mocks):
        known = f"There are: {quote_all([each.url for each in mocks])}." if mocks else "There are none."
        raise InputError("bad_argument", f"No mock in {tab.handle} has the url {quote(url, 80)}. {known}")
    await browser.feature(Mocks).set(tab, kept)
    return Report(f"Mocks removed: {len(mocks) - len(kept)}. Left: {len(kept)}.")


async def _emulate(_: Browser, tab: Tab, given: Develop) -> Report:
    """Several may be given at once, with commas between them."""
    wordings = filter(str.strip, re.split(r";|,(?!\s*-?\d)", given.value or ""))
    await emulating.emulate(tab, [*tab.look.emulate, *wordings])
    view = await calls.glance(tab)
    state = f"{tab.handle} emulates {', '.join(tab.look.emulate) or 'nothing'}"
    size = f", at {tab.look.size}" * bool(tab.look.size)
    return Report("\n".join([f"{state}{size}. What a page reads only as it loads needs a reload.", *notices(view)]))


async def _storage(_: Browser, tab: Tab, given: Develop) -> Report:
    store, key, budget = cast(storage.Store, given.value), given.key, tab.settings.budget
    held = await storage.entries(tab, store, (key, given.body) if key and given.body is not None else None)
    name = "cookies" if store == "cookies" else f"{store} storage"
    if key is None:
        lines = [f"{quote(each, 80)} = {quote(value, 120)}" for each, value in held.items()]
        return Report(fit(lines or [f"Nothing is in {name}."], budget), data=held)
    if given.body is not None:
        return Report(
            f"{quote(key, 80)} is {'now' if key in held else 'not'} in {name}. A page may need a reload to notice."
        )
    if key not in held:
        return Report(f"{quote(key, 80)} is not in {name}.{f' There are: {quote_all(list(held))}.' * bool(held)}")
    return Report(framed(held[key], budget), data=held[key])


async def _audit(browser: Browser, tab: Tab, given: Develop) -> Report:
    if given.path and not given.path.lower().endswith(".json"):
        raise InputError("bad_argument", "A trace is JSON. Give a path such as trace.json.")
    kind = cast(audits.Kind, given.value)
    trace = browser.files.destination(given.path, "a performance trace") if given.path else None
    audit = await browser.feature(audits.Audits).run(tab, kind, given.target, trace.path if trace else None)
    if trace:
        trace.note_written()
    saved = f"\nTrace saved: {inert(str(trace))}. Open it in DevTools' Performance panel." * bool(trace)
    return Report(render_audit(kind, audit, tab.settings.budget) + saved, audit.findings, audit.figures or None)


async def _compare(_: Browser, tab: Tab, given: Develop) -> Report:
    comparison = await comparing.compare(tab, given.path or "", given.target, anew=bool(given.value))
    return Report(
        render_comparison(comparison, tab.settings.budget), comparison.findings, comparison.share, comparison.image
    )


async def _locator(_: Browser, tab: Tab, given: Develop) -> Report:
    locator = await locator_of(tab, given.target or "", python=given.value == "python")
    return Report(locator, data=locator)


_ACTIONS: dict[Action, Callable[[Browser, Tab, Develop], Awaitable[Report]]] = {
    "mock": _mock,
    "unmock": _unmock,
    "emulate": _emulate,
    "storage": _storage,
    "audit": _audit,
    "compare": _compare,
    "locator": _locator,
}
