"""A job that is sent again because its reply never came must not write everything twice."""

import asyncio
from collections.abc import Awaitable, Callable, Hashable
from typing import Any, TypeVar

from surefoot.engine.browser.browser import Browser
from surefoot.engine.browser.tab import Tab
from surefoot.engine.features.write_watch import WriteWatch
from surefoot.errors import InputError

T = TypeVar("T")


class Retries:
    def __init__(self, browser: Browser) -> None:
        self._browser = browser
        self._running: dict[tuple[Tab, Hashable], asyncio.Future[Any]] = {}
        self._unheard: dict[Tab, tuple[Hashable, WriteWatch]] = {}
        """For each tab, the latest job if it gave no reply."""

    async def once(self, tab: Tab, job: Hashable, run: Callable[[], Awaitable[T]]) -> tuple[T, bool]:
        """Run the job, or wait for the same one that runs already. Also says whether it was that one."""
        while running := self._running.get((tab, job)):
            if (result := await asyncio.shield(running)) is not None:
                return result, True
        earlier, watch = self._unheard.pop(tab, (None, None))
        if earlier == job and watch and watch.may_have_written:
            await watch.after_failure(tab)
            raise InputError(
                "would_repeat",
                "The same job was cut short just now, and running it from the start could repeat its writes. "
                "Nothing was run. Look at the page and send what is left, or send this once more to run it all.",
            )
        ended = self._running[tab, job] = asyncio.get_running_loop().create_future()
        watch, result = WriteWatch(self._browser, tab), None
        try:
            result = await run()
        except asyncio.CancelledError:
            self._unheard = {each: kept for each, kept in self._unheard.items() if not each.closed} | {
                tab: (job, watch)
            }
            raise
        finally:
            del self._running[tab, job]
            ended.set_result(result)
        return result, False
