"""From a place in the script that ran to the line that its author wrote."""

import asyncio
import base64
import json
import logging
import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from urllib.parse import unquote_to_bytes, urljoin, urlsplit

import sourcemap
from sourcemap.exceptions import SourceMapDecodeError

from surefoot.cdp.connection import Channel, Json
from surefoot.engine.driver.frames import DocumentGone, Frame
from surefoot.engine.driver.scripts import Script, Scripts
from surefoot.engine.driver.streams import read_stream
from surefoot.engine.values.diagnostics import Place
from surefoot.errors import BrowserError
from surefoot.policy.origins import OriginPolicy

log = logging.getLogger(__name__)

_LIBRARY = re.compile(r"node_modules|/@vite/|/@react-refresh|webpack/(bootstrap|runtime)|^(chrome-)?extension")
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

    def original(self, place: Place) -> Place | None:
        begun = [each for each in self._sections if each[0] <= (place.line, place.column)]
        try:
            (line, column), index = begun[-1]
            token = index.lookup(place.line - line, place.column - column * (place.line == line))
        except (IndexError, KeyError):
            return None  # The bundler wrote that line itself.
        if token.src is None:
            return None
        ignored = index.sources.index(token.src) in index.raw.get("ignoreList", ())
        path = _path_of(urljoin(self._url, token.src))
        return Place(path, token.src_line, token.src_col, place.function, ignored or is_library(token.src))


def _path_of(url: str) -> str:
    return re.sub(r"^\w[\w-]*://[^/]*/(.*?/(?=\./))?(\./)?", "", url).partition("?")[0]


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
    """Those of one page's scripts, and of its workers'."""

    def __init__(self, origins: OriginPolicy) -> None:
        self._origins = origins
        self._scripts = Scripts()
        self._maps: dict[Script, asyncio.Task[_Map | None]] = {}

    def forget(self) -> None:
        self._scripts.forget()
        self._maps.clear()

    def held_back(self) -> asyncio.Lock:
        """While this is held, the page is not asked for its scripts."""
        return self._scripts.turn

    async def originals(
        self, places: Sequence[Place], script_ids: Collection[str], channel: Channel, frame: Frame
    ) -> list[Place]:
        """`script_ids` are of the scripts that were running, as far as is known. Maps are fetched as for `frame`."""
        own = [each for each in places if not each.library]
        scripts = await self._scripts.holding(own, script_ids, channel)
        wanted = dict.fromkeys(each for each in scripts.values() if each.map_address)
        for script in wanted.keys() - self._maps.keys():
            self._maps[script] = asyncio.create_task(self._load(script, frame))
        loading = [self._maps[script] for script in wanted]
        self._maps = dict(list(self._maps.items())[-_KEPT:])
        maps = dict(zip(wanted, await asyncio.shield(asyncio.gather(*loading)), strict=True))

        def original(place: Place) -> Place:
            script = scripts.get(place)
            found = maps.get(script) if script else None
            return (script and found and found.original(script.inside(place))) or _as_it_ran(place, script)

        return list(map(original, places))

    async def _load(self, script: Script, frame: Frame) -> _Map | None:
        url, address = script.url, script.map_address
        try:
            async with asyncio.timeout(_PATIENCE):
                if address.startswith("data:"):
                    kind, _, data = address.partition(",")
                    content = base64.b64decode(data) if kind.endswith(";base64") else unquote_to_bytes(data)
                else:
                    url = urljoin(url if url.startswith("http") else frame.url, address)
                    if not (url.startswith("http") and self._origins.permits(url)):
                        return None
                    content = await self._fetch(url, frame)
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


def _as_it_ran(place: Place, script: Script | None) -> Place:
    """A script that names itself, as each module of webpack's does, has its author's name and its compiler's lines."""
    if script.names_itself if script else place.url.startswith("webpack"):
        return replace(place, url=_path_of(place.url), compiled=True)
    # A development server puts the time of each edit in the query.
    return replace(place, url=urlsplit(place.url)._replace(query="").geturl()) if "?t=" in place.url else place
