"""The tool for tabs and sessions."""

from typing import ClassVar, Literal

from pydantic import Field

from surefoot.cdp.connection import Json
from surefoot.engine.tab import Tab
from surefoot.engine.wording import clip, quote
from surefoot.errors import InputError
from surefoot.render.lines import cut
from surefoot.tools.browsing import reply_for
from surefoot.tools.tool import Reply, TabArguments, Tool
from surefoot.tools.workspace import Workspace


class Tabs(TabArguments):
    synonyms: ClassVar = {"select": "switch", "take": "switch"}

    action: Literal["list", "switch", "close"] = "list"
    session: str | None = Field(None, description="close: this whole session")


async def tabs(workspace: Workspace, given: Tabs) -> Reply:
    browser = workspace.browser
    if given.action == "switch":
        if not given.tab:
            raise InputError("bad_argument", "Give the tab to switch to, such as t2.")
        tab = workspace.current = browser.tab(given.tab)
        return reply_for(tab, await tab.observe())
    closed = []
    if given.action == "close":
        doomed = browser.host.sessions.get(given.session) if given.session else workspace.tab(given.tab)
        if doomed is None:
            raise InputError("unknown_session", f"There is no session {quote(given.session or '')}. List the tabs.")
        await doomed.close()
        if workspace.current and workspace.current.closed and not workspace.return_to_opener():
            workspace.current = browser.tabs[-1] if browser.tabs else None
        closed = [f"Closed {doomed.handle}."]
    link = browser.host.current_link
    targets = (await link.root.send("Target.getTargets"))["targetInfos"] if link and link.alive else []
    titles: dict[str, Json] = {info["targetId"]: info for info in targets}
    lines = [_line(tab, titles.get(tab.driver.target_id, {}), workspace) for tab in browser.tabs]
    return Reply(cut("\n".join([*closed, *(lines or ["No tab is open."])]), workspace.settings.budget))


def _line(tab: Tab, info: Json, workspace: Workspace) -> str:
    words = [tab.handle, quote(tab.scrubbed(info.get("title", "")), 60), clip(tab.url, 100)]
    if len(workspace.browser.sessions) > 1:
        words.append(f"session {tab.session.handle}")
    if tab.opener:
        words.append(f"opened by {tab.opener.handle}")
    return " ".join(words + ["(current)"] * (tab is workspace.current))


TOOLS = (Tool("browser_tabs", "List, switch or close tabs and sessions.", Tabs, "write", tabs),)
