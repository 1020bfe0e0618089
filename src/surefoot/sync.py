"""The SDK for programs without asyncio: the same objects, run on a loop in a thread of their own.

For example:

    with surefoot.sync.launch() as browser:
        tab = browser.open("https://shop.example")
        receipt = tab.act(fill("Email", "ada@example.com"), click("Place order"))
"""

import asyncio
import functools
import inspect
import threading
from collections.abc import Callable, Coroutine
from pathlib import Path
from types import TracebackType
from typing import Any, Concatenate, Generic, ParamSpec, Self, TypeVar, overload

from surefoot import sdk
from surefoot.storage import Artifact

__all__ = ["Browser", "Session", "Tab", "launch", "run"]

P = ParamSpec("P")
R = TypeVar("R")
T = TypeVar("T")


_starting = threading.Lock()


@functools.cache
def _loop() -> asyncio.AbstractEventLoop:
    """It runs between calls too, since pages open dialogs and tabs when they please."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="surefoot", daemon=True).start()
    return loop


def _wait(work: Coroutine[Any, Any, R]) -> R:
    with _starting:  # The cache alone would give a loop each to two threads that come first together.
        loop = _loop()
    running = asyncio.run_coroutine_threadsafe(work, loop)
    try:
        return running.result()
    finally:
        running.cancel()  # On Ctrl+C the call must not go on unseen.


class _Twin(Generic[T]):
    def __init__(self, inner: T) -> None:
        self._inner = inner

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Twin) and other._inner is self._inner

    def __hash__(self) -> int:
        return id(self._inner)


def _blocking(method: Callable[Concatenate[Any, P], Coroutine[Any, Any, R]]) -> Callable[Concatenate[Any, P], R]:
    @functools.wraps(method)
    def call(self: _Twin[Any], /, *args: P.args, **kwargs: P.kwargs) -> R:
        return _wait(method(self._inner, *args, **kwargs))

    return call


class Tab(_Twin[sdk.Tab]):
    navigate = _blocking(sdk.Tab.navigate)
    observe = _blocking(sdk.Tab.observe)
    find = _blocking(sdk.Tab.find)
    act = _blocking(sdk.Tab.act)
    verify = _blocking(sdk.Tab.verify)
    read = _blocking(sdk.Tab.read)
    rows = _blocking(sdk.Tab.rows)
    screenshot = _blocking(sdk.Tab.screenshot)
    close = _blocking(sdk.Tab.close)

    @property
    def handle(self) -> str:
        return self._inner.handle

    @property
    def url(self) -> str:
        return self._inner.url

    @property
    def closed(self) -> bool:
        return self._inner.closed

    @property
    def session(self) -> "Session":
        return Session(self._inner.session)


class Session(_Twin[sdk.Session]):
    close = _blocking(sdk.Session.close)

    @property
    def handle(self) -> str:
        return self._inner.handle

    @property
    def tabs(self) -> list[Tab]:
        return [Tab(each) for each in self._inner.tabs]

    def open(self, url: str | None = None) -> Tab:
        return Tab(_wait(self._inner.open(url)))


class Browser(_Twin[sdk.Browser]):
    close = _blocking(sdk.Browser.close)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: TracebackType | None) -> None:
        self.close()

    @property
    def tabs(self) -> list[Tab]:
        return [Tab(each) for each in self._inner.tabs]

    @property
    def sessions(self) -> list[Session]:
        return [Session(each) for each in self._inner.sessions]

    @property
    def recordings(self) -> list[Artifact]:
        return self._inner.recordings

    def tab(self, handle: str) -> Tab:
        return Tab(self._inner.tab(handle))

    def open(self, url: str | None = None) -> Tab:
        return Tab(_wait(self._inner.open(url)))

    def new_session(self) -> Session:
        return Session(_wait(self._inner.new_session()))


def launch(config: str | Path | None = None, **settings: Any) -> Browser:
    """Like `surefoot.launch`, to be used in a plain `with`."""
    return Browser(sdk.launch(config, **settings))


@overload
def run(function: Callable[..., Coroutine[Any, Any, R]], /, *args: Any, **kwargs: Any) -> R: ...
@overload
def run(function: Callable[..., R], /, *args: Any, **kwargs: Any) -> R: ...
def run(function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
    """Call any other function of the SDK, such as `recipes.replay`, with this module's tabs and sessions."""

    def inner(value: Any) -> Any:
        return value._inner if isinstance(value, _Twin) else value

    async def call() -> Any:
        result = function(*map(inner, args), **{name: inner(value) for name, value in kwargs.items()})
        return await result if inspect.isawaitable(result) else result

    result = _wait(call())
    return Session(result) if isinstance(result, sdk.Session) else result
