"""Monty, the interpreter that programs run in. It works in a process of its own, and stops at each call to us."""

from __future__ import annotations

import importlib.util
import math
import re
from collections.abc import Awaitable, Callable, Mapping
from contextlib import AsyncExitStack
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from surefoot.errors import InputError
from surefoot.programs.monty_quirks import local_zone, shielded_binary
from surefoot.programs.prelude import INSIDE, OURS
from surefoot.programs.sizes import is_too_large

if TYPE_CHECKING:
    from pydantic_monty import AsyncFunctionSnapshot, AsyncMontySession, AsyncSnapshot, ExternalResult, MontyError

CPU_SECONDS = 10
MEMORY = 256 * 2**20
_UNCAPPED = 10**12
"""Monty counts calls to the host over a session's whole life. We count them for each program."""
_MOST_CATCHES = 20
_LONGEST_MESSAGE = 100_000
_CANNOT_STOP = re.compile(rf"'{OURS}(\w+)' cannot suspend")
_OUTPUTS = "outputs"
_TOO_LARGE = "{} too large to leave the sandbox. Use less of it at a time."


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

_CLOSED = Raised("RuntimeError", "The browser was closed while the program ran", None, fatal=True)


def is_installed() -> bool:
    return importlib.util.find_spec("pydantic_monty") is not None


class Sandbox:
    """Its variables last from one program to the next. It starts when first used."""

    def __init__(self, prelude: str, zone: str | None = None) -> None:
        """`zone` is the name of its time zone, if that is not this computer's."""
        self._prelude = prelude
        self._zone = zone
        self._has_outputs = False
        self._died = False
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
        self._has_outputs |= _OUTPUTS in (inputs or {})
        feeding = session.feed_start(code, inputs=dict(inputs or {}), print_callback=lambda _, text: printed(text))
        return await self._until_it_stops(feeding)

    async def answer(self, value: Any) -> Stop:
        return await self._resume({"return_value": value})

    async def throw(self, error: BaseException) -> Stop:
        return await self._resume({"exception": error})

    async def abandon(self) -> None:
        """End the program that waits for an answer. One that catches even that costs the sandbox its variables."""
        for _ in range(_MOST_CATCHES):
            if self._waiting:
                await self.throw(KeyboardInterrupt())
        if self._waiting or self._working:
            await self.close()

    async def was_lost(self) -> bool:
        """Ends the program under way, and says whether the worker had died since it was last heard from."""
        self._died = False
        await self.abandon()
        if self._session:
            await self.start("pass", lambda _: None)
        return self._died

    async def close(self) -> None:
        self._session, self._waiting, self._working, self._has_outputs = None, None, False, False
        await self._stack.aclose()

    async def _open(self) -> AsyncMontySession:
        if not is_installed():
            raise InputError(
                "no_sandbox",
                "Programs need the package pydantic-monty, which is not installed: it has no wheel for Windows on "
                "ARM. Use the other tools, such as browser_act.",
            )
        from pydantic_monty import AsyncMonty

        with shielded_binary() as binary:
            pool = await self._stack.enter_async_context(
                AsyncMonty(binary_path=binary, min_processes=0, max_processes=1)
            )
            checkout = pool.checkout(
                limits={"max_feed_duration_secs": CPU_SECONDS, "max_memory": MEMORY, "max_suspensions": _UNCAPPED},
                os_policy={"timezone": self._zone or local_zone(), "sleep_system_max": math.inf},
            )
            session = await self._stack.enter_async_context(checkout)
            await session.feed_run(self._prelude)
        self._session, self._feeds = session, 0
        return session

    async def _resume(self, result: ExternalResult) -> Stop:
        waiting, self._waiting = self._waiting, None
        return await self._until_it_stops(waiting.resume(result)) if waiting else _CLOSED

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
                elif is_too_large((snapshot.args, snapshot.kwargs)):
                    snapshot = await snapshot.resume({"exception": MemoryError(_TOO_LARGE.format("An argument is"))})
                else:
                    self._waiting, self._working, where = snapshot, False, snapshot.position
                    offset = where.start if self._is_current(where.filename) else None
                    return Call(snapshot.function_name, snapshot.args, snapshot.kwargs, offset)
            value, outputs = snapshot.output, await self._plain_outputs()
        except monty.MontyError as error:
            return await self._raised(error)
        except RuntimeError:
            if self._session:
                raise
            return _CLOSED
        self._working = False
        for what, each in (("The last line's value is", value), ("What is in outputs is", outputs)):
            if is_too_large(each):
                return Raised("MemoryError", f"Every line ran. {_TOO_LARGE.format(what)}", None)
        return Finished(value)

    async def _plain_outputs(self) -> Any:
        """Makes plain data of a saved program's outputs, while a fault in them can still be the program's."""
        if not (self._session and self._has_outputs):
            return None
        self._feeds += 1
        return await self._session.feed_run(f"{_OUTPUTS} = {INSIDE}data({_OUTPUTS})\n{_OUTPUTS}")

    async def _raised(self, error: MontyError) -> Raised:
        import pydantic_monty as monty

        self._working = False
        if not isinstance(error, monty.MontyRuntimeError | monty.MontySyntaxError):
            self._died = True
            await self.close()
            return Raised("RuntimeError", f"The sandbox stopped: {error}", None, fatal=True)
        lines = [frame.line for frame in error.traceback() if self._is_current(frame.filename)]
        cause = error.exception()
        message = error.display("msg")[:_LONGEST_MESSAGE].replace(INSIDE, "")
        if isinstance(cause, NotImplementedError) and (ours := _CANNOT_STOP.search(message)):
            message = f"{ours[1]}() cannot be called from inside a builtin here. Write a loop."
        # After a limit, Monty promises nothing about what is in its memory.
        if fatal := isinstance(cause, TimeoutError | MemoryError) and "limit exceeded" in str(cause):
            await self.close()
        return Raised(type(cause).__name__, message, lines[-1] if lines else None, fatal)

    def _is_current(self, filename: str) -> bool:
        return filename == f"<python-input-{self._feeds}>"
