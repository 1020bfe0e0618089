"""Workers on a Ray cluster: an actor each, with a browser of its own. The ledger stays with the caller."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from typing import Any, cast

from surefoot.engine.browser.browser import Browser
from surefoot.errors import BrowserError, SurefootError
from surefoot.extras import missing_extra
from surefoot.rows.ledger import Outcome
from surefoot.rows.logins import Seat
from surefoot.rows.worker import BrowserWorker, Job
from surefoot.settings import Settings

try:
    import ray
    from ray.exceptions import RayError, RayTaskError
except ImportError as error:
    raise missing_extra("--ray", "ray") from error

Launch = Callable[[Settings], Browser]

_TRIES = 3
_LOST = Outcome("uncertain", error="Its worker was lost during this row. Check on the site whether it took effect.")


Question = tuple[str, tuple[Any, ...], dict[str, Any]]


class _RemoteSeat:
    """An actor cannot call the command, so the command keeps asking what it wants of its seat."""

    def __init__(self) -> None:
        self._questions: asyncio.Queue[tuple[Question, asyncio.Future[Any]]] = asyncio.Queue()
        self._asker: asyncio.Future[Any] | None = None

    def __getattr__(self, method: str) -> Callable[..., Awaitable[Any]]:
        async def ask(*arguments: Any, **keywords: Any) -> Any:
            answered = asyncio.get_running_loop().create_future()
            self._questions.put_nowait(((method, arguments, keywords), answered))
            if isinstance(answer := await answered, SurefootError):
                raise answer
            return answer

        return ask

    async def exchange(self, answer: Any) -> Question:
        if self._asker and not self._asker.done():
            self._asker.set_result(answer)
        question, self._asker = await self._questions.get()
        return question


async def _serve(actor: Any, seat: Seat) -> None:
    answer = None
    with suppress(RayError):  # The row under way hears of that too.
        while True:
            method, arguments, keywords = await actor.question.remote(answer)
            try:
                answer = await getattr(seat, method)(*arguments, **keywords)
            except SurefootError as error:
                answer = error


class _Actor:
    """What runs on the cluster. It is built in `start`, since an error in a constructor would pass for a death."""

    async def start(self, launch: Launch, settings: Settings, job: Job) -> None:
        self._browser, self._seat = launch(settings), _RemoteSeat()
        self._worker = BrowserWorker(self._browser, job, cast(Seat, self._seat))

    async def question(self, answer: Any) -> Question:
        """Take the answer to the seat's last call, and give its next."""
        return await self._seat.exchange(answer)

    async def prepare(self, values: Mapping[str, str]) -> None:
        await self._worker.prepare(values)

    async def run(self) -> Outcome:
        return await self._worker.run()

    async def close(self) -> None:
        await self._browser.close()


class RayWorker:
    """Replaces its actor when that is lost. Ray's own retries are off, since they would do a row twice."""

    def __init__(self, launch: Launch, settings: Settings, job: Job, seat: Seat) -> None:
        self._arguments = launch, settings, job
        self._seat = seat
        self._serving: asyncio.Task[None] | None = None
        self._actor: Any = None

    async def prepare(self, values: Mapping[str, str]) -> None:
        for _ in range(_TRIES):
            try:
                if self._actor is None:
                    self._actor = ray.remote(num_cpus=1, max_restarts=0, max_task_retries=0)(_Actor).remote()
                    await self._call("start", *self._arguments)
                    self._serving = asyncio.create_task(_serve(self._actor, self._seat))
                await self._call("prepare", values)
                return
            except RayError as error:
                await self._discard()
                last = error
        advice = "Each machine needs this version of Surefoot, and a browser."
        raise BrowserError("ray_worker", f"Ray could not keep a worker alive. {advice} It said: {last}") from last

    async def run(self) -> Outcome:
        try:
            outcome: Outcome = await self._call("run")
        except RayError:
            await self._discard()
            return _LOST
        return outcome

    async def close(self) -> None:
        if self._actor is not None:
            with suppress(RayError):  # It has died, and its browser with it.
                await self._call("close")
            await self._discard()

    async def _call(self, method: str, *arguments: Any) -> Any:
        try:
            return await getattr(self._actor, method).remote(*arguments)
        except RayTaskError as error:
            if isinstance(error.cause, SurefootError):
                raise error.cause from None
            raise

    async def _discard(self) -> None:
        """One that is only out of reach must not go on with its row, or keep its place in the cluster."""
        actor, self._actor = self._actor, None
        ray.kill(actor)
        if self._serving:
            self._serving.cancel()
        await self._seat.leave()
