"""The least that any product could do before its first view: start the browser, load a page, print its text.

Usage: python floor.py BROWSER PROFILE_FOLDER URL. It speaks CDP over a pipe, with no MCP layer and no guards.
"""

import itertools
import json
import os
import sys
from collections.abc import Iterator
from typing import Any

FLAGS = ["--headless", "--remote-debugging-pipe", "--no-first-run", "--disable-background-networking"]


class Browser:
    def __init__(self, path: str, profile: str) -> None:
        commands, self._commands = os.pipe()
        self._replies, replies = os.pipe()
        # The browser reads descriptor 3 and writes descriptor 4. Copies keep the first move from undoing the second.
        moves = [(os.POSIX_SPAWN_DUP2, os.dup(commands), 3), (os.POSIX_SPAWN_DUP2, os.dup(replies), 4)]
        arguments = [path, *FLAGS, f"--user-data-dir={profile}", "about:blank"]
        self.pid = os.posix_spawn(path, arguments, os.environ, file_actions=moves)
        for descriptor in (commands, replies, *(move[1] for move in moves)):
            os.close(descriptor)
        self._ids = itertools.count(1)
        self.messages = self._read()

    def post(self, method: str, session: str | None = None, **params: Any) -> int:
        number = next(self._ids)
        message = {"id": number, "method": method, "params": params} | ({"sessionId": session} if session else {})
        os.write(self._commands, json.dumps(message).encode() + b"\0")
        return number

    def call(self, method: str, session: str | None = None, **params: Any) -> Any:
        number = self.post(method, session, **params)
        return next(message for message in self.messages if message.get("id") == number)["result"]

    def event(self, method: str) -> Any:
        return next(message for message in self.messages if message.get("method") == method)["params"]

    def _read(self) -> Iterator[dict[str, Any]]:
        rest = b""
        while chunk := os.read(self._replies, 65536):
            *whole, rest = (rest + chunk).split(b"\0")
            yield from map(json.loads, whole)


def main(path: str, profile: str, url: str) -> None:
    browser = Browser(path, profile)
    browser.post("Target.setAutoAttach", autoAttach=True, waitForDebuggerOnStart=False, flatten=True, filter=[PAGES])
    session = browser.event("Target.attachedToTarget")["sessionId"]
    browser.call("Page.navigate", session, url=url)
    view = browser.call("Runtime.evaluate", session, expression=READ_WHEN_PARSED, awaitPromise=True)
    print(json.dumps(view["result"]["value"]), flush=True)
    browser.post("Browser.close")
    os.waitpid(browser.pid, 0)


PAGES = {"type": "page"}
READ_WHEN_PARSED = """new Promise((parsed) => {
  document.readyState === "loading" ? addEventListener("DOMContentLoaded", parsed) : parsed();
}).then(() => document.body.innerText)"""

if __name__ == "__main__":
    main(*sys.argv[1:])
