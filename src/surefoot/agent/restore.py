"""Picking up a run from its checkpoint: first its state, then its page, with the logins that were kept for it."""

import asyncio
import logging
from collections.abc import Sequence
from typing import Literal

from surefoot.agent import history
from surefoot.agent.checkpoint import State
from surefoot.engine.browser.browser import Browser
from surefoot.engine.browser.tab import Tab
from surefoot.engine.features.saved_state import current_logins
from surefoot.errors import BrowserError, InputError
from surefoot.models import ToolResult, User
from surefoot.tools.workspace import Workspace

log = logging.getLogger(__name__)

Outcome = Literal["done", "not-done"]


def pick_up(state: State, reconcile: Outcome | None, note: str | None, allow_repeat: Sequence[str]) -> None:
    """Bring a loaded state up to date with what the operator says. A doubt that is not reconciled stays."""
    if reconcile not in (None, "done", "not-done"):
        raise InputError("bad_argument", "Give --reconcile as done or not-done.")
    if reconcile and not state.doubt:
        raise InputError("nothing_to_reconcile", "No write of this run is in doubt. Resume without --reconcile.")
    if unknown := set(allow_repeat) - {commit.name for commit in state.commits}:
        known = ", ".join(dict.fromkeys(repr(commit.name) for commit in state.commits)) or "none"
        raise InputError("bad_argument", f"{min(unknown)!r} sent no write in this run. Those that did: {known}.")
    if state.doubt and not reconcile:
        return
    state.commits = [commit for commit in state.commits if commit.name not in allow_repeat]
    said = [f"The operator says: {note}"] if note else []
    said += [f"The operator allows {name!r} to be sent again." for name in allow_repeat]
    for number, call in enumerate(history.unanswered(state.messages)):
        cut_off = number == 0 and state.doubt and not state.doubt.answered
        text = "The run was stopped during this call." if cut_off else "Not run: the run was stopped."
        state.messages.append(ToolResult(call.id, call.name, text, is_error=True))
    if state.doubt:
        if reconcile == "done":
            state.commits += state.doubt.commits
            state.ledger.sent_requests = True
        elif not state.messages:
            state.setup_begun -= 1
        verdict = "took effect. Do not repeat it" if reconcile == "done" else "did not take effect"
        said.insert(0, f"The operator has looked: the write whose outcome was unknown {verdict}.")
        state.doubt = None
    state.ledger.void()
    if said and state.messages:
        state.messages.append(User("\n".join(said)))


async def open_page(workspace: Workspace, state: State, start_url: str | None) -> None:
    """Open the page that the run was last on, with its logins, or else the start page."""
    browser = workspace.browser
    while next(browser.ref_numbers) < state.next_ref:  # A ref in the old conversation must not name a new element.
        pass
    if not (url := state.url or start_url):
        workspace.current = workspace.browser.tabs[-1] if workspace.browser.tabs else None
        return
    session = await browser.open_session(state.logins) if state.logins else browser.default_session
    tab = workspace.current = await browser.open(url, session)
    for snapshots in (state.ledger.start, state.ledger.before or {}):
        renamed = {tab.handle if name == state.tab else f"old {name}": each for name, each in snapshots.items()}
        snapshots.clear()
        snapshots.update(renamed)


async def keep_logins(browser: Browser, tab: Tab, state: State) -> None:
    """Put the session's logins in the state, unless something else keeps them or they may hold a secret."""
    session = tab.session
    if session.outlives_link or not session.policy.allows_artifacts:
        state.logins = None
    elif not tab.dialog:
        try:
            async with asyncio.timeout(session.settings.call_timeout):
                state.logins = await current_logins(browser, tab, state.logins)
        except (BrowserError, TimeoutError) as error:
            log.warning("The checkpoint keeps its earlier logins: %r", error)
