"""Holding a page against a picture of it that was stored earlier."""

import asyncio
import base64
from dataclasses import dataclass, replace
from pathlib import Path

from surefoot.engine.act.targets import region_named
from surefoot.engine.browser.tab import Tab
from surefoot.engine.features.develop.differences import differences
from surefoot.engine.features.develop.pictures import Picture, difference_between
from surefoot.engine.observe.findings import blaming
from surefoot.engine.values.findings import Finding
from surefoot.engine.values.results import Image
from surefoot.errors import InputError
from surefoot.storage import write_atomic

_TALLEST = 8000
_WIDEST = 4000
_MOST_NAMED = 40


@dataclass(frozen=True, slots=True)
class Comparison:
    path: Path
    stored: bool
    """Whether the picture was only stored."""
    size: tuple[int, int]
    earlier_size: tuple[int, int]
    share: float = 0
    """Of the pixels that differ."""
    findings: tuple[Finding, ...] = ()
    image: Image | None = None


async def compare(tab: Tab, path: str, target: str | None = None, *, anew: bool = False) -> Comparison:
    policy = tab.session.policy
    if Path(path).suffix.lower() not in ("", ".png"):
        raise InputError("bad_argument", "The picture is a PNG. Give a path such as home.png.")
    file = policy.files.writable(path if Path(path).suffix else f"{path}.png")
    earlier = await asyncio.to_thread(Picture.load, file) if file.exists() else None
    async with tab.call() as driver:
        policy.check_artifact("A picture")
        subject, top = await region_named(driver, target), await driver.document()
        if subject and subject.document is not top:
            raise InputError("bad_argument", "A target inside a frame cannot be compared. Give the frame, or none.")
        page = driver.page(top)
        try:
            await page.hold_still()
            elements, metrics = tab.scrubbed(await driver.region(subject or top).drawn_elements()), await page.metrics()
            whole = 0, 0, metrics["pageWidth"], max(metrics["pageHeight"], metrics["height"])
            left, upper, width, height = map(round, elements[0]["box"] if subject else whole)
            clip = {
                "x": left,
                "y": upper,
                "width": min(max(width, 1), _WIDEST),
                "height": min(max(height, 1), _TALLEST),
            }
            shot = await driver.race(
                driver.channel.send(
                    "Page.captureScreenshot", clip=clip | {"scale": 1 / metrics["ratio"]}, captureBeyondViewport=True
                )
            )
        finally:
            top.send("letMove")
        policy.check_artifact("A picture")  # Another of the session's tabs may have used a secret meanwhile.
        now = await asyncio.to_thread(Picture.of, base64.b64decode(shot["data"]), elements, (left, upper))
        if earlier is None or anew:
            await asyncio.to_thread(write_atomic, file, now.as_png())
            return Comparison(file, True, now.size, now.size)
        differing = await asyncio.to_thread(difference_between, earlier, now)
        same = Comparison(file, False, now.size, earlier.size)
        if differing is None:
            return same
        found = differences(earlier.elements, now.elements, differing.touches)[:_MOST_NAMED]
        named = await page.elements_at([each.place for each in found])
        findings = (
            each if each.rule == "gone" else blaming(driver, top, each, element)
            for each, element in zip(found, named, strict=True)
        )
        image = replace(
            differing.image,
            left=differing.image.left + left - metrics["x"],
            top=differing.image.top + upper - metrics["y"],
        )
        return tab.scrubbed(replace(same, share=differing.share, findings=tuple(findings), image=image))
