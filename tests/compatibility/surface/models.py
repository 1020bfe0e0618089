"""The providers that a model's name can begin with."""

from surefoot import InputError
from surefoot.agent import extract
from tests.support.model_server import ModelServer

PROVIDERS = """anthropic openai openai-chat google vercel openrouter ollama compatible codex
    typesafe vercel-decisions openrouter-decisions system-one"""
"""Those that the manual gives. Add to it when the manual does."""


async def facts(_):
    async with ModelServer() as server:
        assert not await _is_known("nonsense", server)
        for provider in PROVIDERS.split():
            if await _is_known(provider, server):
                yield provider, "is a provider"


async def _is_known(provider, server):
    try:  # An empty text is answered with no request.
        await extract("", "What?", model="compatible:any", decider_model=f"{provider}:any", endpoint=server.url)
    except InputError:
        return False
    return True
