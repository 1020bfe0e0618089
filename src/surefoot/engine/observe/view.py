"""The view: every frame's lines, merged in place."""

import asyncio
from dataclasses import replace

from surefoot.cdp.connection import Json, ProtocolError
from surefoot.engine.driver.driver import FRAME_PATIENCE, Driver, Unresponsive
from surefoot.engine.driver.frames import Document, DocumentGone
from surefoot.engine.driver.navigation import explain
from surefoot.engine.driver.refs import Element
from surefoot.engine.values.results import Beyond, Line, View

_OURS = 350
"""The bytes of a budget that the heading and our notes may need."""
_MOSTLY = 0.5
_MOST_SUSPECTS = 200


async def view_of(driver: Driver, budget: int, within: Element | None = None) -> View:
    """The page as it is now, or with a budget of 0 only its address. A navigation that interrupts is followed."""
    while True:
        if driver.dialogs.open:
            return View(driver.handle, driver.main.url, dialog=driver.dialogs.open)
        document = within.document if within else await driver.document()
        if not budget:
            return View(driver.handle, driver.main.url, status=driver.arrival.status if driver.arrival else None)
        if driver.main.unreachable:  # The browser's own error page says less than we can, at greater length.
            status, error = (driver.arrival.status, driver.arrival.error) if driver.arrival else (None, None)
            failure = None if status else explain(error or "")
            return View(driver.handle, driver.main.url, status=status, failure=failure, document=document.number)
        try:
            return await _look(driver, document, max(budget - _OURS, 100), within)
        except DocumentGone:
            if within:
                raise


async def _look(driver: Driver, document: Document, limit: int, within: Element | None) -> View:
    request = {"limit": limit, "whole": True, "band": None, "within": within and within.id}
    facts, lines, size = await _merged(driver, document, request)
    if facts["complete"] and size > limit:  # The top document fits, but not with its frames.
        facts, lines, size = await _merged(driver, document, request | {"whole": False})
    outline = facts.get("outline") or {}
    above, below = (
        Beyond(
            side["controls"],
            side["estimated"],
            tuple(side["headings"]),
            side["more"],
            side["unheaded"],
            tuple(side.get("fields", ())),
        )
        if side
        else None
        for side in (outline.get("above"), outline.get("below"))
    )
    return View(
        driver.handle,
        driver.main.url,
        facts["title"],
        tuple(lines),
        facts["screen"],
        facts["screens"],
        facts["complete"],
        above,
        below,
        modal=facts.get("modal"),
        wall=facts.get("wall"),
        status=driver.arrival.status if driver.arrival else None,
        canvas=facts.get("canvas", 0) > _MOSTLY,
        document=document.number,
        too_wide=tuple(facts.get("tooWide", ())),
    )


async def _merged(driver: Driver, document: Document, request: Json) -> tuple[Json, list[Line], int]:
    """A document's facts, its lines with those of its frames, and about how many bytes they come to."""
    facts = await driver.page(document, patience=FRAME_PATIENCE).view(request)
    for _ in range(3):
        if not facts.get("suspects") or not await _open_closed_roots(driver, document, facts["suspects"]):
            break
        facts = await driver.page(document, patience=FRAME_PATIENCE).view(request)
    inner = request | {"within": None, "whole": facts["complete"]}
    # Lines get their refs before the frames do, so that the numbers do not depend on which frame answers first.
    own = [line["parts"][0] if _is_frame(line) else line_from(driver, document, line) for line in facts["lines"]]
    frames = iter(
        await asyncio.gather(*(_frame(driver, document, each, inner) for each in own if isinstance(each, dict)))
    )
    lines: list[Line] = []
    size = facts.get("size", 0)
    for each in own:
        more, more_size = next(frames) if isinstance(each, dict) else ([each], 0)
        lines += more
        size += more_size
    return facts, lines, size


def _is_frame(line: Json) -> bool:
    return isinstance(line["parts"][0], dict) and "frame" in line["parts"][0]


def line_from(driver: Driver, document: Document, line: Json) -> Line:
    parts = tuple(part if isinstance(part, str) else driver.refs.control(document, part) for part in line["parts"])
    return Line(parts, line["kind"], line["level"], line["aside"], line["sitePart"], line["onTop"])


async def _frame(driver: Driver, parent: Document, seen: Json, request: Json) -> tuple[list[Line], int]:
    mark = Line((seen["name"],), "frame")
    try:
        frame = await driver.child(parent, seen["frame"])
        if frame and frame.unreachable:
            return [replace(mark, kind="frame_failed")], 0
        if frame and frame.document and frame.document.responsive:
            facts, lines, size = await _merged(driver, frame.document, request | {"band": seen["band"]})
            if not facts["complete"] and facts["screens"] > 1:
                control = await driver.page(parent).describe_frame(seen["frame"])
                control["states"] = [f"screen {facts['screen']} of {facts['screens']}"]
                mark = Line((driver.refs.control(parent, control),), "frame")
            elif not seen["name"]:
                mark = Line((facts["title"],), "frame")
            return ([mark, *lines, Line((), "frame_end")] if lines else []), size
    except (DocumentGone, Unresponsive):
        driver.raise_if_held()  # Otherwise it is between two documents, or too busy to answer.
    return [replace(mark, kind="frame_loading")], 0


async def _open_closed_roots(driver: Driver, document: Document, suspects: int) -> bool:
    """Hand the page script the closed shadow roots that it could not see being made. Says whether there were any."""
    channel = document.channel

    async def examine() -> bool:
        if (host := await driver.handle_to(document, "suspectedHost")) is None:
            return False
        described = channel.send("DOM.describeNode", objectId=host, depth=0, pierce=True)
        channel.send("Runtime.releaseObject", objectId=host)
        try:
            for root in (await driver.race(described))["node"].get("shadowRoots", ()):
                if root["shadowRootType"] == "closed":
                    resolving = channel.send(
                        "DOM.resolveNode", backendNodeId=root["backendNodeId"], executionContextId=document.context_id
                    )
                    handle = (await driver.race(resolving))["object"]["objectId"]
                    filing = "function () { surefoot.fileRoot(this) }"
                    await driver.race(
                        channel.send("Runtime.callFunctionOn", functionDeclaration=filing, objectId=handle)
                    )
                    return True
        except ProtocolError as error:
            raise DocumentGone from error
        return False

    return any(await asyncio.gather(*(examine() for _ in range(min(suspects, _MOST_SUSPECTS)))))
