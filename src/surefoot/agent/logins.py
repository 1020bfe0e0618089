"""Keeping a session's logins in the checkpoint, so that a resumed run is still signed in."""

import asyncio
import logging

from surefoot.agent.checkpoint import State
from surefoot.engine.browser.site_data import SiteData, refresh
from surefoot.engine.browser.tab import Tab
from surefoot.errors import BrowserError

log = logging.getLogger(__name__)


async def keep_logins(tab: Tab, state: State) -> None:
    """Put the session's logins in the state, unless something else keeps them or they may hold a secret."""
    session = tab.session
    if session.outlives_link or not session.limits.allows_artifacts:
        state.logins = None
    elif not tab.driver.dialogs.open:
        try:
            async with asyncio.timeout(session.host.settings.call_timeout):
                state.logins = await _logins(tab, state.logins)
        except (BrowserError, TimeoutError) as error:
            log.warning("The checkpoint keeps its earlier logins: %r", error)


async def _logins(tab: Tab, earlier: SiteData | None) -> SiteData:
    """A full export opens a tab, which is too slow for each step."""
    session = tab.session
    if earlier is None and session.host.settings.storage_state:
        return await session.site_data()
    async with tab.call() as driver:
        return await refresh(earlier, driver, session.context_id)
