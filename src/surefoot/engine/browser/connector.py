"""The link to the browser: opened when it is first needed, and again when it has been lost."""

import asyncio
from functools import partial

from surefoot.engine.browser.idle import Idle
from surefoot.engine.browser.link import Link, LinkHook, Owner
from surefoot.errors import InputError


class Connector:
    def __init__(self, owner: Owner) -> None:
        self.settings = owner.settings
        self.current: Link | None = None
        self.closed = False
        self.activity = ""
        """What a slow start is waiting for."""
        self.takeovers = 0
        """How often a person has asked for the browser. A job that sees this change must stop."""
        self.idle = Idle(self.settings.idle_timeout)
        self.link_hooks: list[LinkHook] = []
        """Each is awaited with every new link, before any tab is opened over it."""
        self._owner = owner
        self._linking = asyncio.Lock()

    @property
    def live(self) -> Link | None:
        """The link, if there is one that works. Starts nothing."""
        return self.current if self.current and self.current.alive else None

    async def link(self) -> Link:
        async with self._linking:
            if self.closed:
                raise InputError("browser_closed", "The browser is closed. Launch a new one.")
            lost = self.current
            if lost and lost.alive:
                return lost
            if lost and lost.process:
                await lost.close()  # It may hold the profile.
            link = self.current = await self._open()
            if lost and not lost.process:
                await lost.close()  # Only now: to the extension, closing our newest link means leaving for good.
            return link

    async def surrender(self) -> Link | None:
        """Hand over the link to be closed, once any that is being opened is there."""
        async with self._linking:
            link, self.current = self.current, None
        return link

    async def _open(self) -> Link:
        try:
            return await Link.open(self._owner, partial(setattr, self, "activity"), self.link_hooks)
        finally:
            self.activity = ""
