"""Workarounds for Ollama.

It cuts a prompt down to its context and says nothing, and its OpenAI-like API can neither set that size nor forbid the
cut. It also drops whole messages, so the tokens that it counts may look as if they fit.
"""

import json
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import httpx2
from pydantic import BaseModel, ValidationError

from surefoot.models.errors import fault
from surefoot.models.providers import Route
from surefoot.models.text import Message, Reply, Tool
from surefoot.models.usage import Usage

_BYTES_PER_TOKEN = 3
"""About right for views and JSON. Prose takes fewer tokens, so the estimate errs toward refusing."""


class _LoadedModel(BaseModel):
    name: str
    context_length: int = 0


class _Loaded(BaseModel):
    models: list[_LoadedModel]


def estimate_tokens(
    system: str, messages: Sequence[Message], tools: Sequence[Tool], schema: dict[str, Any] | None
) -> int:
    calls = [call.arguments for message in messages if isinstance(message, Reply) for call in message.calls]
    structured = json.dumps([calls, [asdict(tool) for tool in tools], schema], ensure_ascii=False)
    texts = [system, structured, *(message.text for message in messages)]
    return sum(len(text.encode(errors="replace")) for text in texts) // _BYTES_PER_TOKEN


async def require_room(route: Route, http: httpx2.AsyncClient, estimate: int, usage: Usage) -> None:
    """Refuse a reply whose prompt may have been cut. Only a model that has just run has a size to ask for."""
    needed, size = max(estimate, usage.tokens or 0), await _context_size(route, http)
    if size and needed >= size:
        detail = f"about {needed} tokens, which Ollama cuts to {size}"
        advice = f"Restart Ollama with OLLAMA_CONTEXT_LENGTH={max(32_768, 2 * size)}, or raise the model's num_ctx."
        raise fault("model_overflow", route.name, detail, advice=advice, usage=usage)


async def _context_size(route: Route, http: httpx2.AsyncClient) -> int:
    """0 if the server does not tell, as with a cloud model, or behind a proxy for chat alone."""
    headers = {"Authorization": f"Bearer {route.key}"} if route.key else {}
    try:
        response = await http.get(f"{str(route.url).removesuffix('/v1')}/api/ps", headers=headers)
        loaded = _Loaded.model_validate_json(response.content).models
    except ValidationError:
        return 0
    except httpx2.RequestError as error:
        raise fault("model_unavailable", route.name, str(error) or type(error).__name__, key=route.key) from error
    names = (route.model.lower(), f"{route.model.lower()}:latest")
    return next((model.context_length for model in loaded if model.name.lower() in names), 0)
