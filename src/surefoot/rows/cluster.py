"""Workers on a Ray cluster: an actor each, with a browser of its own. The ledger stays with the caller."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from typing import Any, cast

from surefoot.engine.browser.browser import Browser
from surefoot.engine.values.changes import Overseer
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


class _Remote:
    """Stands for one of the command's objects. An actor cannot call the command, so that keeps asking what it wants."""

    def __init__(self, **attributes: Any) -> None:
        vars(self).update(attributes)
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


async def _serve(actor: Any, name: str, own: object) -> None:
    answer = None
    with suppress(RayError):  # The row under way hears of that too.
        while True:
            method, arguments, keywords = await actor.question.remote(name, answer)
            try:
                answer = await getattr(own, method)(*arguments, **keywords)
            except SurefootError as error:
                answer = error


class _Actor:
    """What runs on the cluster. It is built in `start`, since an error in a constructor would pass for a death."""

    async def start(self, launch: Launch, settings: Settings, job: Job, mode: str) -> None:
        self._browser, self._remotes = launch(settings), {"seat": _Remote(), "overseer": _Remote(mode=mode)}
        seat, overseer = self._remotes.values()
        self._worker = BrowserWorker(self._browser, job, cast(Seat, seat), cast(Overseer, overseer))

    async def question(self, name: str, answer: Any) -> Question:
        """Take the answer to the last call on one of the command's objects, and give the next."""
        return await self._remotes[name].exchange(answer)

    async def prepare(self, values: Mapping[str, str], number: int | None) -> None:
        await self._worker.prepare(values, number)

    async def run(self) -> Outcome:
        return await self._worker.run()

    async def close(self) -> None:
        await self._browser.close()


class RayWorker:
    """Replaces its actor when that is lost. Ray's own retries are off, since they would do a row twice."""

    def __init__(self, launch: Launch, settings: Settings, job: Job, seat: Seat, overseer: Overseer) -> None:
        self._arguments = launch, settings, job, overseer.mode
        self._seat, self._overseer = seat, overseer
        self._serving: list[asyncio.Task[None]] = []
        self._actor: Any = None

    async def prepare(self, values: Mapping[str, str], number: int | None = None) -> None:
        for _ in range(_TRIES):
            try:
                if self._actor is None:
                    self._actor = ray.remote(num_cpus=1, max_restarts=0, max_task_retries=0)(_Actor).remote()
                    await self._call("start", *self._arguments)
                    served = {"seat": self._seat, "overseer": self._overseer}
                    self._serving = [asyncio.create_task(_serve(self._actor, *each)) for each in served.items()]
                await self._call("prepare", values, number)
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
        for task in self._serving:
            task.cancel()
        await self._seat.leave()
