"""Keeping a session's logins in the checkpoint, so that a resumed run is still signed in."""

import asyncio
import logging

from surefoot.agent.checkpoint import State
from surefoot.engine.browser.browser import Browser
from surefoot.engine.browser.tab import Tab
from surefoot.engine.features.saved_state import current_logins
from surefoot.errors import BrowserError

log = logging.getLogger(__name__)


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
