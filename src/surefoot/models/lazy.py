"""A hosted model whose client is loaded at its first request."""

import asyncio
from collections.abc import Sequence
from importlib.util import find_spec
from typing import TYPE_CHECKING, Unpack

from surefoot.extras import missing_extra
from surefoot.models.providers import Route
from surefoot.models.pydantic_ai_quirks import IMPORT_LOCK
from surefoot.models.text import Message, Reply, ReplyOptions, TextModel, Thinking

if TYPE_CHECKING:
    import httpx2

_CLIENT_PACKAGES = {"anthropic": "anthropic", "openai": "openai", "google": "google.genai"}


class LazyHosted:
    """Importing a client takes seconds. On the event loop, that would eat the deadline of every open tab's call."""

    def __init__(self, route: Route, thinking: Thinking, http: "httpx2.AsyncClient") -> None:
        if not (_installed("pydantic_ai") and _installed(_CLIENT_PACKAGES[route.api])):
            raise missing_extra(route.name, "models")
        self.name = route.name
        self._arguments = route, thinking, http
        self._model: TextModel | None = None

    async def reply(self, system: str, messages: Sequence[Message], **options: Unpack[ReplyOptions]) -> Reply:
        if self._model is None:
            self._model = await asyncio.to_thread(self._load)
        return await self._model.reply(system, messages, **options)

    def _load(self) -> TextModel:
        with IMPORT_LOCK:
            from surefoot.models.hosted import Hosted

            return Hosted(*self._arguments)


def _installed(package: str) -> bool:
    try:
        return find_spec(package) is not None
    except ModuleNotFoundError:  # Raised, in place of None, when the parent package is missing too.
        return False
