"""Cookies and local storage: read from a browser, put into one, and kept in Playwright's storage-state format."""

import asyncio
import json
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator, model_validator
from pydantic.alias_generators import to_camel

from surefoot.cdp.connection import Channel, Json, ProtocolError
from surefoot.engine.browser.link import Link
from surefoot.engine.driver.driver import Driver
from surefoot.errors import BrowserError, InputError
from surefoot.policy.origins import origin_of
from surefoot.settings.origins import exact_origin
from surefoot.settings.pydantic_quirks import own_words
from surefoot.storage import read_json

_SAME_SITE = {"strict": "Strict", "lax": "Lax", "none": "None", "no_restriction": "None", "unspecified": "Lax"}


class _Model(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, hide_input_in_errors=True, coerce_numbers_to_str=True)


class Cookie(_Model):
    name: str
    value: str
    domain: str
    path: str = "/"
    expires: float = Field(-1, allow_inf_nan=False)
    """In seconds since 1970, or -1 for a session cookie."""
    http_only: bool = False
    secure: bool = False
    same_site: Literal["Strict", "Lax", "None"] = "Lax"
    partition_key: str | None = None
    cross_site_ancestor: bool | None = Field(None, alias="_crHasCrossSiteAncestor")
    """The other half of a partition's key, under Playwright's name for it."""

    @field_validator("same_site", mode="before")
    @classmethod
    def _any_spelling(cls, value: Any) -> Any:
        return _SAME_SITE.get(str(value or "lax").lower(), value)

    @classmethod
    def from_browser(cls, cookie: Json) -> Self:
        key = cookie.get("partitionKey", {})
        halves = {"partitionKey": key.get("topLevelSite"), "_crHasCrossSiteAncestor": key.get("hasCrossSiteAncestor")}
        return cls.model_validate(cookie | halves)

    def for_browser(self) -> Json:
        cookie = self.model_dump(by_alias=True, exclude={"partition_key", "cross_site_ancestor"})
        if self.expires < 0:
            del cookie["expires"]
        if self.same_site == "None" and not self.secure:  # Other browsers save such cookies, and Chromium drops them.
            del cookie["sameSite"]
        if site := self.partition_key:
            foreign = not f".{self.domain}".endswith(f".{site.partition('://')[2]}")
            cookie["partitionKey"] = {"topLevelSite": site, "hasCrossSiteAncestor": self.cross_site_ancestor or foreign}
        return cookie


class Item(_Model):
    name: str
    value: str


class Storage(_Model):
    origin: str
    local_storage: list[Item] = []

    @field_validator("origin")
    @classmethod
    def _normalised(cls, value: str) -> str:
        return exact_origin(value)

    @classmethod
    def of(cls, origin: str, entries: Iterable[tuple[str, str]]) -> Self:
        items = [Item(name=name, value=value) for name, value in entries]
        return cls.model_validate({"origin": origin, "localStorage": items})


class SiteData(_Model):
    version: Literal[1] = 1
    """Ours. Playwright neither writes it nor minds it."""
    cookies: list[Cookie] = []
    origins: list[Storage] = []

    @model_validator(mode="before")
    @classmethod
    def _is_a_state(cls, given: Any) -> Any:
        if isinstance(given, list):  # As Playwright's `context.cookies()` gives them.
            return {"cookies": given}
        if not isinstance(given, dict) or not {"cookies", "origins"} & given.keys():
            raise ValueError('it has neither "cookies" nor "origins"')
        return given

    @classmethod
    def load(cls, path: Path) -> Self:
        try:
            return cls.model_validate(read_json(path, "storage state"))
        except ValidationError as error:
            problem = error.errors()[0]
            key, cause = ".".join(map(str, problem["loc"])), own_words(problem["msg"])
            where = f"The key {key} in the storage state" if key else "The storage state"
            message = f"{where} {path} is wrong: {cause[0].lower()}{cause[1:]}. `surefoot login URL` makes a new one."
            raise InputError("bad_state", message, path=str(path), key=key) from None

    def as_json(self) -> str:
        return json.dumps(self.model_dump(by_alias=True, exclude_none=True), indent=2)


