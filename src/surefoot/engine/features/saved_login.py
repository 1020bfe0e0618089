"""Keeping a saved login up to date, since a site may exchange its token for a new one at each use."""

import asyncio
import json
import logging
import re
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

from surefoot.engine.browser.browser import Browser
from surefoot.engine.browser.session import Session
from surefoot.engine.browser.site_data import Cookie, Item, SiteData, Storage, import_into, refresh
from surefoot.engine.browser.tab import Tab
from surefoot.engine.driver.driver import Driver
from surefoot.engine.values.addresses import names_sign_out
from surefoot.errors import InputError, SurefootError
from surefoot.storage import read_json, write_atomic

log = logging.getLogger(__name__)

_NAMED = re.compile(r"token|auth|sess|sid\b|remember|refresh|jwt|login", re.IGNORECASE)
_HOLDS_A_TOKEN = re.compile(r'token\w*\\?"\s*:', re.IGNORECASE)
_OPAQUE = re.compile(r"(?=.*\d)[\w.~+/=%-]{16,}")
_AGAINST_FORGERY = re.compile(r"[cx]srf", re.IGNORECASE)
_SEALED_SESSION = 100
"""A session cookie of this length holds the session itself. It is new in each answer, and the old one still works."""
_PATIENCE = 2

Key = tuple[str | None, ...]
OnChange = Callable[[SiteData, SiteData], Awaitable[None]]


def _items(data: SiteData) -> Iterator[tuple[Key, Cookie | Item]]:
    yield from (((each.name, each.domain, each.path, each.partition_key), each) for each in data.cookies)
    yield from (((each.name, store.origin), each) for store in data.origins for each in store.local_storage)


def _rebuilt(data: SiteData, choose: Callable[[Key, Any], Any]) -> SiteData:
    """With what `choose` gives in place of each item, and without those for which it gives None."""
    chosen = {id(item): choose(key, item) for key, item in _items(data)}
    stores = [
        Storage.of(store.origin, ((new.name, new.value) for each in store.local_storage if (new := chosen[id(each)])))
        for store in data.origins
    ]
    return SiteData(cookies=[new for each in data.cookies if (new := chosen[id(each)])], origins=stores)


def _is_token(item: Cookie | Item) -> bool:
    return bool(getattr(item, "http_only", False) or _NAMED.search(item.name) or _HOLDS_A_TOKEN.search(item.value))


def _may_sign_in(item: Cookie | Item) -> bool:
    """Anything else, such as a cart or a draft, belongs to the one run that changed it."""
    return _is_token(item) or bool(_OPAQUE.fullmatch(item.value))


def followed(login: SiteData, now: SiteData) -> SiteData:
    """`login`, with its tokens as they are `now`. Nothing is added, and nothing is taken out."""
    current = {key: item for key, item in _items(now) if item.value and _may_sign_in(item)}
    return _rebuilt(login, current.get)


def rotated(old: SiteData, new: SiteData) -> bool:
    """Whether a copy of `old` is unlikely to work any more."""
    was = dict(_items(old))
    changed = (item for key, item in _items(new) if key in was and was[key].value != item.value and _is_token(item))
    return any(not (_AGAINST_FORGERY.search(item.name) or _is_sealed_session(item)) for item in changed)


def _is_sealed_session(item: Cookie | Item) -> bool:
    return isinstance(item, Cookie) and "session" in item.name.lower() and len(item.value) >= _SEALED_SESSION


def signed_in(login: SiteData | None, before: SiteData, after: SiteData) -> SiteData:
    """What a sign-in has made of `login`, without the rest of what its session held."""
    known, was = dict(_items(login)) if login else {}, dict(_items(before))
    return _rebuilt(after, lambda key, item: item if was.get(key) != item or _may_sign_in(item) else known.get(key))


