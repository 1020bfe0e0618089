"""upload, through an input, a button that opens a chooser, or a drop zone."""

import asyncio
from functools import partial

from surefoot.cdp.connection import Channel, Json
from surefoot.engine.act.attempt import Attempt
from surefoot.engine.act.sent_files import Upload, prepare, send_bytes
from surefoot.engine.driver.frames import Document, DocumentGone
from surefoot.engine.driver.injected import WORLD
from surefoot.engine.driver.page_facts import FileInput
from surefoot.engine.driver.refs import Element
from surefoot.engine.values.refusals import Refusal, checked

_COPY = 1
_GIVE = f"function () {{ {WORLD}.giveFiles(this) }}"
_NOT_TAKEN = "It was clicked, but opened no file chooser and takes no dropped file."
_ONE_FILE = "It takes only one file."


async def upload(attempt: Attempt) -> None:
    paths = [attempt.policy.readable(path) for path in attempt.step.files]
    target, aspects = await attempt.examine("field", "fileInput")
    files = await prepare(attempt.driver, target.document, paths)
    facts = aspects["fileInput"]
    if facts["id"] is not None:
        await _set_input(attempt, Element(target.document, facts["id"]), facts, files)
    elif not await _through_chooser(attempt, target, files):
        await _drop(attempt, target, files)
    attempt.driver.typing.note_entry()


async def _set_input(attempt: Attempt, element: Element, facts: FileInput, files: Upload) -> None:
    driver = attempt.driver
    if facts["disabled"]:
        checked({"problem": "disabled"})
    if len(files.paths) > 1 and not facts["multiple"]:
        raise Refusal("bad_value", _ONE_FILE)
    handle = await driver.handle_to(element.document, "element", element.id) or checked({"problem": "gone"})
    await _give(attempt, element.document, handle, files)


async def _give(attempt: Attempt, document: Document, handle: str, files: Upload) -> None:
    """`handle` is of a file input, in our world."""
    driver, channel = attempt.driver, document.channel
    if not files.by_path:
        await send_bytes(driver, document, files)
    attempt.sent = attempt.delivered = True
    if files.by_path:
        await driver.race(channel.send("DOM.setFileInputFiles", files=files.names, objectId=handle))
    else:
        giving = channel.send("Runtime.callFunctionOn", functionDeclaration=_GIVE, objectId=handle)
        await driver.race(giving)
        await document.result(giving)


async def _through_chooser(attempt: Attempt, button: Element, files: Upload) -> bool:
    """Click, and answer the file chooser if that opens one."""
    driver = attempt.driver
    opened: list[tuple[Channel, Json]] = []
    channels = list(driver.channels)

    def on_opened(channel: Channel, event: Json) -> None:
        opened.append((channel, event))

    unsubscribers = [channel.on("Page.fileChooserOpened", partial(on_opened, channel)) for channel in channels]
    try:
        await driver.race(
            asyncio.gather(*(each.send("Page.setInterceptFileChooserDialog", enabled=True) for each in channels))
        )
        await attempt.click(button)
        await attempt.work.settle()
    finally:
        for channel, unsubscribe in zip(channels, unsubscribers, strict=True):
            unsubscribe()
            channel.send("Page.setInterceptFileChooserDialog", enabled=False)
    if not opened:
        return False
    channel, chooser = opened[0]
    if "backendNodeId" not in chooser:
        raise Refusal("no_chooser", "The page uses the system's file picker, which cannot be answered.")
    if len(files.paths) > 1 and chooser["mode"] == "selectSingle":
        raise Refusal("bad_value", _ONE_FILE)
    frame = driver.frames.by_id.get(chooser["frameId"])
    if frame is None or (document := frame.document) is None:
        raise DocumentGone
    resolving = channel.send(
        "DOM.resolveNode", backendNodeId=chooser["backendNodeId"], executionContextId=document.context_id
    )
    await _give(attempt, document, (await driver.race(resolving))["object"]["objectId"], files)
    return True


async def _drop(attempt: Attempt, zone: Element, files: Upload) -> None:
    driver = attempt.driver
    page = driver.page(zone.document)
    if not files.by_path:
        await send_bytes(driver, zone.document, files)
        await page.await_drop()
    point = await attempt.aim(zone)
    data = {"items": [], "files": files.names, "dragOperationsMask": _COPY}

    async def send(kind: str) -> None:
        await driver.race(driver.channel.send("Input.dispatchDragEvent", type=kind, x=point.x, y=point.y, data=data))

    zone.document.send("watchDrag")
    await send("dragEnter")
    await send("dragOver")
    # A file that is dropped where nothing takes it would be opened in the tab.
    if not (taker := await page.takes_drop()):
        await send("dragCancel")
        raise Refusal("no_chooser", _NOT_TAKEN)
    attempt.delivered = True
    if files.by_path:
        await send("drop")
    else:
        taken = await page.drop_files()
        await send("dragCancel")
        if not taken:
            raise Refusal("no_chooser", _NOT_TAKEN)
    await attempt.work.settle()
    if taker == "page" and not attempt.work.had_effect:
        raise Refusal("no_chooser", _NOT_TAKEN)
