"""Pictures of a tab that has used a secret, with a cover on each secret that the page shows as text."""

import asyncio
import base64
from contextlib import suppress
from functools import partial
from weakref import WeakKeyDictionary

from surefoot.engine.browser.browser import Browser
from surefoot.engine.driver.driver import Driver
from surefoot.engine.driver.frames import Document
from surefoot.engine.features.approvals import Approvals
from surefoot.engine.features.covers import covers_in, painted
from surefoot.errors import SurefootError

_PATIENCE = 3.0


class CoveredPictures:
    """A page answers nothing while its form is held, so where that can happen, a picture is kept of each step."""

    def __init__(self, browser: Browser) -> None:
        self._browser = browser
        self._latest: WeakKeyDictionary[Driver, tuple[Document, bytes]] = WeakKeyDictionary()
        self._turn = asyncio.Lock()
        if browser.settings.confirm_writes:
            browser.driver_hooks.append(lambda driver: driver.result_hooks.append(partial(self._on_result, driver)))

    def latest(self, driver: Driver) -> bytes | None:
        """The last that was taken of the page that the tab still has."""
        document, picture = self._latest.get(driver, (None, None))
        return picture if document is driver.main.document else None

    async def take(self, driver: Driver, patience: float = _PATIENCE) -> bytes | None:
        """A JPEG. None if the page does not answer, or a secret moved while the picture was taken."""
        redact = self._browser.secrets.redact
        with suppress(SurefootError, TimeoutError):
            async with asyncio.timeout(patience), self._turn:
                top = await driver.document()
                covers = await covers_in(driver, top, redact)
                shot = await driver.race(driver.channel.send("Page.captureScreenshot", format="jpeg", quality=80))
                if covers == await covers_in(driver, top, redact):
                    jpeg = base64.b64decode(shot["data"])
                    if covers:
                        jpeg = await asyncio.to_thread(painted, jpeg, covers)
                    self._latest[driver] = top, jpeg
                    return jpeg
        return None

    async def _on_result(self, driver: Driver, name: str, *_: object) -> None:
        tab, approvals = self._browser.find_tab(driver.handle), self._browser.feature(Approvals)
        if tab is None or tab.session.policy.allows_artifacts or driver.main.navigating:
            return
        if name in ("act", "navigate", "observe"):
            self._latest.pop(driver, None)
            if not approvals.permissions:
                await self.take(driver, min(_PATIENCE, driver.time_left() - 0.2))
