"""The caller's own script, run in the page's world."""

from typing import Any

from surefoot.engine.browser.tab import Tab
from surefoot.engine.driver.driver import Driver
from surefoot.engine.features.page_code.runner import (
    MOST_RESULT,
    TOO_LARGE,
    ScriptResult,
    checked_input,
    run_code,
    thrown,
)
from surefoot.engine.values.quoting import quote
from surefoot.engine.values.results import Event
from surefoot.errors import BrowserError, InputError

MOST_SOURCE = 16 * 1024

_REPLACED = "To stop the script, the tab was started again. Lost: history, refs and anything typed."

# The source starts on the first line, so that errors give its own line numbers.
_BEFORE = "async function (input) { const value = await (async function (input) { "
_AFTER = f"""
}})(input);
const text = JSON.stringify(value) ?? "null";
return text.length > {MOST_RESULT} ? false : text; }}"""


async def run_script(tab: Tab, source: str, input: Any = None) -> ScriptResult:
    """Run the body of an async function in the top document. It gets `input`, and returns JSON."""
    if len(source.encode(errors="replace")) > MOST_SOURCE:
        raise InputError("too_large", f"The source is over {MOST_SOURCE // 1024} KiB. Pass data as input.")
    return await run_code(tab, "script", _Script(source, checked_input(input)))


class _Script:
    def __init__(self, source: str, input: Any) -> None:
        self.subject = source
        self._function = _BEFORE + source + _AFTER
        self._input = input
        self._window = ""

    async def prepare(self, driver: Driver) -> None:
        send = driver.channel.send
        compiling = send("Runtime.compileScript", expression=f"({self._function})", sourceURL="", persistScript=False)
        if failure := (await driver.race(compiling)).get("exceptionDetails"):
            line = min(failure["lineNumber"], self.subject.count("\n")) + 1
            reason = failure.get("exception", {}).get("description", failure["text"])
            raise InputError("bad_script", f"Line {line}: {quote(reason)}. Give the body of an async function.")
        self._window = (await driver.race(send("Runtime.evaluate", expression="window")))["result"]["objectId"]

    async def run(self, driver: Driver) -> str:
        running = driver.channel.send(
            "Runtime.callFunctionOn",
            functionDeclaration=self._function,
            objectId=self._window,
            arguments=[{"value": self._input}],
            awaitPromise=True,
            returnByValue=True,
        )
        reply = await driver.race(running)
        if failure := reply.get("exceptionDetails"):
            raise thrown(failure.get("exception", {"value": failure["text"]}))
        text = reply["result"].get("value")
        if not isinstance(text, str):
            raise BrowserError("too_large", TOO_LARGE)
        return text

    async def stop(self, tab: Tab) -> None:
        """Code that is waiting would wake and go on, even while its page is being left. So the page is replaced."""
        old = tab.driver
        old.channel.send("Runtime.terminateExecution")
        old.give_up()
        earlier = old.take_events()
        try:
            await tab.revive(reload=True)
        finally:
            tab.driver.events.clear()  # They tell of a crash.
            tab.driver.events.extend([*earlier, Event("note", _REPLACED)])
