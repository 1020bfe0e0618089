"""What the operator asked to have recorded: response bodies, video, traffic and the trace."""

import asyncio
import logging
from collections.abc import Awaitable
from pathlib import Path

from surefoot.cdp.connection import CLOSED
from surefoot.engine.browser.browser import Browser
from surefoot.engine.browser.tab import Tab
from surefoot.engine.driver.driver import Driver
from surefoot.engine.driver.network import Exchange
from surefoot.engine.features.recorders.bodies import Bodies, Body, without_secrets
from surefoot.engine.features.recorders.credentials import Mask
from surefoot.engine.features.recorders.details import Details
from surefoot.engine.features.recorders.har import write_har
from surefoot.engine.features.recorders.trace import Tracer
from surefoot.engine.features.recorders.trace_file import TraceWriter
from surefoot.engine.features.recorders.traffic import Traffic
from surefoot.engine.features.recorders.video import Video, require_encoder
from surefoot.engine.values.diagnostics import RequestDetails
from surefoot.engine.values.redaction import scrub
from surefoot.errors import InputError, PolicyError, SurefootError
from surefoot.storage import Artifact

log = logging.getLogger(__name__)


class Recorders:
    """One browser's recorders. They write their files when it closes."""

    def __init__(self, browser: Browser) -> None:
        if browser.settings.record_video:
            require_encoder()
        self._bodies: dict[Driver, Bodies] = {}
        self._details: dict[Driver, Details] = {}
        self._mask = Mask(browser.secrets, browser.settings)
        self.tracer: Tracer | None = None
        self._browser = browser
        self._traffic = Traffic(browser) if browser.settings.record_har else None
        self._har_path: Path | None = None
        self._videos: dict[Driver, Video] = {}
        self._files: dict[Path, Artifact] = {}
        browser.driver_hooks.append(self._follow)
        browser.closing_hooks.append(self._finish)

    @property
    def files(self) -> list[Artifact]:
        """The recordings that have been written. All have, once the browser is closed."""
        return list(self._files.values())

    def start_trace(self, writer: TraceWriter) -> Tracer:
        """Trace every call from now on. The engine makes no text, so `writer` turns the trace into its file."""
        if self.tracer is None:
            self.tracer = Tracer(self._browser, writer)
            for tab in self._browser.tabs:
                self.tracer.follow(tab.driver)
        return self.tracer

    def details(self, tab: Tab, number: int) -> RequestDetails | None:
        """Of one of the tab's requests, if it went to a site under development."""
        exchange = self._exchange(tab, number)
        if not tab.settings.capture_network:
            try:
                tab.session.policy.check_development("What a request holds", exchange.url)
            except PolicyError as error:
                raise PolicyError(
                    "capture_off", f"{error.message} With --capture-network, any response's body is kept."
                ) from None
        return scrub(self._details[tab.driver].of(exchange), self._mask.redact)

    async def body(self, tab: Tab, number: int) -> Body:
        """The response to one of the tab's requests, without secrets."""
        exchange = self._exchange(tab, number)
        body = await self._bodies[tab.driver].get(exchange)
        content = await asyncio.to_thread(without_secrets, body.content, tab.session.policy)
        masked = isinstance(content, str) and "json" in body.mime and not tab.settings.capture_network
        return Body(self._mask.body(str(content)) if masked else content, body.mime)

    def _exchange(self, tab: Tab, number: int) -> Exchange:
        if tab.driver not in self._bodies:
            raise InputError("unknown_request", "The bodies went with the tab's page. Make the request again.")
        if exchange := next((each for each in tab.driver.network.exchanges if each.number == number), None):
            return exchange
        raise InputError("unknown_request", f"There is no request {number} in the journal. List the requests.")

    def _follow(self, driver: Driver) -> None:
        settings = self._browser.settings
        self._bodies[driver], self._details[driver] = Bodies(driver), Details(driver, self._mask)
        if settings.record_video:
            self._videos[driver] = Video(driver, self._browser.files)
        if self._traffic:
            self._traffic.follow(driver)
        if self.tracer:
            self.tracer.follow(driver)
        driver.channel.on(CLOSED, lambda _: self._on_closed(driver))

    async def _finish(self) -> None:
        if self.tracer:
            await self._keep("trace", self.tracer.finish())
        if self._traffic and self._traffic.transfers:
            await self._keep("HAR", self._write_har(self._traffic))
        for driver in list(self._videos):
            await self._finish_video(driver)

    def _on_closed(self, driver: Driver) -> None:
        self._bodies.pop(driver, None)
        self._details.pop(driver, None)
        if driver in self._videos:
            self._browser.spawn(self._finish_video(driver))

    async def _write_har(self, traffic: Traffic) -> Artifact:
        self._har_path = self._har_path or self._browser.files.fresh("network.har")
        return await write_har(traffic, self._har_path, self._browser.settings)

    async def _finish_video(self, driver: Driver) -> None:
        if video := self._videos.get(driver):
            await self._keep("video", video.finish())
            self._videos.pop(driver, None)

    async def _keep(self, what: str, writing: Awaitable[Artifact | None]) -> None:
        try:
            if file := await writing:
                self._files[file.path] = file
        except (SurefootError, OSError) as error:  # The other recordings are still worth having.
            log.error("The %s was not saved: %s", what, error)
