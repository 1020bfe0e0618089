"""Which of our tabs opened a new one. The browser does not always say."""

from collections.abc import Mapping

from surefoot.cdp.connection import Channel, Json
from surefoot.engine.driver.driver import Driver


class Openers:
    """A middle click opens a tab with no opener, so that is told from which tab was expecting one."""

    def __init__(self, drivers: Mapping[str, Driver]) -> None:
        self._drivers = drivers
        self._requested: tuple[str, Driver] | None = None
        """The address that one of our tabs last asked to have opened in a new one."""

    def in_our_browser(self, info: Json) -> Driver | None:
        """Here every tab that we did not open ourselves is some page's doing."""
        same_session = (each for each in self._drivers.values() if each.context_id == info.get("browserContextId"))
        expecting = (each for each in same_session if each.waits.expects("popup"))
        return self._declared(info) or (next(expecting, None) if info["url"] != "about:blank" else None)

    def in_their_browser(self, info: Json) -> Driver | None:
        """Here only its address tells a tab with no opener from one of the person's."""
        url, asker = self._requested or (None, None)
        asked = (
            asker
            and (url, asker.context_id) == (info["url"], info.get("browserContextId"))
            and asker.waits.expects("popup")
        )
        return self._declared(info) or (asker if asked else None)

    def follow(self, driver: Driver, channel: Channel) -> None:
        """Someone else's browser is slow to tell us of a popup. Its blocker stops those that no gesture asked for."""

        def on_open(event: Json) -> None:
            if event["userGesture"]:
                driver.waits.expect("popup", driver.settings.settle_timeout)

        def on_requested(event: Json) -> None:
            if event["disposition"] in ("newTab", "newWindow"):
                self._requested = event["url"], driver

        channel.on("Page.windowOpen", on_open)
        channel.on("Page.frameRequestedNavigation", on_requested)

    def _declared(self, info: Json) -> Driver | None:
        return self._drivers.get(info.get("openerId", ""))
