"""Keeping a session's logins in the checkpoint, so that a resumed run is still signed in."""

import asyncio
import logging
from contextlib import suppress

from surefoot.agent.checkpoint import State
from surefoot.cdp.connection import ProtocolError
from surefoot.engine.site_data import Cookie, SiteData
from surefoot.engine.tab import Tab
from surefoot.errors import BrowserError
from surefoot.policy.origins import origin_of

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
    """The cookies, and this page's local storage over what was known. A full export opens a tab: too slow each step."""
    session = tab.session
    if earlier is None and session.host.settings.storage_state:
        return await session.site_data()
    stores = {store.origin: store.model_dump(by_alias=True) for store in earlier.origins} if earlier else {}
    async with tab.call() as driver:
        jar = await driver.channel.connection.root.send("Storage.getCookies", browserContextId=session.context_id)
        if origin := origin_of(driver.main.url):
            place = {"storageKey": f"{origin}/", "isLocalStorage": True}
            with suppress(ProtocolError):  # An error page or a sandboxed one has no storage.
                stored = await driver.race(driver.channel.send("DOMStorage.getDOMStorageItems", storageId=place))
                items = [{"name": name, "value": value} for name, value in stored["entries"]]
                stores[origin] = {"origin": origin, "localStorage": items}
    cookies = [Cookie.from_browser(cookie) for cookie in jar["cookies"]]
    return SiteData.model_validate({"cookies": cookies, "origins": list(stores.values())})
