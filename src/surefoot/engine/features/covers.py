"""Covering, in a picture, each secret that the page shows as text."""

import io
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate

from surefoot.engine.act.pointer import boxes_in_viewport
from surefoot.engine.driver.across_frames import in_every_frame
from surefoot.engine.driver.driver import Driver
from surefoot.engine.driver.frames import Document

Redact = Callable[[str], str]
Corners = tuple[float, float, float, float]

_MARKER = re.compile(r"\[(?:secret:[^\]]*|masked)\]")
_BLEED = 2
"""Pixels, since a letter may reach beyond its box."""


async def covers_in(
    driver: Driver, top: Document, redact: Redact, lens: tuple[float, float, float] | None = None
) -> list[Corners]:
    """In a picture's pixels. A frame that does not answer is covered whole.

    `lens` is the left, top and scale of a picture that is not simply of the screen.
    """
    found = await in_every_frame(driver, lambda page, _: page.shown_texts(lens is not None), top)
    answered, covers = {document for document, _ in found}, []
    for document, shown in found:
        parts = secret_parts(shown["texts"], redact)
        boxes = await driver.page(document).boxes_of_texts(parts) if parts else []
        for index, box in zip(shown["frames"], shown["frameBoxes"], strict=True):
            frame = await driver.child(document, index)
            if frame and frame.document and not frame.unreachable and frame.document not in answered:
                boxes.append(box)
        covers += await boxes_in_viewport(driver, document, boxes) if boxes else []
    x, y, scale = lens or found[0][1]["lens"]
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


def painted(jpeg: bytes, covers: Sequence[Corners]) -> bytes:
    from PIL import Image, ImageDraw  # Most sessions take no picture.

    image, out = Image.open(io.BytesIO(jpeg)), io.BytesIO()
    for cover in covers:
        ImageDraw.Draw(image).rectangle(cover, fill="#39464a")
    image.save(out, "JPEG", quality=80)
    return out.getvalue()
