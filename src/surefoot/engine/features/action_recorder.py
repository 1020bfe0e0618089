"""Watching a person work, and writing down what they do as a journal."""

import asyncio
import json
import re
from dataclasses import replace
from functools import partial
from urllib.parse import urlsplit

from surefoot.cdp.connection import CLOSED, Channel, Json
from surefoot.engine.browser.browser import Browser
from surefoot.engine.driver import injected
from surefoot.engine.driver.driver import Driver
from surefoot.engine.driver.frames import Document
from surefoot.engine.values.journal import Entry
from surefoot.engine.values.redaction import scrub
from surefoot.engine.values.steps import Step

_SEEN = "recorded"
"""Stands in for a target's name in a step. The fingerprint is what counts."""


def alias_for(field: str) -> str:
    """A secret's alias, from the name of the field that it was typed into."""
    return "_".join(re.findall(r"[a-z0-9]+", field.lower())[:4]) or "password"


class ActionRecorder:
    """Follows every tab that opens from now on. `page/input/recorder.js` is its other half."""

    def __init__(self, browser: Browser) -> None:
        self.entries: list[Entry] = []
        self.finished = asyncio.Event()
        """Set when the last tab has closed."""
        self._browser = browser
        self._open: set[Driver] = set()
        self._requested: set[Driver] = set()
        """The tabs whose coming navigation is the page's doing, and so the effect of a step."""
        self._subjects: list[object] = []
        """For each entry, the element that it was about."""
        browser.driver_hooks.append(self._follow)

    def _follow(self, driver: Driver) -> None:
        self._open.add(driver)
        driver.channel_hooks.append(partial(self._listen, driver))
        driver.channel.on(CLOSED, lambda _: self._on_closed(driver))
        driver.channel.on("Page.frameRequestedNavigation", partial(self._on_requested, driver))
        driver.channel.on("Page.frameStartedNavigating", partial(self._on_navigating, driver))
        driver.channel.on("Page.javascriptDialogClosed", partial(self._on_dialog, driver))

    def _listen(self, driver: Driver, channel: Channel) -> None:
        source = f"{injected.WORLD}.record()"
        channel.send(
            "Page.addScriptToEvaluateOnNewDocument", source=source, worldName=injected.WORLD, runImmediately=True
        )
        channel.on("Runtime.bindingCalled", partial(self._on_report, driver, channel))

    def _on_closed(self, driver: Driver) -> None:
        self._open.discard(driver)
        if not self._open:
            self.finished.set()

    def _on_requested(self, driver: Driver, event: Json) -> None:
        if event["frameId"] == driver.target_id and event["disposition"] == "currentTab":
            self._requested.add(driver)

    def _on_navigating(self, driver: Driver, event: Json) -> None:
        """The address bar, and the browser's own buttons."""
        if event["frameId"] != driver.target_id:
            return
        tab = self._browser.find_tab(driver.handle)
        arriving = tab is None or (tab.opener is not None and driver.main.url in ("", "about:blank"))
        if driver in self._requested or arriving or not event["url"].startswith(("http", "file")):
            self._requested.discard(driver)
            return
        arguments = {"go": "reload"} if event["navigationType"].startswith("reload") else {"url": event["url"]}
        self._add(Entry("navigate", driver.handle, driver.main.url, arguments=arguments))

    def _on_dialog(self, driver: Driver, event: Json) -> None:
        step = Step.parse({"op": "dialog", "accept": event["result"], "text": event["userInput"] or None})
        self._add(Entry("step", driver.handle, driver.main.url, step))

    def _on_report(self, driver: Driver, channel: Channel, event: Json) -> None:
        action = json.loads(event["payload"]).get("action") if event["name"] == injected.BINDING else None
        here = (channel, event["executionContextId"])
        document = next((each for each in driver.frames.documents() if (each.channel, each.context_id) == here), None)
        if action is None or document is None:
            return
        if action["op"] == "double":
            self._merge_clicks()
        elif step := _step(action):
            subject, frame = (document, action.get("element")), _marks(document, action["mark"])
            target, destination = (
                action.get(key) and action[key] | {"frame": frame} for key in ("target", "destination")
            )
            if action.get("newline") and self._last_op() == "press":
                self._drop()  # That Enter was only typing.
            # Only a field's last value matters, and the click that gave it the focus does not.
            if (
                step.op in ("fill", "select")
                and self._last_op() in ("click", step.op)
                and self._subjects[-1] == subject
            ):
                target = self._drop().target
            step = step.portable(mac=driver.mac)
            entry = Entry("step", driver.handle, driver.main.url, step, target=target, destination=destination)
            self._add(entry, subject)

    def _merge_clicks(self) -> None:
        if self._last_op(2) == self._last_op() == "click" and self._subjects[-2] == self._subjects[-1]:
            self._drop()
            self.entries[-1] = replace(self.entries[-1], step=Step.parse({"op": "click", "target": _SEEN, "count": 2}))

    def _last_op(self, back: int = 1) -> str | None:
        step = self.entries[-back].step if len(self.entries) >= back else None
        return step.op if step else None

    def _add(self, entry: Entry, subject: object = None) -> None:
        self.entries.append(scrub(entry, self._browser.secrets.withhold))
        self._subjects.append(subject)

    def _drop(self) -> Entry:
        self._subjects.pop()
        return self.entries.pop()


def _step(action: Json) -> Step | None:
    op = action["op"]
    given: Json = {
        key: action[key] for key in ("op", "text", "options", "files", "button", "modifiers") if key in action
    }
    if op == "fill" and action["text"] is None:
        given["secret"] = alias_for(action["target"]["name"])
    elif op == "select" and len(action["options"]) == 1:
        given["text"] = given.pop("options")[0]
    elif op in ("select", "upload") and not (action.get("options") or action.get("files")):
        return None  # No step empties a list.
    return Step.parse(given | {"target": action.get("target") and _SEEN, "to": action.get("destination") and _SEEN})


def _marks(document: Document, own: Json) -> list[Json]:
    """Like `fingerprints.frame_marks`, from what is known already: the page may be leaving."""
    return [own if frame is document.frame else {"path": urlsplit(frame.url).path} for frame in document.frame.path()]
