"""Pictures of the page, small enough that no model scales them again."""

import asyncio
import base64
import io
import math
from dataclasses import replace

from surefoot.cdp.connection import Json
from surefoot.engine.act.pointer import box_of, boxes_in_viewport
from surefoot.engine.act.targets import element_named
from surefoot.engine.browser.tab import Tab
from surefoot.engine.driver.driver import Driver
from surefoot.engine.driver.frames import Document
from surefoot.engine.driver.refs import Element
from surefoot.engine.features.covers import covers_in, painted
from surefoot.engine.observe.view import view_of
from surefoot.engine.values.results import Image, View
from surefoot.errors import InputError

LONGEST_SIDE = 1568
_MOST_PIXELS = 1_150_000
_SCALES = (1, 0.8, 0.5, 0.4, 0.25, 0.2, 0.1)
"""Only scales that are easy to divide by, since a model has to."""


async def screenshot(
    tab: Tab, target: str | None = None, *, full_page: bool = False, labels: bool = False, tile: int = 1
) -> Image:
    tab.session.policy.check_artifact("A screenshot")
    async with tab.call() as driver:
        element = await element_named(driver, target)
        image = await _picture(tab, element, full_page=full_page, labels=labels, tile=tile)
    tab.session.policy.check_artifact("A screenshot")  # A call that came first may have used a secret meanwhile.
    return image


async def picture_canvas(tab: Tab, view: View) -> View:
    """The first view of a page that is mostly canvas comes with a picture."""
    policy = tab.session.policy
    image = await _picture(tab) if view.canvas and view.wall != "pdf" and policy.allows_artifacts else None
    return replace(view, image=image) if image and policy.allows_artifacts else view


async def _picture(
    tab: Tab, element: Element | None = None, *, full_page: bool = False, labels: bool = False, tile: int = 1
) -> Image:
    driver, policy = tab.driver, tab.session.policy
    top = await driver.document()
    box = await box_of(driver, element) if element else None
    page = await driver.page(top).metrics()
    if box:
        left, upper = max(box["left"], -page["x"]), max(box["top"], -page["y"])
        width, height = box["right"] - left, box["bottom"] - upper
    elif full_page:
        left, upper = -page["x"], -page["y"]
        width, height = (
            min(max(page["pageWidth"], page["width"]), 2 * page["width"]),
            max(page["pageHeight"], page["height"]),
        )
    else:
        left, upper, width, height = 0, 0, page["width"], page["height"]
    width = min(width, LONGEST_SIDE / _SCALES[-1])
    # A screenful sets the scale, so that a long page is cut into tiles and not shrunk.
    least = min(height, page["height"])
    fitting = (s for s in _SCALES if max(width, least) * s <= LONGEST_SIDE and width * least * s * s <= _MOST_PIXELS)
    scale = next(fitting, _SCALES[-1])
    tile_height = math.floor(min(LONGEST_SIDE, _MOST_PIXELS / (width * scale)) / scale)
    tiles = math.ceil(height / tile_height)
    if not 1 <= tile <= tiles:
        raise InputError("bad_argument", f"There is no tile {tile}. Give one from 1 to {tiles}.")
    upper += (tile - 1) * tile_height
    height = max(2, min(tile_height, height - (tile - 1) * tile_height))
    beyond = left < 0 or upper < 0 or left + width > page["width"] or upper + height > page["height"]
    clip = {"x": left + page["x"], "y": upper + page["y"], "width": width, "height": height}
    try:
        if labels:
            await driver.page(top).mark(await _labels(driver, 200_000 if beyond else 20_000))
        data = await _capture(driver, clip | {"scale": scale / page["ratio"]}, beyond)
    finally:
        if labels:
            top.send("unmark")
    if policy.covers_pictures and (covers := await covers_in(driver, top, policy.secrets.redact, (left, upper, scale))):
        data = await asyncio.to_thread(painted, data, covers)
    return Image(data, *_size(data), scale, left, upper, tile, tiles)


async def _capture(driver: Driver, clip: Json, beyond: bool) -> bytes:
    taking = driver.channel.send(
        "Page.captureScreenshot", format="jpeg", quality=75, clip=clip, captureBeyondViewport=beyond
    )
    return base64.b64decode((await driver.race(taking))["data"])


async def _labels(driver: Driver, budget: int) -> list[Json]:
    by_document: dict[Document, dict[str, int]] = {}
    for control in (await view_of(driver, budget)).controls:
        if element := driver.refs.get(control.ref):
            by_document.setdefault(element.document, {})[control.ref] = element.id
    labels = []
    for document, ids in by_document.items():
        drawn = {
            ref: box for ref, box in zip(ids, await driver.page(document).boxes(list(ids.values())), strict=True) if box
        }
        boxes = await boxes_in_viewport(driver, document, list(drawn.values()))
        labels += [{"text": ref, "box": box} for ref, box in zip(drawn, boxes, strict=True)]
    return labels


def _size(jpeg: bytes) -> tuple[int, int]:
    import PIL.Image  # Most sessions take no picture.

    return PIL.Image.open(io.BytesIO(jpeg)).size
