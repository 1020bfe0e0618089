"""A person's mouse, keys and buttons. None of their input is journalled or logged: it may be a password."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

from surefoot.cdp.connection import Json
from surefoot.engine.act import keyboard
from surefoot.engine.browser.tab import Tab
from surefoot.engine.driver import navigation
from surefoot.engine.driver.across_frames import follow_inward
from surefoot.engine.driver.driver import Driver
from surefoot.engine.driver.refs import Element
from surefoot.engine.values.keys import parse_chord
from surefoot.engine.values.refusals import Refusal
from surefoot.engine.values.steps import Go
from surefoot.errors import BrowserError, InputError

_MOUSE_FIELDS = ("x", "y", "button", "buttons", "clickCount", "modifiers", "deltaX", "deltaY")
_PATIENCE = 5
"""Seconds to wait for a page to take some input. One that hangs must not keep the person from handing back."""
_OPENING_KEYS = (" ", "Enter", "ArrowDown", "ArrowUp", "F4")
_FROM_MAC = {
    "Meta+ArrowLeft": "Home", "Meta+ArrowRight": "End", "Meta+ArrowUp": "Control+Home",
    "Meta+ArrowDown": "Control+End", "Alt+ArrowLeft": "Control+ArrowLeft", "Alt+ArrowRight": "Control+ArrowRight",
    "Alt+Backspace": "Control+Backspace", "Alt+Delete": "Control+Delete",
}  # fmt: skip
"""Edits for which macOS and other systems have different keys. In all others, Command stands for Control."""
_TO_MAC = {other: mac for mac, other in _FROM_MAC.items()} | {"Control+y": "Meta+Shift+z"}
_CANNOT_GO = {
    "no_history": "There is no page to go {} to.",
    "resubmits": "That would send a form or repeat an action, so it was not done.",
}

_PASTE = """function (text) {
  const clipboardData = new DataTransfer();
  clipboardData.setData("text/plain", text);
  const event = new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true, composed: true });
  return !(this.nodeType ? this : document.body).dispatchEvent(event);
}"""
_OPEN_OPTIONS = """function () {
  if (!this.matches("select:open") || getComputedStyle(this).appearance === "base-select") return null;
  return [...this.options].filter((each) => getComputedStyle(each).display !== "none").map((each) => ({
    index: each.index, label: each.label, group: each.closest("optgroup")?.label ?? "",
    disabled: each.matches(":disabled"), selected: each.selected,
  }));
}"""
_CHOOSE = """function (index, label) {
  const option = this.options[index];
  if (option?.label !== label || option.matches(":disabled")) return false;
  if (option.selected) return true;
  option.selected = true;
  for (const type of ["input", "change"]) this.dispatchEvent(new Event(type, { bubbles: true, composed: true }));
  return true;
}"""


class Controls:
    """`tell` is given what the person must see that is not in the picture: some trouble, or a dropdown's options."""

    def __init__(self, tell: Callable[[Json], Awaitable[None]]) -> None:
        self._tell = tell
        self._dropdown: tuple[Tab, Element, dict[int, str]] | None = None

    async def use(self, tab: Tab, message: Json) -> None:
        try:
            # A key that we have no name for does nothing. A dialog or a closed tab shows in the feed.
            with suppress(ValueError, BrowserError, Refusal):
                async with asyncio.timeout(_PATIENCE):
                    await self._perform(tab, message)
        except TimeoutError:
            await self._trouble("The page is not answering.")

    async def _perform(self, tab: Tab, message: Json) -> None:
        driver = tab.driver
        match message["type"]:
            case "dialog" if driver.dialogs.open and message["number"] == driver.dialogs.count:
                driver.dialogs.answer(message["accept"], message.get("text"))
            case _ if driver.dialogs.open:
                pass
            case "mouse":
                fields = {name: message[name] for name in _MOUSE_FIELDS if name in message}
                sent = driver.channel.send("Input.dispatchMouseEvent", type=message["event"], **fields)
                if message["event"] == "mouseReleased":
                    await driver.race(sent)
                    await self._offer_dropdown(tab)
            case "key":
                modifiers, key = parse_chord(_for_browser(message["chord"], message["mac"], driver.mac))
                await keyboard.press(driver, key, modifiers)
                if key.key in _OPENING_KEYS:
                    await self._offer_dropdown(tab)
            case "text":
                await keyboard.insert(driver, message["text"])
            case "paste":
                await _paste(driver, message["text"])
            case "option":
                await self._choose(message["index"])
            case "go":
                await self._go(driver, message["go"])

    async def _go(self, driver: Driver, go: Go) -> None:
        """A tab has no history while a page is arriving, so that page is given a moment, and then stopped."""
        try:
            await asyncio.wait_for(driver.document(), _PATIENCE / 2)
        except TimeoutError:
            await driver.race(driver.channel.send("Page.stopLoading"))
        try:
            await navigation.travel(driver, go)
        except InputError as error:
            await self._trouble(_CANNOT_GO[error.code].format(go))

    async def _offer_dropdown(self, tab: Tab) -> None:
        """A native dropdown opens in a window of its own, which is not in the picture. The watch page draws it."""
        driver = tab.driver
        element = None if driver.main.navigating else await _focused(driver)
        if element and (options := await _call_on(driver, element, _OPEN_OPTIONS)):
            await keyboard.tap(driver, "Escape")
            self._dropdown = tab, element, {each["index"]: each["label"] for each in options}
            await self._tell({"type": "dropdown", "tab": tab.handle, "options": tab.scrubbed(options)})

    async def _choose(self, index: int) -> None:
        if self._dropdown:
            (tab, element, labels), self._dropdown = self._dropdown, None
            if not (element.document.alive and await _call_on(tab.driver, element, _CHOOSE, index, labels.get(index))):
                await self._trouble("The dropdown has changed, so nothing was chosen. Open it again.")

    async def _trouble(self, text: str) -> None:
        await self._tell({"type": "trouble", "text": text})


def _for_browser(chord: str, from_mac: bool, to_mac: bool) -> str:
    """The chord that means on the browser's system what `chord` means on the person's."""
    if from_mac != to_mac:
        same = (_FROM_MAC if from_mac else _TO_MAC).get(chord.replace("Shift+", ""))
        if same:
            return "Shift+" * ("Shift+" in chord) + same
        return chord.replace("Meta+", "Mod+").replace("Control+", "Mod+")
    return chord


async def _paste(driver: Driver, text: str) -> None:
    """The page is offered the text as a paste. Unless it takes it, the text goes in at the caret."""
    if not await _call_on(driver, await _focused(driver), _PASTE, text):
        await keyboard.insert(driver, text)


async def _focused(driver: Driver) -> Element | None:
    top = await driver.document()
    document, focus = await follow_inward(driver, top, await driver.page(top).focused(), lambda page: page.focused())
    return Element(document, focus["control"]["id"]) if "control" in focus else None


async def _call_on(driver: Driver, element: Element | None, function: str, *arguments: Any) -> Any:
    """Call a function in our own world, on an element or else on the top window."""
    document = element.document if element else await driver.document()
    handle = await driver.handle_to(document, "element", element.id) if element else None
    reply = document.channel.send(
        "Runtime.callFunctionOn",
        functionDeclaration=function,
        objectId=handle,
        executionContextId=None if handle else document.context_id,
        arguments=[{"value": each} for each in arguments],
        returnByValue=True,
    )
    if handle:
        document.channel.send("Runtime.releaseObject", objectId=handle)
    await driver.race(reply)
    return (await document.result(reply)).get("value")
