"""Pictures of a tab that has used a secret, with a cover on each secret that the page shows as text."""

import asyncio
import base64
import io
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import accumulate
from weakref import WeakKeyDictionary

from surefoot.engine.act.pointer import boxes_in_viewport
from surefoot.engine.browser.browser import Browser
from surefoot.engine.driver.across_frames import in_every_frame
from surefoot.engine.driver.driver import Driver
from surefoot.engine.driver.frames import Document
from surefoot.engine.features.approvals import Approvals
from surefoot.errors import SurefootError

Redact = Callable[[str], str]
Corners = tuple[float, float, float, float]

_MARKER = re.compile(r"\[secret:[^\]]*\]")
_PATIENCE = 3.0
_BLEED = 2
"""Pixels, since a letter may reach beyond its box."""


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
                covers = await _covers(driver, top, redact)
                shot = await driver.race(driver.channel.send("Page.captureScreenshot", format="jpeg", quality=80))
                if covers == await _covers(driver, top, redact):
                    jpeg = base64.b64decode(shot["data"])
                    if covers:
                        jpeg = await asyncio.to_thread(_painted, jpeg, covers)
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


async def _covers(driver: Driver, top: Document, redact: Redact) -> list[Corners]:
    """In a picture's pixels. A frame that does not answer is covered whole."""
    found = await in_every_frame(driver, lambda page, _: page.shown_texts(), top)
    answered, covers = {document for document, _ in found}, []
    for document, shown in found:
        parts = secret_parts(shown["texts"], redact)
        boxes = await driver.page(document).boxes_of_texts(parts) if parts else []
        for index, box in zip(shown["frames"], shown["frameBoxes"], strict=True):
            frame = await driver.child(document, index)
            if frame and frame.document and not frame.unreachable and frame.document not in answered:
                boxes.append(box)
        covers += await boxes_in_viewport(driver, document, boxes) if boxes else []
    x, y, scale = found[0][1]["lens"]
    return [
        (
            (box["left"] - x - _BLEED) * scale,
            (box["top"] - y - _BLEED) * scale,
            (box["right"] - x + _BLEED) * scale,
            (box["bottom"] - y + _BLEED) * scale,
        )
        for box in covers
    ]


def secret_parts(texts: Sequence[str], redact: Redact) -> list[tuple[int, int, int]]:
    """For each piece of a secret, the index of its text, and its start and end there. One may run over several."""
    parts = set()
    for joint in ("", "\n"):
        starts = list(accumulate((len(text) + len(joint) for text in texts), initial=0))
        for start, end in _spans(joint.join(texts), redact):
            for index, (text, at) in enumerate(zip(texts, starts, strict=False)):
                if start < at + len(text) and end > at:
                    parts.add((index, max(start - at, 0), min(end - at, len(text))))
    return sorted(parts)


def _spans(text: str, redact: Redact) -> Iterator[tuple[int, int]]:
    """What redaction takes out. Where the text that it leaves fits in two places, a span takes in both."""
    kept = _MARKER.split(redact(text))
    earliest, latest = [len(kept[0])], [len(text) - len(kept[-1])]
    for piece in kept[1:-1]:
        earliest.append(text.index(piece, earliest[-1]) + len(piece))
    for piece in reversed(kept[1:-1]):
        latest.append(text.rindex(piece, 0, latest[-1]))
    if len(kept) > 1:
        yield from zip(earliest, reversed(latest), strict=True)


def _painted(jpeg: bytes, covers: Sequence[Corners]) -> bytes:
    from PIL import Image, ImageDraw  # Most sessions take no picture.

    image, out = Image.open(io.BytesIO(jpeg)), io.BytesIO()
    for cover in covers:
        ImageDraw.Draw(image).rectangle(cover, fill="#39464a")
    image.save(out, "JPEG", quality=80)
    return out.getvalue()
