"""Listing tabs, which wakes none, and borrowing the person's own in a browser that we attached to."""

from dataclasses import dataclass

from surefoot.cdp.connection import Json
from surefoot.engine.browser.browser import Browser
from surefoot.engine.browser.link import Link
from surefoot.engine.browser.tab import Tab
from surefoot.engine.values.quoting import quote
from surefoot.errors import InputError, PolicyError

_WEB = ("http:", "https:")


@dataclass(frozen=True, slots=True)
class UserTab:
    handle: str
    """Such as "p3". It names this tab for as long as we run."""
    title: str
    url: str
    active: bool
    shared: bool
    """Whether the person has pointed it out, in the extension's popup."""
    held_by: str | None
    target_id: str


def _numbers(_: Browser) -> dict[str, int]:
    """The number in the handle of each of the person's tabs, by target id."""
    return {}


async def titles(browser: Browser) -> dict[Tab, str]:
    """Of our own tabs, also those whose pages hang. Starts nothing."""
    known = {}
    if link := browser.connector.live:
        async with browser.connector.idle.call(), link.in_time():
            targets = (await link.root.send("Target.getTargets"))["targetInfos"] if link.alive else []
        known = {info["targetId"]: info["title"] for info in targets}
    return {tab: tab.scrubbed(known.get(tab.driver.target_id, "")) for tab in browser.tabs}


async def list_tabs(browser: Browser) -> list[UserTab]:
    """Every tab that is not ours, the one in front first."""
    link = await browser.default_session.link()
    async with link.in_time():
        pages = [info for info in await _targets(link, "page") if not info.get("subtype")]
        fronts = await _fronts(link)
    ours = {tab.driver.target_id for tab in browser.tabs}
    redact, numbers, tabs = browser.secrets.redact, browser.feature(_numbers), []
    for info in pages:
        if (target_id := info["targetId"]) not in ours:
            number = numbers.setdefault(target_id, len(numbers) + 1)
            taken = link.tab_locks and info["attached"] and link.tab_locks.is_taken(target_id)
            holder = "another agent" if taken else info.get("heldBy")
            active = info.get("active", (info["url"], info["title"]) in fronts)
            title, url = redact(info["title"]), redact(info["url"])
            tabs.append(UserTab(f"p{number}", title, url, active, info.get("shared", False), holder, target_id))
    return sorted(tabs, key=lambda tab: (not tab.active, not tab.shared))


def named(tabs: list[UserTab], name: str) -> list[UserTab]:
    """The tabs that `name` may mean: a handle, "active", or a part of the title or the address."""
    name = name.strip().lower()
    if name == "active":
        return [tab for tab in tabs if tab.active]
    if name[:1] in ("p", "t") and name[1:].isdigit():
        return [tab for tab in tabs if tab.handle == name]
    exact = [tab for tab in tabs if name in (tab.title.lower(), tab.url.lower())]
    return exact or [tab for tab in tabs if name in tab.title.lower() or name in tab.url.lower()]


async def our_tab_in_front(browser: Browser) -> Tab | None:
    link = await browser.default_session.link()
    async with link.in_time():
        pages, fronts = await _targets(link, "page"), await _fronts(link)
    ids = [info["targetId"] for info in pages if info.get("active", (info["url"], info["title"]) in fronts)]
    return next((tab for tab in browser.tabs if tab.driver.target_id in ids), None)


async def borrow(browser: Browser, theirs: UserTab) -> Tab:
    """Take a tab as it stands. Closing it, or leaving, only gives it back."""
    if theirs.held_by is not None:
        raise InputError("tab_held", f"{theirs.handle} is held by {quote(theirs.held_by)}. Open a tab of your own.")
    # The browser's own pages show saved passwords and change its settings, and a file would get past --allow-file.
    if not theirs.url.startswith(_WEB) and theirs.url != "about:blank":
        raise PolicyError("scheme_denied", f"{theirs.handle} is not a web page. Choose another, or open a new tab.")
    session = browser.default_session
    link = await session.link()
    with browser.room_for_tab():
        async with link.in_time():
            driver = await link.attach(theirs.target_id)
    # Two calls may have asked for it at once.
    return browser.find_tab(driver.handle) or browser.add_tab(session, driver, borrowed=True)


async def _targets(link: Link, kind: str) -> list[Json]:
    infos = (await link.root.send("Target.getTargets", filter=[{"type": kind}]))["targetInfos"]
    return [info for info in infos if info["type"] == kind]


async def _fronts(link: Link) -> set[tuple[str, str]]:
    """Over a debugging port, the address and title of the tab in front of each window. Older browsers do not say."""
    strips = [] if link.can.tells_front_tab else await _targets(link, "tab")
    return {(info["url"], info["title"]) for info in strips if info.get("embedderData", {}).get("tabActive")}