async def export_from(link: Link, context_id: str | None, origins: Iterable[str]) -> SiteData:
    """All of a context's cookies, and the local storage of `origins`. The browser cannot list who has any."""
    link.connection.require("storage_state")
    stores = []
    async with link.scratch_tab(context_id) as tab:
        cookies = await _cookies(link.root, context_id)
        _stay_offline(tab)
        for origin in origins:
            if items := await _run_at(tab, origin, "Object.entries(localStorage)"):
                stores.append(Storage.of(origin, items))
    return SiteData(cookies=cookies, origins=stores)


async def refresh(known: SiteData | None, driver: Driver, context_id: str | None) -> SiteData:
    """All of a context's cookies, and one page's local storage laid over what was known of the rest."""
    stores = {store.origin: store for store in known.origins} if known else {}
    cookies = await _cookies(driver.channel.connection.root, context_id)
    if origin := origin_of(driver.main.url):
        place = {"storageKey": f"{origin}/", "isLocalStorage": True}
        with suppress(ProtocolError):  # An error page or a sandboxed one has no storage.
            stored = await driver.race(driver.channel.send("DOMStorage.getDOMStorageItems", storageId=place))
            stores[origin] = Storage.of(origin, stored["entries"])
    return SiteData(cookies=cookies, origins=list(stores.values()))


async def import_into(link: Link, context_id: str | None, data: SiteData) -> None:
    link.connection.require("storage_state")
    async with link.scratch_tab(context_id) as tab:
        # One by one: the browser refuses a whole list for one bad cookie, and does not say which.
        replies = [
            link.root.send("Storage.setCookies", cookies=[cookie.for_browser()], browserContextId=context_id)
            for cookie in data.cookies
        ]
        for cookie, outcome in zip(data.cookies, await asyncio.gather(*replies, return_exceptions=True), strict=True):
            if isinstance(outcome, ProtocolError):
                message = f"The browser refuses the saved cookie {cookie.name!r} of {cookie.domain}. Take it out."
                raise InputError("bad_state", message, key=cookie.name)
            if isinstance(outcome, BaseException):
                raise outcome
        _stay_offline(tab)
        for store in data.origins:
            items = json.dumps([[item.name, item.value] for item in store.local_storage])
            await _run_at(tab, store.origin, f"{items}.forEach(([name, value]) => localStorage.setItem(name, value))")


async def _cookies(root: Channel, context_id: str | None) -> list[Cookie]:
    jar = await root.send("Storage.getCookies", browserContextId=context_id)
    return [Cookie.from_browser(cookie) for cookie in jar["cookies"]]


def _stay_offline(tab: Channel) -> None:
    """Storage is reached only from a page of its origin. We serve that page, so no site hears of the visit."""

    def serve(event: Json) -> None:
        headers = [{"name": "Content-Type", "value": "text/html"}]
        tab.send(
            "Fetch.fulfillRequest", requestId=event["requestId"], responseCode=200, responseHeaders=headers, body=""
        )

    tab.on("Fetch.requestPaused", serve)
    tab.send("Network.enable")
    tab.send("Network.setBypassServiceWorker", bypass=True)
    tab.send("Fetch.enable")


async def _run_at(tab: Channel, origin: str, expression: str) -> Any:
    if (await tab.send("Page.navigate", url=f"{origin}/")).get("errorText"):
        return None  # The origin policy forbids it, so no page of ours could use its storage either.
    reply = await tab.send("Runtime.evaluate", expression=expression, returnByValue=True)
    if failure := reply.get("exceptionDetails"):
        name = failure.get("exception", {}).get("className", "an error")
        raise BrowserError("storage_failed", f"The local storage of {origin} is full or switched off ({name}).")
    return reply["result"].get("value")
