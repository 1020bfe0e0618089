"""The tool for a caller that is building the site."""

from surefoot.develop.actions import perform
from surefoot.develop.arguments import Develop
from surefoot.tools.tool import Reply, TabArguments, Tool
from surefoot.tools.workspace import Workspace

_DESCRIPTION = """\
Check a site that you are building. In a program, develop(action, first argument, …) shows its own reply.
mock url ("POST /api/*") with status, body, ms (delay), times, or value abort. unmock [url].
emulate value: iPhone 15, offline, slow 3g, cpu 4, locale de-DE, timezone Asia/Tokyo, location 59.9,10.7, reset.
storage value cookies, local or session; key; body sets it, empty removes.
audit value accessibility, layout (overflow, clipping, overlap) or speed (reloads; path saves a trace). \
A second run says what was mended.
compare path: stores a picture, and later names what differs. locator target: for Playwright."""


class DevelopInTab(Develop, TabArguments):
    pass


async def develop(workspace: Workspace, given: DevelopInTab) -> Reply:
    prepares = given.action in ("mock", "emulate") and not given.tab
    tab = await workspace.current_or_new() if prepares else workspace.tab(given.tab, [given.target])
    report = await perform(workspace.browser, tab, given)
    return Reply(report.text, images=(report.image,) if report.image else (), value=report)


TOOLS = (Tool("browser_develop", _DESCRIPTION, DevelopInTab, "write", develop),)
