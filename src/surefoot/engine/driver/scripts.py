"""The scripts that a page and its workers have run, as the debugger lists them."""

import asyncio
import logging
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from weakref import WeakKeyDictionary

from surefoot.cdp.connection import Channel, Json
from surefoot.engine.values.diagnostics import Place
from surefoot.errors import BrowserError

log = logging.getLogger(__name__)

_PATIENCE = 10


@dataclass(frozen=True, slots=True)
class Script:
    id: str
    url: str
    map_address: str
    """From its comment or its response's header. Empty if it has no map."""
    names_itself: bool
    """Whether `url` is only what a comment in it says."""
    start: tuple[int, int]
    """Its line and column in `url`, which for an inline script is a page."""
    end: tuple[int, int]

    @classmethod
    def of(cls, event: Json) -> "Script":
        named = event.get("hasSourceURL", False)
        start = (0, 0) if named else (event["startLine"], event["startColumn"])
        end = event["endLine"], event["endColumn"]
        return cls(event["scriptId"], event["url"], event.get("sourceMapURL", ""), named, start, end)

    def inside(self, place: Place) -> Place:
        line, column = self.start
        return replace(place, line=place.line - line, column=place.column - column * (place.line == line))


@dataclass
class _Listing:
    by_url: dict[str, list[Script]] = field(default_factory=dict)
    covers: set[str] = field(default_factory=set)
    """The ids and addresses that it has, or was made to look for."""


class Scripts:
    """The debugger slows a page and may pause it, so it is on only while it lists, when a new script has come up."""

    def __init__(self) -> None:
        self.turn = asyncio.Lock()
        self._listings: WeakKeyDictionary[Channel, _Listing] = WeakKeyDictionary()

    def forget(self) -> None:
        self._listings.clear()

    async def holding(self, places: Sequence[Place], ids: Collection[str], channel: Channel) -> dict[Place, Script]:
        """A hot update leaves several scripts of one name. The one in `ids` counts, or else the latest."""
        if not places:
            return {}
        wanted = {*ids, *(each.url for each in places)}
        async with self.turn:
            listing = self._listings.setdefault(channel, _Listing())
            if not wanted <= listing.covers:
                listing.covers |= wanted
                await _renew(listing, channel)
        found = {}
        for place in places:
            named = listing.by_url.get(place.url, ())
            if around := [each for each in named if each.start <= (place.line, place.column) <= each.end]:
                found[place] = max(around, key=lambda each: (each.id in ids, int(each.id)))
        return found


async def _renew(listing: _Listing, channel: Channel) -> None:
    events: list[Json] = []
    unsubscribe = channel.on("Debugger.scriptParsed", events.append)
    try:
        async with asyncio.timeout(_PATIENCE):
            # Sent together, so that a page that meets a `debugger` statement meanwhile is let go at once.
            await asyncio.gather(channel.send("Debugger.enable"), channel.send("Debugger.disable"))
    except (BrowserError, TimeoutError) as error:
        log.debug("The scripts could not be listed: %s", type(error).__name__)
        return
    finally:
        unsubscribe()
    listing.by_url = {}
    for script in (Script.of(each) for each in events if each["url"]):
        listing.by_url.setdefault(script.url, []).append(script)
        listing.covers |= {script.id, script.url}