def write_back(path: Path, old: SiteData, new: SiteData, redact: Callable[[str], str]) -> None:
    """Change only the tokens that the file still has as they were, and leave all else in it as it is."""
    was = dict(_items(old))
    changed = {
        key: item for key, item in _items(new) if was.get(key, item) != item and redact(item.value) == item.value
    }
    if not changed:
        return
    try:
        held, written = SiteData.load(path), read_json(path, "storage state")
        state = {"cookies": written} if isinstance(written, list) else written
        stored = (item for store in state.get("origins", ()) for item in store.get("localStorage", ()))
        for (key, item), entry in zip(_items(held), (*state.get("cookies", ()), *stored), strict=True):
            if key in changed and item.value == was[key].value:
                entry.update(changed[key].model_dump(include={"value", "expires"}))
        write_atomic(path.resolve(), json.dumps(written, indent=2))
    except InputError as error:
        log.warning("The site has renewed the saved login, and the next run may be signed out. %s", error)


@dataclass
class _Followed:
    login: SiteData
    on_change: OnChange
    signing_in: bool = False


class SavedLogins:
    """Follows the first session's into the file of --storage-state, and any other's that it is asked to."""

    def __init__(self, browser: Browser) -> None:
        self._browser = browser
        self._followed: WeakKeyDictionary[Session, _Followed | None] = WeakKeyDictionary()
        if browser.settings.storage_state or browser.settings.sign_in:
            browser.driver_hooks.append(lambda driver: driver.result_hooks.append(partial(self._on_result, driver)))
            browser.closing_hooks.append(partial(self.catch_up, None))

    def follow(self, session: Session, login: SiteData, on_change: OnChange) -> None:
        self._followed[session] = _Followed(login, on_change)

    def login_of(self, session: Session) -> SiteData | None:
        """None once the session has signed out, or in by itself: whose login it then has is not known."""
        return each.login if (each := self._of(session)) else None

    async def catch_up(self, session: Session | None) -> None:
        """Call this before a session closes, since a page may renew its token between two calls."""
        for tab in self._browser.tabs_of(session) if session else self._browser.tabs:
            await self._look(tab)

    async def hand_back(self, session: Session, lent: SiteData, now: SiteData) -> None:
        """A copy of the session has been used. Give the session each token that the site has exchanged meanwhile."""
        was = dict(_items(lent))
        new = _rebuilt(now, lambda key, item: item if _is_token(item) and was.get(key, item) != item else None)
        if not rotated(lent, new):
            return
        await import_into(await session.link(), session.context_id, new)
        if each := self._of(session):
            old, each.login = each.login, followed(each.login, new)
            session.seed = each.login
            await each.on_change(old, each.login)

    @asynccontextmanager
    async def signing_in(self, tab: Tab) -> AsyncIterator[None]:
        """The login that is made in this tab is the operator's own."""
        each = self._of(tab.session) or _Followed(SiteData(cookies=[]), self._keep)
        each.signing_in = True
        try:
            yield
            await self._take_over(each, tab.driver, tab.session)
        finally:
            each.signing_in = False

    def _of(self, session: Session) -> _Followed | None:
        if session not in self._followed and session.seed and session.seed is self._browser.seed:
            self.follow(session, session.seed, self._keep)
        return self._followed.get(session)

    async def _keep(self, old: SiteData, new: SiteData) -> None:
        browser = self._browser
        assert browser.settings.storage_state
        browser.seed = new
        write_back(browser.settings.storage_state, old, new, browser.secrets.redact)

    async def _on_result(self, driver: Driver, name: str, *_: object) -> None:
        if name in ("navigate", "act") and (tab := self._browser.find_tab(driver.handle)):
            await self._look(tab)

    async def _look(self, tab: Tab) -> None:
        driver, each = tab.driver, self._of(tab.session)
        if each is None or each.signing_in:
            return
        causes = filter(None, (*driver.causes.presses, driver.causes.latest))
        if any(cause.passwords or names_sign_out(cause.name) for cause in causes):
            self._followed[tab.session] = None
        elif not (driver.main.navigating or driver.dialogs.open):
            await self._take_over(each, driver, tab.session)

    async def _take_over(self, each: _Followed, driver: Driver, session: Session) -> None:
        with suppress(SurefootError, TimeoutError):  # The next look sees what a page that does not answer has got.
            async with asyncio.timeout(_PATIENCE):
                new = followed(each.login, await refresh(each.login, driver, session.context_id))
                # A sign-in page gives out a session that is nobody's.
                if new == each.login or await (await driver.top()).is_sign_in_page():
                    return
            old, each.login, session.seed = each.login, new, new
            await each.on_change(old, new)
