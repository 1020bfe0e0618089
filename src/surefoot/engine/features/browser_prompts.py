"""The browser's own prompts, which block a tab and cannot be answered over CDP. They are kept from opening."""

import json

from surefoot.cdp.connection import Channel, Json
from surefoot.engine.browser.browser import Browser
from surefoot.engine.driver import injected
from surefoot.engine.driver.driver import Driver
from surefoot.engine.values.quoting import clip, quote
from surefoot.engine.values.results import Event

_IN_THE_BROWSER = (
    "http",
    "https",
    "file",
    "data",
    "blob",
    "about",
    "javascript",
    "filesystem",
    "chrome",
    "chrome-extension",
    "chrome-error",
)


def decline_prompts(browser: Browser, driver: Driver) -> None:
    """Links to applications are stopped by the launcher or by `prompts.js`, and reported here."""

    def on_link(url: str) -> None:
        scheme = url.partition(":")[0].lower()
        note = Event("note", f"The page asked to open an application ({quote(clip(url, 80))}), which was declined.")
        if ":" in url and scheme not in _IN_THE_BROWSER:
            driver.report(note)

    def on_report(event: Json) -> None:
        news = json.loads(event["payload"]) if event["name"] == injected.BINDING else {}
        on_link(news.get("appLink", ""))
        if news.get("tooManyPopups"):
            driver.report(Event("note", "The page tried to open more than ten tabs at once. The rest were blocked."))

    def follow(channel: Channel) -> None:
        channel.on("Runtime.bindingCalled", on_report)
        channel.on("Page.windowOpen", lambda event: on_link(event["url"]))

    driver.channel_hooks.append(follow)
    driver.network.listeners.append(lambda exchange: on_link(exchange.url) if exchange.type == "Document" else None)
    link = browser.connector.current
    if link and link.process and link.process.headless:  # At a window, a person may have a passkey.
        driver.channel.send("WebAuthn.enable", enableUI=False)
