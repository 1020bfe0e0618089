"""The tool for tabs and sessions."""

from typing import ClassVar, Literal

from pydantic import Field

from surefoot.engine.browser import user_tabs
from surefoot.engine.browser.tab import Tab
from surefoot.engine.browser.user_tabs import TheirTab
from surefoot.engine.values.quoting import quote
from surefoot.errors import InputError
from surefoot.render.lines import address, cut, size
from surefoot.tools.browsing import reply_for
from surefoot.tools.tool import Reply, TabArguments, Tool
from surefoot.tools.workspace import Workspace

_TAKING = 'The person\'s tabs. To take one, switch with tab set to its handle, "active" or words of its title:'
_MOST_CANDIDATES = 10


class Tabs(TabArguments):
    synonyms: ClassVar = {"select": "switch", "take": "switch"}

    action: Literal["list", "switch", "close"] = "list"
    session: str | None = Field(None, description="close: this whole session")


async def tabs(workspace: Workspace, given: Tabs) -> Reply:
    if given.action == "switch":
        tab = workspace.current = await _chosen(workspace, (given.tab or "").strip())
        return reply_for(tab, await tab.observe())
    lines = [await _close(workspace, given)] if given.action == "close" else []
    lines += await _our_lines(workspace)
    budget = workspace.settings.budget
    if workspace.settings.attached and given.action == "list":
        theirs = await user_tabs.their_tabs(workspace.browser.host)
        lines += _their_lines(theirs, budget - size("\n".join(lines)))
    return Reply(cut("\n".join(lines or ["No tab is open."]), budget))


async def _chosen(workspace: Workspace, name: str) -> Tab:
    host = workspace.browser.host
    if not name:
        raise InputError("bad_argument", "Give the tab to switch to, such as t2.")
    if name.lower() in host.tabs or not workspace.settings.attached:
        return workspace.browser.tab(name)
    theirs = await user_tabs.their_tabs(host)
    matches = user_tabs.named(theirs, name)
    if len(matches) == 1:
        return await user_tabs.borrow(host, matches[0])
    if matches:
        listed = "\n".join(map(_their_line, matches[:_MOST_CANDIDATES]))
        raise InputError("ambiguous_tab", f"{len(matches)} tabs match {quote(name)}. Give a handle:\n{listed}")
    if name.lower() == "active" and (ours := await user_tabs.our_tab_in_front(host)):
        return ours
    raise InputError("unknown_tab", f"No tab is known as {quote(name)}. List the tabs, and give a handle.")


async def _close(workspace: Workspace, given: Tabs) -> str:
    browser = workspace.browser
    doomed = browser.host.sessions.get(given.session) if given.session else workspace.tab(given.tab)
    if doomed is None:
        raise InputError("unknown_session", f"There is no session {quote(given.session or '')}. List the tabs.")
    await doomed.close()
    if workspace.current and workspace.current.closed and not workspace.return_to_opener():
        workspace.current = browser.tabs[-1] if browser.tabs else None
    if isinstance(doomed, Tab) and doomed.borrowed:
        return f"Gave {doomed.handle} back to the person. It stays open."
    return f"Closed {doomed.handle}."


async def _our_lines(workspace: Workspace) -> list[str]:
    browser = workspace.browser
    link, titles = browser.host.current_link, {}
    if link and link.alive:
        async with browser.host.idle.call(), link.in_time():
            targets = (await link.root.send("Target.getTargets"))["targetInfos"] if link.alive else []
        titles = {info["targetId"]: info["title"] for info in targets}
    return [_our_line(tab, titles.get(tab.driver.target_id, ""), workspace) for tab in browser.tabs]


def _our_line(tab: Tab, title: str, workspace: Workspace) -> str:
    words = [tab.handle, quote(tab.scrubbed(title), 60), address(tab.url, 100)]
    if len(workspace.browser.sessions) > 1:
        words.append(f"session {tab.session.handle}")
    if tab.opener:
        words.append(f"opened by {tab.opener.handle}")
    return " ".join(words + ["(the person's)"] * tab.borrowed + ["(current)"] * (tab is workspace.current))


def _their_lines(theirs: list[TheirTab], room: int) -> list[str]:
    lines = [_TAKING] if theirs else []
    for shown, line in enumerate(map(_their_line, theirs)):
        rest = f"More: {len(theirs) - shown} tabs. Switch with words of a title or an address to find one."
        if size("\n".join([*lines, line, rest])) >= room:
            return [*lines, rest]
        lines.append(line)
    return lines


def _their_line(tab: TheirTab) -> str:
    marks = ["(active)"] * tab.active + ["(shared with you)"] * tab.shared
    if tab.held_by is not None:
        marks.append(f"(held by {quote(tab.held_by, 60)})")
    return " ".join([tab.handle, quote(tab.title, 60), address(tab.url, 100), *marks])


TOOLS = (Tool("browser_tabs", "List, switch or close tabs and sessions.", Tabs, "write", tabs),)
