"""The journal of what a tab logged and threw, and of what the browser complained of."""

import asyncio
from collections import deque
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from functools import partial

from surefoot.cdp.connection import Channel, Json
from surefoot.engine.driver import injected, logged_text
from surefoot.engine.driver.frames import Frame
from surefoot.engine.driver.network import Network
from surefoot.engine.driver.source_maps import SourceMaps
from surefoot.engine.values.diagnostics import Logged, Place
from surefoot.engine.values.quoting import clip
from surefoot.errors import BrowserError
from surefoot.policy.origins import origin_of

KEPT = 200
_LONGEST = 2000
_LONGEST_URL = 300
_MOST_AT_ONCE = 20
_WITH_A_STACK = ("uncaught", "error", "assert", "trace")


@dataclass(eq=False)
class Message:
    level: str
    text: str
    stack: list[Place] = field(default_factory=list)
    channel: Channel | None = None
    arguments: Sequence[Json] = ()
    about: str = ""
    """The address that the browser complains of."""
    script_ids: Collection[str] = ()
    """Of the scripts that were running."""
    completing: asyncio.Task[None] | None = None

    def logged(self) -> Logged:
        stack = [each for each in self.stack if len(each.url) < _LONGEST_URL]
        source = next((str(each) for each in sorted(stack, key=lambda each: each.library)), self.about)
        cut = len(self.text) - _LONGEST
        text = f"{self.text[:_LONGEST]}… ({cut:,} more characters)" if cut > 0 else self.text
        from_library = bool(stack) and all(each.library for each in stack)
        return Logged(self.level, text, source, tuple(stack) if self.level in _WITH_A_STACK else (), from_library)


class Console:
    def __init__(
        self,
        maps: SourceMaps,
        network: Network,
        frame_of: Callable[[Channel, str | None], Frame],
        eager: Callable[[], bool],
        on_error: Callable[[Message], None],
    ) -> None:
        """While it is `eager`, a message is completed at once, before its objects change or its script is edited."""
        self.entries: deque[Message] = deque(maxlen=KEPT)
        self.total = 0
        self._maps = maps
        self._network = network
        self._frame_of = frame_of
        self._eager = eager
        self._on_error = on_error
        self._under_way: set[asyncio.Task[None]] = set()

    def follow(self, channel: Channel) -> None:
        channel.on("Runtime.consoleAPICalled", partial(self._on_logged, channel))
        channel.on("Runtime.exceptionThrown", partial(self._on_thrown, channel))
        channel.on("Log.entryAdded", partial(self._on_complaint, channel))
        channel.on("Network.responseReceivedExtraInfo", self._on_headers)

    def mark(self, level: str, text: str) -> None:
        if level == "updated":
            self._maps.forget()
        self._add(Message(level, text))

    async def complete(self, messages: Sequence[Message], seconds: float) -> None:
        """Give them their objects in depth and their authors' lines, as far as the page answers in time."""
        if tasks := [self._completing(each) for each in messages if each.channel]:
            await asyncio.wait(tasks, timeout=seconds)

    def _completing(self, message: Message) -> asyncio.Task[None]:
        if message.completing is None:
            message.completing = asyncio.create_task(self._complete(message))
            self._under_way.add(message.completing)
            message.completing.add_done_callback(self._under_way.discard)
        return message.completing

    async def _complete(self, message: Message) -> None:
        channel, arguments = message.channel, message.arguments
        assert channel
        if any(map(logged_text.has_more, arguments)):
            texts = await asyncio.gather(*(_in_depth(channel, each) for each in arguments))
            message.text, _ = logged_text.without_stack(logged_text.formatted(arguments, texts))
        if message.stack:
            frame = self._frame_of(channel, origin_of(message.stack[0].url))
            message.stack = await self._maps.originals(message.stack, message.script_ids, channel, frame)

    def _on_logged(self, channel: Channel, event: Json) -> None:
        arguments = event["args"]
        text, stack = logged_text.without_stack(
            logged_text.formatted(arguments, list(map(logged_text.preview, arguments)))
        )
        stack = stack or logged_text.places_in(event)
        self._add(Message(event["type"], text, stack, channel, arguments, script_ids=_script_ids(event)))
        if self.total % KEPT == 0:
            channel.send("Runtime.discardConsoleEntries")  # The browser keeps logged objects alive for us.

    def _on_thrown(self, channel: Channel, event: Json) -> None:
        details = event["exceptionDetails"]
        thrown = [details["exception"]] if "exception" in details else []
        text, stack = logged_text.without_stack(logged_text.preview(thrown[0]) if thrown else details["text"])
        stack = stack or logged_text.places_in(details)
        self._add(message := Message("uncaught", text, stack, channel, thrown, script_ids=_script_ids(details)))
        self._on_error(message)

    def _on_complaint(self, channel: Channel, event: Json) -> None:
        entry = event["entry"]
        about = clip(entry.get("url", ""), _LONGEST_URL)
        if entry["source"] == "worker":
            return  # The worker tells us itself, and more.
        if entry["level"] != "verbose" and not self._network.is_icon(entry.get("networkRequestId")):
            stack = [] if entry["source"] == "network" else logged_text.places_in(entry)
            self._add(Message(entry["level"], entry["text"], stack, channel, about=about))

    def _on_headers(self, event: Json) -> None:
        for each in event.get("blockedCookies", ()):
            name = each["cookieLine"].partition(";")[0].rpartition("=")[0].partition("=")[0]
            self.mark(
                "warning", f"The browser refused the cookie {clip(name, 60)}: {', '.join(each['blockedReasons'])}."
            )

    def _add(self, message: Message) -> None:
        self.entries.append(message)
        self.total += 1
        if message.channel and len(self._under_way) < _MOST_AT_ONCE and self._eager():
            self._completing(message)


def _script_ids(event: Json) -> set[str]:
    return {each["scriptId"] for each in event.get("stackTrace", {}).get("callFrames", ()) if each["url"]}


async def _in_depth(channel: Channel, value: Json) -> str:
    if not logged_text.has_more(value):
        return logged_text.preview(value)
    try:
        reply = await channel.send(
            "Runtime.callFunctionOn",
            objectId=value["objectId"],
            functionDeclaration=injected.logged_value(),
            returnByValue=True,
            silent=True,
        )
    except BrowserError:
        return logged_text.preview(value)  # The object has gone with its page.
    text = reply["result"].get("value")
    return text if isinstance(text, str) and "exceptionDetails" not in reply else logged_text.preview(value)
