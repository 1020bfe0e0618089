"""Monty, the interpreter that programs run in. It works in a process of its own, and stops at each call to us."""

from __future__ import annotations

import importlib.util
from collections.abc import Awaitable, Callable, Mapping
from contextlib import AsyncExitStack
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from surefoot.errors import InputError

if TYPE_CHECKING:
    from pydantic_monty import AsyncFunctionSnapshot, AsyncMontySession, AsyncSnapshot, MontyError

CPU_SECONDS = 10
MEMORY = 256 * 2**20
_UNCAPPED = 10**12
"""Monty counts calls to the host over a session's whole life. We count them for each program."""
_MOST_CATCHES = 20


@dataclass(frozen=True, slots=True)
class Call:
    name: str
    args: tuple[Any, ...]
    kwargs: dict[str, Any]
    offset: int | None
    """Where in the code's bytes it stands, unless it is in a function of an earlier program."""


@dataclass(frozen=True, slots=True)
class Finished:
    value: Any
    """Of the last line, if that is an expression."""


@dataclass(frozen=True, slots=True)
class Raised:
    kind: str
    message: str
    line: int | None
    fatal: bool = False
    """Whether the sandbox went with it, and all variables."""


Stop = Call | Finished | Raised


def is_installed() -> bool:
    return importlib.util.find_spec("pydantic_monty") is not None


class Sandbox:
    """Its variables last from one program to the next. It starts when first used."""

    def __init__(self, prelude: str) -> None:
        self._prelude = prelude
        self._stack = AsyncExitStack()
        self._session: AsyncMontySession | None = None
        self._waiting: AsyncFunctionSnapshot | None = None
        self._working = False
        self._feeds = 0

    async def start(self, code: str, printed: Callable[[str], None], inputs: Mapping[str, Any] | None = None) -> Stop:
        """Whatever program was under way is ended first."""
        await self.abandon()
        session = self._session or await self._open()
        self._feeds += 1
        feeding = session.feed_start(code, inputs=dict(inputs or {}), print_callback=lambda _, text: printed(text))
        return await self._until_it_stops(feeding)

    async def answer(self, value: Any) -> Stop:
        return await self._until_it_stops(self._take_waiting().resume({"return_value": value}))

    async def throw(self, error: BaseException) -> Stop:
        return await self._until_it_stops(self._take_waiting().resume({"exception": error}))

    async def abandon(self) -> None:
        """End the program that waits for an answer. One that catches even that costs the sandbox its variables."""
        for _ in range(_MOST_CATCHES):
            if self._waiting:
                await self.throw(KeyboardInterrupt())
        if self._waiting or self._working:
            await self.close()

    async def close(self) -> None:
        self._session, self._waiting, self._working = None, None, False
        await self._stack.aclose()

    async def _open(self) -> AsyncMontySession:
        if not is_installed():
            raise InputError(
                "no_sandbox",
                "Programs need the package pydantic-monty, which is not installed: it has no wheel for Windows on "
                "ARM. Use the other tools, such as browser_act.",
            )
        from pydantic_monty import AsyncMonty

        pool = await self._stack.enter_async_context(AsyncMonty(min_processes=0, max_processes=1))
        checkout = pool.checkout(
            limits={"max_feed_duration_secs": CPU_SECONDS, "max_memory": MEMORY, "max_suspensions": _UNCAPPED}
        )
        session = await self._stack.enter_async_context(checkout)
        await session.feed_run(self._prelude)
        self._session, self._feeds = session, 0
        return session

    def _take_waiting(self) -> AsyncFunctionSnapshot:
        assert self._waiting, "no program waits for an answer"
        waiting, self._waiting = self._waiting, None
        return waiting

    async def _until_it_stops(self, going: Awaitable[AsyncSnapshot]) -> Stop:
        import pydantic_monty as monty

        self._working = True  # It stays so if we are cancelled, when there is no telling where the worker is.
        try:
            snapshot = await going
            while not isinstance(snapshot, monty.MontyComplete):
                if isinstance(snapshot, monty.AsyncFutureSnapshot):
                    await self.close()
                    return Raised("RuntimeError", "Programs are not async. Take out await.", None, fatal=True)
                if isinstance(snapshot, monty.AsyncNameLookupSnapshot):
                    snapshot = await snapshot.resume()
                elif snapshot.is_os_function and not snapshot.function_name.endswith("sleep"):
                    snapshot = await snapshot.resume_not_handled()
                else:
                    self._waiting, self._working, where = snapshot, False, snapshot.position
                    offset = where.start if self._is_current(where.filename) else None
                    return Call(snapshot.function_name, snapshot.args, snapshot.kwargs, offset)
        except monty.MontyError as error:
            return await self._raised(error)
        self._working = False
        return Finished(snapshot.output)

    async def _raised(self, error: MontyError) -> Raised:
        import pydantic_monty as monty

        self._working = False
        if not isinstance(error, monty.MontyRuntimeError | monty.MontySyntaxError):
            await self.close()
            return Raised("RuntimeError", f"The sandbox stopped: {error}", None, fatal=True)
        lines = [frame.line for frame in error.traceback() if self._is_current(frame.filename)]
        cause = error.exception()
        # After a limit, Monty promises nothing about what is in its memory.
        if fatal := isinstance(cause, TimeoutError | MemoryError) and "limit exceeded" in str(cause):
            await self.close()
        return Raised(type(cause).__name__, error.display("msg"), lines[-1] if lines else None, fatal)

    def _is_current(self, filename: str) -> bool:
        return filename == f"<python-input-{self._feeds}>"
