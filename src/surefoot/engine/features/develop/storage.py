"""The cookies and web storage of a site under development."""

from typing import Literal

from surefoot.engine.browser.tab import Tab
from surefoot.engine.driver.driver import Driver
from surefoot.errors import InputError

Store = Literal["cookies", "local", "session"]
_KEPT = ("expires", "secure", "httpOnly", "sameSite", "priority", "sourceScheme", "sourcePort")


async def entries(tab: Tab, store: Store, change: tuple[str, str] | None = None) -> dict[str, str]:
    """What the page's store holds, after a key has been set. An empty value removes it."""
    async with tab.call() as driver:
        page = await driver.top()
        tab.session.policy.check_development("Storage", driver.main.url)
        found = await (_cookies(driver, change) if store == "cookies" else page.web_storage(store, change))
        if found is None:
            raise InputError("storage_failed", f"The page's {store} storage is full or switched off.")
        if change:
            tab.record_other(f"a change to {store} storage")
        return tab.scrubbed(found)


async def _cookies(driver: Driver, change: tuple[str, str] | None) -> dict[str, str] | None:
    channel, url = driver.channel, driver.main.url
    held = (await channel.send("Network.getCookies", urls=[url]))["cookies"]
    if change is None:
        return {each["name"]: each["value"] for each in held}
    name, value = change
    for cookie in [each for each in held if each["name"] == name] or [{"path": "/"}]:
        place = {key: cookie.get(key) for key in ("domain", "path", "partitionKey")}
        if value:  # One that is there keeps all else about it.
            flags = {key: cookie.get(key) for key in _KEPT} | ({"expires": None} if cookie.get("session") else {})
            await channel.send("Network.setCookie", name=name, value=value, url=url, **place, **flags)
        else:
            await channel.send("Network.deleteCookies", name=name, url=url, **place)
    return await _cookies(driver, None)
