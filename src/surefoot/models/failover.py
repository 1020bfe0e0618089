"""Time-outs, retries, rate limits and the fallback model, in one loop for every kind of model.

Asking a model changes nothing in the browser, so whatever is repeated here, no action is.
"""

import asyncio
import logging
import random
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar, Unpack

from surefoot.errors import ModelError
from surefoot.models.decision import Decision, DecisionModel, Question, State
from surefoot.models.errors import fault
from surefoot.models.text import Message, Reply, ReplyOptions, TextModel
from surefoot.models.usage import Meter, Usage

log = logging.getLogger(__name__)

Model = TypeVar("Model", TextModel, DecisionModel)
Result = TypeVar("Result", Reply, Decision)

_TRANSIENT = {"model_rate_limited", "model_unavailable", "model_timeout", "model_empty"}
# A wrong key or a wrong name is left out: that is a mistake to show, not one to hide behind another model.
_HANDS_OVER = _TRANSIENT | {"model_quota"}
_LONGEST_PAUSE = 30.0


@dataclass(frozen=True)
class RetryPolicy:
    """How long a call keeps trying one model. Times are in seconds."""

    timeout: float = 120
    attempts: int = 3
    """For transient failures other than rate limits."""
    first_pause: float = 0.5
    rate_limit_wait: float = 120
    """The most that one call waits for rate limits, in all."""


@dataclass(frozen=True)
class FailoverState:
    """What the roles share, so that a model that one of them gave up on is not tried again by the next."""

    retry: RetryPolicy
    meter: Meter
    abandoned: set[str]


class _Failover(Generic[Model]):
    def __init__(self, first: Model, fallback: Model | None, shared: FailoverState) -> None:
        self._first: Model = first
        self._fallback: Model | None = fallback
        self._shared = shared

    @property
    def name(self) -> str:
        return self._current().name

    def _current(self) -> Model:
        return self._fallback if self._fallback and self._first.name in self._shared.abandoned else self._first

    async def _call(self, send: Callable[[Model], Awaitable[Result]]) -> Result:
        model = self._current()
        try:
            return await _with_retries(model.name, lambda: send(model), self._shared)
        except ModelError as error:
            if self._fallback is None or model is self._fallback or error.code not in _HANDS_OVER:
                raise
            log.warning("%s failed (%s). Using %s from now on.", model.name, error.code, self._fallback.name)
            self._shared.abandoned.add(model.name)
        return await self._call(send)


class FailoverText(_Failover[TextModel]):
    async def reply(self, system: str, messages: Sequence[Message], **options: Unpack[ReplyOptions]) -> Reply:
        return await self._call(lambda model: model.reply(system, messages, **options))


class FailoverDecider(_Failover[DecisionModel]):
    async def decide(self, state: State, questions: Mapping[str, Question]) -> Decision:
        return await self._call(lambda model: model.decide(state, questions))


async def _with_retries(name: str, send: Callable[[], Awaitable[Result]], shared: FailoverState) -> Result:
    retry = shared.retry
    failures, waited, backoff = 0, 0.0, retry.first_pause
    while True:
        try:
            return await _attempt(name, send, shared)
        except ModelError as error:
            # Jitter keeps tabs that were limited together from all coming back together.
            pause = max(error.data.get("retry_after") or 0, backoff * random.uniform(0.75, 1))
            failures += error.code != "model_rate_limited"
            waited += pause
            if error.code not in _TRANSIENT or failures >= retry.attempts or waited > retry.rate_limit_wait:
                raise
            log.info("%s failed (%s). Trying again in %.1f s.", name, error.code, pause)
        await asyncio.sleep(pause)
        backoff = min(backoff * 2, _LONGEST_PAUSE)


async def _attempt(name: str, send: Callable[[], Awaitable[Result]], shared: FailoverState) -> Result:
    # A call that is cut off, by our time-out or by the caller, may still be billed, for an amount that nobody tells us.
    usage: Usage | None = Usage.of_call()
    try:
        async with asyncio.timeout(shared.retry.timeout):
            result = await send()
        usage = result.usage
        return result
    except TimeoutError as error:
        raise fault("model_timeout", name, f"{shared.retry.timeout:g} s") from error
    except ModelError as error:
        usage = error.data.get("usage")
        raise
    finally:
        if usage:
            shared.meter.add(name, usage)
