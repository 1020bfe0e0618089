"""The one login that all of a run's workers use. It stays with the ledger, also when they are on other machines."""

import asyncio
from dataclasses import dataclass
from typing import Protocol

from surefoot.engine.browser.site_data import SiteData
from surefoot.engine.features.saved_login import followed, rotated, write_back
from surefoot.engine.features.sign_ins import CAME_BACK, SignInFailed
from surefoot.policy.secrets import Secrets
from surefoot.settings import Settings


@dataclass(frozen=True, slots=True)
class Login:
    data: SiteData | None
    number: int = 0
    """How many sign-ins the run had made."""


class Seat(Protocol):
    """One worker's use of the login."""

    async def take(self) -> Login:
        """Wait for a row's turn. Raises `SignInFailed` once a sign-in has."""

    async def leave(self, *, done: bool = False) -> None: ...

    async def follow(self, data: SiteData) -> None:
        """The site has given this worker's copy new tokens."""

    async def renew(self, in_vain: bool) -> Login | None:
        """A later login. If there is none, this worker is to sign in, and the others wait for it."""

    async def signed_in(self, data: SiteData) -> None: ...

    async def fail(self, message: str) -> None: ...

    async def go_alone(self) -> bool:
        """Have rows take turns from now on. Says whether another row may have used up this one's token."""


class SharedLogin:
    def __init__(self, settings: Settings) -> None:
        own = settings.storage_state and not settings.attached
        self.login = Login(SiteData.load(settings.storage_state) if settings.storage_state and own else None)
        self.failure = ""
        self.rotates = False
        """Whether a token works only once, so that rows take turns."""
        self.unproven = bool(own or settings.sign_in)
        """Whether that is yet to be seen, from a first row that runs alone."""
        self.works = False
        """Whether a row has been done since the latest sign-in."""
        self.seated: set[LocalSeat] = set()
        self.line: list[LocalSeat] = []
        self.signing_in: LocalSeat | None = None
        self._file = settings.storage_state
        self._secrets = Secrets.load(settings.secrets)
        self._waiting: list[asyncio.Future[None]] = []

    @property
    def one_at_a_time(self) -> bool:
        return self.rotates or self.unproven

    def keep(self, login: Login) -> None:
        if self._file and self.login.data and login.data:
            write_back(self._file, self.login.data, login.data, self._secrets.redact)
        self.login = login

    async def change(self) -> None:
        """Wait for one. A run has several event loops in turn, and a condition would be bound to the first."""
        self._waiting.append(asyncio.get_running_loop().create_future())
        await self._waiting[-1]

    def tell(self) -> None:
        waiting, self._waiting = self._waiting, []
        for each in waiting:
            if not each.done():
                each.set_result(None)


class LocalSeat:
    def __init__(self, shared: SharedLogin) -> None:
        self._shared = shared
        self._number = 0
        self._had_company = False

    async def take(self) -> Login:
        shared = self._shared
        shared.line.append(self)
        try:
            while shared.line[0] is not self or shared.signing_in or (shared.seated - {self} and shared.one_at_a_time):
                await shared.change()
        finally:
            shared.line.remove(self)
            shared.tell()
        if shared.failure:
            raise SignInFailed(f"No more rows were started. {shared.failure}")
        shared.seated.add(self)
        self._number, self._had_company = shared.login.number, False
        for seat in shared.seated if len(shared.seated) > 1 else ():
            seat._had_company = True
        return shared.login

    async def leave(self, *, done: bool = False) -> None:
        shared = self._shared
        shared.unproven &= self not in shared.seated
        shared.works |= done and self._number == shared.login.number
        shared.seated.discard(self)
        shared.signing_in = None if shared.signing_in is self else shared.signing_in
        shared.tell()

    async def follow(self, data: SiteData) -> None:
        shared, login = self._shared, self._shared.login
        if login.data and self._number == login.number and not shared.signing_in:
            new = followed(login.data, data)
            shared.rotates |= rotated(login.data, new)
            shared.keep(Login(new, login.number))

    async def renew(self, in_vain: bool) -> Login | None:
        shared = self._shared
        while shared.signing_in:
            await shared.change()
        if shared.failure:
            raise SignInFailed(shared.failure)
        if self._number != shared.login.number:
            self._number = shared.login.number
            return shared.login
        if in_vain and not shared.works:
            raise SignInFailed(CAME_BACK)
        shared.signing_in = self
        return None

    async def signed_in(self, data: SiteData) -> None:
        shared = self._shared
        self._number = shared.login.number + 1
        shared.keep(Login(data, self._number))
        shared.signing_in, shared.works = None, False
        shared.tell()

    async def fail(self, message: str) -> None:
        shared = self._shared
        shared.failure = shared.failure or message
        shared.signing_in = None if shared.signing_in is self else shared.signing_in
        shared.tell()

    async def go_alone(self) -> bool:
        raced = self._had_company and self._shared.login.data is not None
        self._shared.rotates |= raced
        return raced
