"""The journal of what a tab logged and threw."""

from collections import deque
from collections.abc import Callable
from functools import partial

from surefoot.cdp.connection import Channel, Json
from surefoot.engine.values.diagnostics import Logged

KEPT = 200
_LONGEST = 1000


class Console:
    def __init__(self, on_error: Callable[[str], None]) -> None:
        self.entries: deque[Logged] = deque(maxlen=KEPT)
        self.total = 0
        self._on_error = on_error

    def follow(self, channel: Channel) -> None:
        channel.on("Runtime.consoleAPICalled", partial(self._on_logged, channel))
        channel.on("Runtime.exceptionThrown", self._on_thrown)

    def _on_logged(self, channel: Channel, event: Json) -> None:
        place: Json = next(iter(event.get("stackTrace", {}).get("callFrames", ())), {})
        self._add(event["type"], " ".join(map(_shown, event["args"])), place)
        if self.total % KEPT == 0:
            channel.send("Runtime.discardConsoleEntries")  # The browser keeps logged objects alive for us.

    def _on_thrown(self, event: Json) -> None:
        details = event["exceptionDetails"]
        text = _shown(details["exception"]) if "exception" in details else details["text"]
        self._on_error(self._add("uncaught", text, details).text.partition("\n")[0])

    def _add(self, level: str, text: str, place: Json) -> Logged:
        url = place.get("url", "")
        source = f"{url}:{place['lineNumber'] + 1}" if 0 < len(url) < 300 else ""
        self.entries.append(Logged(level, text if len(text) <= _LONGEST else text[:_LONGEST] + "…", source))
        self.total += 1
        return self.entries[-1]


def _shown(value: Json) -> str:
    if "value" in value:
        return value["value"] if value["type"] == "string" else str(value["value"]).lower().replace("none", "null")
    properties = value.get("preview", {}).get("properties")
    if properties is None or value.get("subtype") not in (None, "array"):
        return str(value.get("description", value["type"]))
    if value.get("subtype") == "array":
        return f"[{', '.join(each.get('value', '') for each in properties)}]"
    return "{" + ", ".join(f"{each['name']}: {each.get('value', '')}" for each in properties) + "}"
