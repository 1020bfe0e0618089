"""The tool for tabs and sessions."""

from typing import ClassVar, Literal

from pydantic import Field

from surefoot.engine.browser import calls
from surefoot.engine.browser.tab import Tab
from surefoot.engine.features import user_tabs
from surefoot.engine.features.user_tabs import UserTab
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
        return reply_for(workspace, tab, await calls.observe(tab))
    lines = [await _close(workspace, given)] if given.action == "close" else []
    lines += [_our_line(tab, title, workspace) for tab, title in (await user_tabs.titles(workspace.browser)).items()]
    budget = workspace.settings.budget
    if workspace.settings.attached and given.action == "list":
        theirs = await user_tabs.list_tabs(workspace.browser)
        lines += _their_lines(theirs, budget - size("\n".join(lines)))
    return Reply(cut("\n".join(lines or ["No tab is open."]), budget))


async def _chosen(workspace: Workspace, name: str) -> Tab:
    browser = workspace.browser
    if not name:
        raise InputError("bad_argument", "Give the tab to switch to, such as t2.")
    if browser.find_tab(name.lower()) or not workspace.settings.attached:
        return browser.tab(name)
    theirs = await user_tabs.list_tabs(browser)
    matches = user_tabs.named(theirs, name)
    if len(matches) == 1:
        return await user_tabs.borrow(browser, matches[0])
    if matches:
        listed = "\n".join(map(_their_line, matches[:_MOST_CANDIDATES]))
        raise InputError("ambiguous_tab", f"{len(matches)} tabs match {quote(name)}. Give a handle:\n{listed}")
    if name.lower() == "active" and (ours := await user_tabs.our_tab_in_front(browser)):
        return ours
    raise InputError("unknown_tab", f"No tab is known as {quote(name)}. List the tabs, and give a handle.")


async def _close(workspace: Workspace, given: Tabs) -> str:
    browser = workspace.browser
    if given.session:
        session = next((each for each in browser.sessions if each.handle == given.session), None)
        if session is None:
            raise InputError("unknown_session", f"There is no session {quote(given.session)}. List the tabs.")
        await browser.close_session(session)
        text = f"Closed {session.handle}."
    else:
        tab = workspace.tab(given.tab)
        await tab.close()
        text = f"Gave {tab.handle} back to the person. It stays open." if tab.borrowed else f"Closed {tab.handle}."
    if workspace.current and workspace.current.closed and not workspace.return_to_opener():
        workspace.current = browser.tabs[-1] if browser.tabs else None
    return text


def _our_line(tab: Tab, title: str, workspace: Workspace) -> str:
    words = [tab.handle, quote(title, 60), address(tab.url, 100)]
    if len(workspace.browser.sessions) > 1:
        words.append(f"session {tab.session.handle}")
    if tab.opener:
        words.append(f"opened by {tab.opener.handle}")
    return " ".join(words + ["(the person's)"] * tab.borrowed + ["(current)"] * (tab is workspace.current))


def _their_lines(theirs: list[UserTab], room: int) -> list[str]:
    lines = [_TAKING] if theirs else []
    for shown, line in enumerate(map(_their_line, theirs)):
        rest = f"More: {len(theirs) - shown} tabs. Switch with words of a title or an address to find one."
        if size("\n".join([*lines, line, rest])) >= room:
            return [*lines, rest]
        lines.append(line)
    return lines


def _their_line(tab: UserTab) -> str:
    marks = ["(active)"] * tab.active + ["(shared with you)"] * tab.shared
    if tab.held_by is not None:
        marks.append(f"(held by {quote(tab.held_by, 60)})")
    return " ".join([tab.handle, quote(tab.title, 60), address(tab.url, 100), *marks])


TOOLS = (Tool("browser_tabs", "List, switch or close tabs and sessions.", Tabs, "write", tabs),)
