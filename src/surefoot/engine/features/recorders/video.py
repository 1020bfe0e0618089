"""A tab's screencast as WebM. Frames keep their own times, so a page that stands still costs nothing."""

import asyncio
import time
from collections.abc import Callable
from fractions import Fraction
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from surefoot.cdp.connection import Channel
from surefoot.engine.driver import screencast
from surefoot.engine.driver.driver import Driver
from surefoot.engine.driver.screencast import Picture
from surefoot.errors import BrowserError
from surefoot.extras import missing_extra
from surefoot.policy.files import FilePolicy
from surefoot.storage import Artifact

_MILLISECOND = Fraction(1, 1000)
_LONGEST_SIDE = 1920
_LAST_FRAME_SECONDS = 0.5
"""The end is held at least this long, since it is what a viewer most wants to see."""


def require_encoder() -> None:
    if find_spec("av") is None:
        raise missing_extra("--record-video", "video")


class Video:
    def __init__(self, driver: Driver, files: FilePolicy) -> None:
        self._driver = driver
        self._files = files
        self._waiting: Picture | None = None
        """Only the newest frame waits. An encoder that falls behind skips frames, and holds up nothing."""
        self._stirred = asyncio.Event()
        self._ended: float | None = None
        self._unsubscribe: Callable[[], None] = lambda: None
        self._encoding = asyncio.create_task(self._encode())
        driver.channel_hooks.append(self._begin)

    async def finish(self) -> Artifact | None:
        """The file, unless the tab never drew anything."""
        self._unsubscribe()
        self._ended = self._ended or time.monotonic()
        self._stirred.set()
        return await asyncio.shield(self._encoding)

    def _begin(self, channel: Channel) -> None:
        if channel is self._driver.channel:
            self._unsubscribe = screencast.subscribe(self._driver, self._on_frame)

    def _on_frame(self, picture: Picture) -> None:
        if self._driver.handle:  # The browser's own first tab is nobody's.
            self._waiting = picture
            self._stirred.set()

    async def _next(self) -> Picture | None:
        while self._waiting is None and self._ended is None:
            await self._stirred.wait()
            self._stirred.clear()
        picture, self._waiting = self._waiting, None
        return picture

    async def _encode(self) -> Artifact | None:
        import av

        if (picture := await self._next()) is None:
            return None
        settings = self._driver.settings
        size = settings.viewport if settings.viewport and not settings.attached else (picture.width, picture.height)
        path = self._files.fresh(f"video-{self._driver.handle}.webm")
        try:
            encoder = await asyncio.to_thread(_Encoder, path, size[0], size[1], picture.time)
            while picture:
                await asyncio.to_thread(encoder.add, picture)
                picture = await self._next()
            return await asyncio.to_thread(encoder.close, self._ended or 0)
        except av.FFmpegError as error:
            raise BrowserError("video_failed", f"Cannot encode {path}: {error}.") from error


class _Encoder:
    """It writes as it goes, so what was recorded before a crash can still be played."""

    def __init__(self, path: Path, width: float, height: float, began: float) -> None:
        import av

        scale = min(1, _LONGEST_SIDE / max(width, height))
        self._width, self._height = (2 * round(side * scale / 2) for side in (width, height))
        self._path = path
        self._began = began
        self._container = av.open(str(path), "w", format="webm")
        options = {"deadline": "realtime", "cpu-used": "8", "crf": "10", "qmax": "30", "lag-in-frames": "0"}
        self._stream: Any = self._container.add_stream("libvpx", rate=25, options=options)
        self._stream.width, self._stream.height, self._stream.pix_fmt = self._width, self._height, "yuv420p"
        self._stream.bit_rate = 2_000_000
        self._stream.codec_context.time_base = _MILLISECOND
        self._decoder: Any = av.CodecContext.create("mjpeg", "r")
        self._frame: Any = None
        self._at = -1

    def add(self, picture: Picture) -> None:
        import av

        for frame in self._decoder.decode(av.Packet(picture.jpeg)):
            self._frame = self._fitted(frame)
            self._write(picture.time)

    def close(self, ended: float) -> Artifact:
        self._write(max(ended, self._began + self._at / 1000 + _LAST_FRAME_SECONDS))
        self._container.mux(self._stream.encode(None))
        self._container.close()
        return Artifact.of(self._path)

    def _write(self, moment: float) -> None:
        self._at = max(self._at + 1, round((moment - self._began) * 1000))
        self._frame.pts, self._frame.time_base = self._at, _MILLISECOND
        self._container.mux(self._stream.encode(self._frame))

    def _fitted(self, frame: Any) -> Any:
        """A video has one size, so a page that was resized gets a border."""
        import av.filter

        graph, size = av.filter.Graph(), f"{self._width}:{self._height}"
        graph.link_nodes(
            graph.add_buffer(width=frame.width, height=frame.height, format=frame.format, time_base=_MILLISECOND),
            graph.add("scale", f"{size}:force_original_aspect_ratio=decrease:out_range=tv"),
            graph.add("format", "yuv420p"),
            graph.add("pad", f"{size}:-1:-1:gray"),
            graph.add("buffersink"),
        ).configure()
        graph.push(frame)
        fitted: Any = graph.pull()
        fitted.pict_type = av.video.frame.PictureType.NONE  # A JPEG is a key frame, and would force one each time.
        return fitted
