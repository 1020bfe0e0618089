"""The tool that looks under the hood."""

from typing import Literal

from surefoot.engine.wording import quote
from surefoot.render.lines import cut
from surefoot.tools.tool import Reply, TabArguments, Tool
from surefoot.tools.workspace import Workspace


class Inspect(TabArguments):
    what: Literal["status", "console"] = "status"


async def inspect(workspace: Workspace, given: Inspect) -> Reply:
    if given.what == "console":
        tab = workspace.tab(given.tab)
        entries = tab.scrubbed(list(tab.driver.console.entries))
        lines = [f"{entry.level} {quote(entry.text, 300)} {entry.source}".strip() for entry in entries[-30:]]
        return Reply(cut("\n".join(lines) or "The console is empty.", workspace.settings.budget))
    link = workspace.browser.host.current_link
    return Reply(f"Browser: {link.version['product']}" if link and link.alive else "Browser: not started")


TOOLS = (Tool("browser_inspect", "Status, or the console.", Inspect, "read", inspect),)
