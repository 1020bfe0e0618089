"""What the operator asked to have recorded: response bodies, video, traffic and the trace."""

from __future__ import annotations

import logging
from collections.abc import Awaitable
from pathlib import Path
from typing import TYPE_CHECKING

from surefoot.cdp.connection import CLOSED
from surefoot.engine.driver.driver import Driver
from surefoot.engine.features.recorders.bodies import Bodies
from surefoot.engine.features.recorders.har import write_har
from surefoot.engine.features.recorders.trace import Tracer, TraceWriter
from surefoot.engine.features.recorders.traffic import Traffic
from surefoot.engine.features.recorders.video import Video, require_encoder
from surefoot.errors import SurefootError
from surefoot.storage import Artifact

if TYPE_CHECKING:
    from surefoot.engine.browser.host import Host
    from surefoot.engine.browser.session import Session

log = logging.getLogger(__name__)


class Recorders:
    """One browser's recorders."""

    def __init__(self, host: Host) -> None:
        self.bodies: dict[Driver, Bodies] = {}
        self.tracer: Tracer | None = None
        self._host = host
        self._traffic = Traffic(host) if host.settings.record_har else None
        self._har_path: Path | None = None
        self._videos: dict[Driver, Video] = {}
        self._files: dict[Path, Artifact] = {}

    @property
    def files(self) -> list[Artifact]:
        """The recordings that have been written. All have, once the browser is closed."""
        return list(self._files.values())

    def start_trace(self, writer: TraceWriter) -> Tracer:
        """Trace every call from now on. The engine makes no text, so `writer` turns the trace into its file."""
        if self.tracer is None:
            self.tracer = Tracer(self._host, writer)
            for tab in self._host.tabs.values():
                self.tracer.follow(tab.driver)
        return self.tracer

    def follow(self, driver: Driver) -> None:
        settings = self._host.settings
        if settings.capture_network:
            self.bodies[driver] = Bodies(driver)
        if settings.record_video:
            self._videos[driver] = Video(driver, self._host.files)
        if self._traffic:
            self._traffic.follow(driver)
        if self.tracer:
            self.tracer.follow(driver)
        driver.channel.on(CLOSED, lambda _: self._on_closed(driver))

    async def finish(self, session: Session | None) -> None:
        if session is not None:
            return
        if self.tracer and self.tracer.calls:
            await self._keep("trace", self.tracer.write())
        if self._traffic and self._traffic.transfers:
            await self._keep("HAR", self._write_har(self._traffic))
        for driver in list(self._videos):
            await self._finish_video(driver)

    def _on_closed(self, driver: Driver) -> None:
        self.bodies.pop(driver, None)
        if driver in self._videos:
            self._host.spawn(self._finish_video(driver))

    async def _write_har(self, traffic: Traffic) -> Artifact:
        self._har_path = self._har_path or self._host.files.fresh("network.har")
        return await write_har(traffic, self._har_path, self._host.settings)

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


def attach(host: Host) -> Recorders:
    """Start the recorders that the settings ask for. They write their files when the browser closes."""
    if host.settings.record_video:
        require_encoder()
    recorders = Recorders(host)
    host.driver_hooks.append(recorders.follow)
    host.closing_hooks.append(recorders.finish)
    return recorders
