"""What a `provider:model` name means: which API, at which address, with which key."""

import os
from dataclasses import dataclass, field
from typing import Literal
from urllib.parse import urlsplit

from surefoot.errors import InputError
from surefoot.models.keys import find_key
from surefoot.settings import Settings

Api = Literal["anthropic", "google", "openai", "codex", "decisions"]


@dataclass(frozen=True)
class Provider:
    api: Api
    url: str | None
    """The base address, which for the `openai` API includes its `/v1`. None if it must come from --endpoint."""
    keys: tuple[str, ...]
    """The variables that may hold its key."""
    needs_key: bool = True
    url_variable: str | None = None
    """A variable whose value replaces `url`."""


_GATEWAY_KEYS = ("AI_GATEWAY_API_KEY", "VERCEL_AI_GATEWAY_API_KEY")
_OPENAI = Provider("openai", "https://api.openai.com/v1", ("OPENAI_API_KEY",), url_variable="OPENAI_BASE_URL")

PROVIDERS = {
    "anthropic": Provider(
        "anthropic", "https://api.anthropic.com", ("ANTHROPIC_API_KEY",), url_variable="ANTHROPIC_BASE_URL"
    ),
    "openai": _OPENAI,
    "openai-chat": _OPENAI,
    "google": Provider("google", "https://generativelanguage.googleapis.com", ("GOOGLE_API_KEY", "GEMINI_API_KEY")),
    "ollama": Provider(
        "openai", "http://localhost:11434/v1", ("OLLAMA_API_KEY",), needs_key=False, url_variable="OLLAMA_BASE_URL"
    ),
    "vercel": Provider("openai", "https://ai-gateway.vercel.sh/v1", _GATEWAY_KEYS),
    "openrouter": Provider("openai", "https://openrouter.ai/api/v1", ("OPENROUTER_API_KEY",)),
    "compatible": Provider("openai", None, ("COMPATIBLE_API_KEY",), needs_key=False),
    "codex": Provider("codex", None, ("CODEX_API_KEY",), needs_key=False),
    "typesafe": Provider("decisions", "https://api.typesafe.ai", ("TYPESAFE_API_KEY",)),
    "vercel-decisions": Provider("decisions", "https://ai-gateway.vercel.sh/typesafe", _GATEWAY_KEYS),
    "openrouter-decisions": Provider("decisions", "https://openrouter.ai/api", ("OPENROUTER_API_KEY",)),
    "system-one": Provider("decisions", None, ("SYSTEM_ONE_API_KEY",), needs_key=False),
}


@dataclass(frozen=True)
class Route:
    """Everything needed to reach one model."""

    name: str
    provider: str
    model: str
    api: Api
    url: str | None
    """The base address, in the form that the API's client takes. None only for Codex on its own login."""
    key: str | None = field(repr=False)


def split_name(name: str) -> tuple[str, str]:
    """Give the provider and the model. Only the first colon divides them: Ollama's names hold another."""
    provider, _, model = name.partition(":")
    if provider not in PROVIDERS or not model:
        message = f"Cannot use the model {name!r}. Write provider:model, with one of: {', '.join(PROVIDERS)}."
        raise InputError("bad_model", message, model=name)
    if provider in ("vercel", "openrouter") and model.startswith(("typesafe", "jev")):
        provider += "-decisions"
    return provider, model


def only_decides(name: str) -> bool:
    return PROVIDERS[split_name(name)[0]].api == "decisions"


def find_route(name: str, settings: Settings) -> Route:
    provider, model = split_name(name)
    known = PROVIDERS[provider]
    endpoint = settings.endpoint
    if not endpoint and known.url_variable:
        endpoint = os.environ.get(known.url_variable)
    url = _base_url(endpoint, known.api) if endpoint else known.url
    if url is None and known.api != "codex":
        raise InputError("no_endpoint", f"{name} has no address of its own. Set --endpoint to its URL.", model=name)

    named = filter(None, (settings.model, settings.reader_model, settings.decider_model, settings.fallback_model))
    one_provider = all(PROVIDERS[split_name(other)[0]].keys == known.keys for other in named)
    key = find_key(known.keys, settings.key_file, one_provider=one_provider)
    # A server of the user's own may well ask for no key. If it does ask, it will say so.
    if key is None and known.needs_key and not endpoint:
        message = f"{name} needs a key. Set {known.keys[0]} in the environment, or in the file given as --key-file."
        raise InputError("no_key", message, model=name)
    return Route(name, provider, model, known.api, url, key)


def _base_url(endpoint: str, api: Api) -> str:
    """Let one endpoint serve every API, with or without its `/v1`: some clients add the version, and some expect it."""
    url = endpoint.rstrip("/")
    try:
        parts = urlsplit(url)
        valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        valid = False
    if not valid:
        raise InputError("bad_endpoint", "The model endpoint must be a URL, such as http://localhost:8000/v1.")
    if api in ("openai", "codex"):
        return url if parts.path else f"{url}/v1"
    return url.removesuffix("/v1beta").removesuffix("/v1") if parts.path else url
