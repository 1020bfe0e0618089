"""Hearing what anyone enters into a password, code or card field, and which requests carry it."""

import json

from surefoot.cdp.connection import Channel, Json
from surefoot.engine.browser.browser import Browser
from surefoot.engine.driver import injected
from surefoot.engine.driver.driver import Driver
from surefoot.engine.features.takeover import Takeover
from surefoot.policy.named_values import pairs_in
from surefoot.policy.secret_names import names_password


def follow_secret_typing(browser: Browser, driver: Driver) -> None:
    """`page/input/secret_typing.js` is its other half."""
    secrets, typed = browser.secrets, browser.secrets.typed
    prompt = ""

    def by_person(trusted: bool = True, *, keys: bool = True) -> bool:
        """A person may type during a call too. A page's own script must not be able to keep a text from programs."""
        tab = browser.find_tab(driver.handle)
        ours = tab is not None and (tab.types if keys else tab.busy)
        return browser.feature(Takeover).held or (trusted and not ours)

    def on_report(event: Json) -> None:
        news = json.loads(event["payload"]).get("typed") if event["name"] == injected.BINDING else None
        if news is None or secrets.is_stored(news["value"]):
            return
        draft = news["draft"] and (driver.handle, news["draft"])
        typed.add(
            news["value"],
            news["names"],
            driver.handle,
            by_person=by_person(news["trusted"]),
            in_sight=news["inSight"],
            draft=draft,
        )
        for name, value in news["boxes"]:
            typed.add(value, [name], driver.handle)

    def on_request(event: Json) -> None:
        if typed.expecting:
            typed.note_request(pairs_in(event["request"]["url"], event["request"].get("postData", "")))

    def on_message(event: Json) -> None:
        if typed.expecting:
            typed.note_request(pairs_in("", event["response"]["payloadData"]))

    def on_navigated(event: Json) -> None:
        if event["frame"]["id"] == driver.target_id:
            typed.note_page_left(driver.handle)

    def on_prompt(event: Json) -> None:
        nonlocal prompt
        prompt = event["message"]

    def on_answer(event: Json) -> None:
        words = prompt.split()[:50]  # In a sentence, the noun need not come last.
        if any(names_password(" ".join(words[:end])) for end in range(1, len(words) + 1)):
            typed.add(event["userInput"], tab=driver.handle, by_person=by_person(keys=False))

    def follow(channel: Channel) -> None:
        channel.on("Runtime.bindingCalled", on_report)
        channel.on("Network.requestWillBeSent", on_request)
        channel.on("Network.webSocketFrameSent", on_message)

    driver.channel_hooks.append(follow)
    driver.worker_hooks.append(follow)
    driver.channel.on("Page.frameNavigated", on_navigated)
    driver.channel.on("Page.javascriptDialogOpening", on_prompt)
    driver.channel.on("Page.javascriptDialogClosed", on_answer)
