"""From a place in the script that ran to the line that its author wrote."""

import asyncio
import base64
import json
import logging
import re
from collections.abc import Sequence
from dataclasses import replace
from urllib.parse import unquote_to_bytes, urljoin, urlsplit

import sourcemap
from sourcemap.exceptions import SourceMapDecodeError

from surefoot.cdp.connection import Json
from surefoot.engine.driver.frames import DocumentGone, Frame
from surefoot.engine.driver.streams import read_stream
from surefoot.engine.values.diagnostics import Place
from surefoot.errors import BrowserError
from surefoot.policy.origins import OriginPolicy

log = logging.getLogger(__name__)

_LIBRARY = re.compile(r"node_modules|/@vite/|/@react-refresh|webpack/(bootstrap|runtime)|^(chrome-)?extension")
_MAP_COMMENT = re.compile(r"^//[#@] sourceMappingURL=(\S+)\s*$", re.MULTILINE)
_PATIENCE = 10
_KEPT = 20
_LARGEST = 64 * 2**20
_MALFORMED = (ValueError, KeyError, TypeError, IndexError, AttributeError, RecursionError, SourceMapDecodeError)


class _Map:
    """One map, or an index map's sections, each with the line and column at which it starts."""

    def __init__(self, text: str, url: str) -> None:
        whole = json.loads(text.removeprefix(")]}'"))
        sections = whole.get("sections") or [{"offset": {"line": 0, "column": 0}, "map": whole}]
        self._url = url
        self._sections = [
            ((each["offset"]["line"], each["offset"]["column"]), sourcemap.loads(json.dumps(_plain(each["map"]))))
            for each in sections
        ]

    def original(self, place: Place) -> Place:
        begun = [each for each in self._sections if each[0] <= (place.line, place.column)]
        try:
            (line, column), index = begun[-1]
            token = index.lookup(place.line - line, place.column - column * (place.line == line))
        except (IndexError, KeyError):
            return place  # The bundler wrote that line itself.
        if token.src is None:
            return place
        ignored = index.sources.index(token.src) in index.raw.get("ignoreList", ())
        path = re.sub(r"^\w[\w-]*://[^/]*/(\./)?", "", urljoin(self._url, token.src)).partition("?")[0]
        return Place(path, token.src_line, token.src_col, place.function, ignored or is_library(token.src))


def _plain(raw: Json) -> Json:
    """As the decoder needs it, and without the sources' text."""
    root = raw.get("sourceRoot") or ""
    return {
        "sources": [f"{root.rstrip('/')}/{each}" if root else each or "" for each in raw["sources"]],
        "names": raw.get("names", []),
        "mappings": raw["mappings"],
        "ignoreList": raw.get("ignoreList") or raw.get("x_google_ignoreList") or [],
    }


def is_library(url: str) -> bool:
    return bool(_LIBRARY.search(url))


class SourceMaps:
    """Those of one page's scripts. A script that has none, or whose map cannot be had, keeps its own places."""

    def __init__(self, origins: OriginPolicy) -> None:
        self._origins = origins
        self._maps: dict[str, asyncio.Task[_Map | None]] = {}

    def forget(self) -> None:
        self._maps.clear()

    async def originals(self, places: Sequence[Place], frame: Frame) -> list[Place]:
        wanted = dict.fromkeys(each.url for each in places if not each.library and each.url.startswith("http"))
        for url in wanted.keys() - self._maps.keys():
            self._maps[url] = asyncio.create_task(self._load(url, frame))
        loading = [self._maps[url] for url in wanted]
        self._maps = dict(list(self._maps.items())[-_KEPT:])
        maps = dict(zip(wanted, await asyncio.shield(asyncio.gather(*loading)), strict=True))
        return [found.original(each) if (found := maps.get(each.url)) else _without_query(each) for each in places]

    async def _load(self, url: str, frame: Frame) -> _Map | None:
        try:
            async with asyncio.timeout(_PATIENCE):
                script = await frame.channel.send("Page.getResourceContent", frameId=frame.id, url=url)
                text = base64.b64decode(script["content"]).decode() if script["base64Encoded"] else script["content"]
                *_, address = "", *_MAP_COMMENT.findall(text)
                if address.startswith("data:"):
                    kind, _, data = address.partition(",")
                    content = base64.b64decode(data) if kind.endswith(";base64") else unquote_to_bytes(data)
                elif address and self._origins.permits(url := urljoin(url, address)):
                    content = await self._fetch(url, frame)
                else:
                    return None
                return await asyncio.to_thread(_Map, content.decode("utf-8-sig"), url)
        except (BrowserError, TimeoutError, *_MALFORMED) as error:
            log.debug("A source map could not be used: %s", type(error).__name__)
            return None

    async def _fetch(self, url: str, frame: Frame) -> bytes:
        """The browser's own loader reaches any origin, but follows redirects where no policy sees them."""
        if self._origins.active:
            if (document := frame.document) is None:
                raise DocumentGone
            return str(json.loads((await document.result(document.start("fetchText", url)))["value"])).encode()
        options = {"disableCache": True, "includeCredentials": True}
        loaded = await frame.channel.send("Network.loadNetworkResource", frameId=frame.id, url=url, options=options)
        return await read_stream(frame.channel, loaded["resource"]["stream"], "source map", _LARGEST)


def _without_query(place: Place) -> Place:
    """A development server puts the time of each edit there."""
    return replace(place, url=urlsplit(place.url)._replace(query="").geturl()) if "?t=" in place.url else place
