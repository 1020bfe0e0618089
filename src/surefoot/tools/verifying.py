"""The tool for checks."""

from typing import ClassVar

from pydantic import Field

from surefoot.assist.claims import verify_with_claims
from surefoot.engine.browser import calls
from surefoot.engine.values.steps import Check
from surefoot.tools.browsing import reply_for
from surefoot.tools.tool import Reply, TabArguments, Tool
from surefoot.tools.workspace import Workspace


class Verify(TabArguments):
    synonyms: ClassVar = {"expect": "checks"}

    checks: tuple[Check, ...]
    timeout: float | None = Field(None, ge=0, description="Seconds; default 5")


async def verify(workspace: Workspace, given: Verify) -> Reply:
    tab = workspace.tab(given.tab, [check.target for check in given.checks])
    if not any(check.kind == "claim" for check in given.checks):
        return reply_for(workspace, tab, await calls.verify(tab, *given.checks, timeout=given.timeout))
    decider, threshold = workspace.models.decider, workspace.settings.goal_threshold
    return reply_for(workspace, tab, await verify_with_claims(tab, decider, given.checks, threshold, given.timeout))


TOOLS = (
    Tool(
        "browser_verify",
        "Wait for exact checks to hold. text and no_text look for value in the page's text, not in fields. "
        "value, checked, visible, hidden and count need a target.",
        Verify,
        "read",
        verify,
    ),
)
