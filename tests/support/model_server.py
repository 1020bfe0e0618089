"""A scripted model on loopback, which speaks every provider's wire format to its real client.

    async with ModelServer([call("browser_act", steps=[...]), say("Done")]) as server:
        models = Models.from_settings(server.settings("anthropic"))   # or: surefoot run *server.options("openai")
        ...
        assert "Thank you" in server.requests[1].last

A script is one of:

- a list of steps, used in order. Asking past its end fails the test;
- a function from a Request to a step, which may be async. It can also stand in a list, in place of one step;
- a dict from a model's name (the part after the colon) to a script, when the roles use different models.

A string stands for `say(string)`. The steps are in `model_script`, and can all be imported from here.
"""

import asyncio
import inspect
import json
import os
import shutil
from pathlib import Path

from aiohttp import web

from surefoot.settings import Settings
from tests.support import model_wires as wires
from tests.support.model_script import (
    Request,
    Step,
    Turn,
    answer,
    call,
    decide,
    empty,
    hang,
    http_error,
    malformed,
    pass_trial,
    rate_limit,
    raw,
    refusal,
    say,
    truncated,
)

__all__ = [
    "DECISION_MODELS",
    "MODELS",
    "TEXT_MODELS",
    "ModelServer",
    "Request",
    "Step",
    "Turn",
    "answer",
    "call",
    "decide",
    "empty",
    "hang",
    "http_error",
    "malformed",
    "pass_trial",
    "rate_limit",
    "raw",
    "refusal",
    "say",
    "truncated",
]

TEXT_MODELS = {
    "anthropic": "anthropic:claude-sonnet-5-5",
    "openai": "openai:gpt-6.1-sol",
    "openai-chat": "openai-chat:gpt-4.1",
    "google": "google:gemini-3.5-flash-lite",
    "ollama": "ollama:gemma3:4b",
    "vercel": "vercel:anthropic/claude-sonnet-5.5",
    "openrouter": "openrouter:anthropic/claude-sonnet-5.5",
    "compatible": "compatible:scripted",
    "codex": "codex:scripted",
}
DECISION_MODELS = {
    "typesafe": "typesafe:jev-latest",
    "vercel-decisions": "vercel:typesafe-ai/jev",
    "openrouter-decisions": "openrouter:typesafe/jev-1.13",
    "system-one": "system-one:scripted",
}
MODELS = TEXT_MODELS | DECISION_MODELS

_NPM_PROGRAMS = Path(__file__).parents[2] / "node_modules" / ".bin"


class ModelServer:
    def __init__(self, script=()):
        self.url = ""
        self.hanging = asyncio.Event()
        """Set once a `hang()` step has a client waiting."""
        self.loaded = []
        """The models that it lists as Ollama would, each with its `name` and `context_length`."""
        self._failures = []
        self.play(script)

    def play(self, script):
        """Start a new script, and forget the requests so far."""
        self._script = _copy(script)
        self.requests: list[Request] = []

    def settings(self, model=None, **others):
        """Settings that send every model here. A provider's name alone stands for its entry in MODELS."""
        others = {name: MODELS.get(value, value) if "model" in name else value for name, value in others.items()}
        return Settings(model=MODELS.get(model, model), endpoint=self.url, **others)

    def options(self, model):
        """The same, for a command line."""
        return ["--model", MODELS.get(model, model), "--endpoint", self.url]

    def environment(self, home):
        """A whole environment with no key or login in it, in which `codex` is the real CLI.

        Its proxy is this server, so a request for any other host fails the test and goes nowhere.
        """
        assert shutil.which("codex", path=_NPM_PROGRAMS), "The Codex CLI is missing. Run: npm install"
        kept = {name: os.environ[name] for name in ("PYTHONPATH", "SYSTEMROOT", "PATHEXT") if name in os.environ}
        return kept | {
            "PATH": f"{_NPM_PROGRAMS}{os.pathsep}{os.environ['PATH']}",
            "HOME": str(home),
            "CODEX_HOME": str(home),
            "HTTP_PROXY": self.url,
            "HTTPS_PROXY": self.url,
            "NO_PROXY": "127.0.0.1,localhost",
        }

    async def __aenter__(self):
        server = web.Server(self._handle, handler_cancellation=True)
        self._runner = web.ServerRunner(server, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}"
        return self

    async def __aexit__(self, *_):
        await self._runner.cleanup()
        if self._failures:
            raise self._failures[0]

    async def _handle(self, http):
        try:
            return await self._respond(http)
        except Exception as error:  # noqa: BLE001 - raised again on exit, where the test sees it.
            self._failures.append(error)
            return web.json_response({"error": {"message": f"The script failed: {error!r}"}}, status=400)

    async def _respond(self, http):
        if http.path == "/api/ps":
            return web.json_response({"models": self.loaded})
        assert http.method == "POST", f"Not a request for a model: {http.method} {http.raw_path}"
        body = json.loads(await http.content.read())
        wire = _wire(http.path, body)
        request = wire.read(body)
        request.path, request.body, request.key = http.path, body, _key(http.headers)
        request.model = request.model or http.path.rpartition("/")[2].partition(":")[0]
        wires.read_questions(request)
        self.requests.append(request)

        step = await self._next(request)
        if step.hangs:
            self.hanging.set()
            await asyncio.Event().wait()
        if step.raw is not None:
            return web.Response(text=step.raw, status=step.status, content_type="application/json")
        if step.status != 200:
            error = {"type": "error", "error": {"type": "error", "code": step.status, "message": step.text}}
            return web.json_response(error, status=step.status, headers=step.headers)
        written = wire.write(step if isinstance(wire, wires.Jev) else wires.as_text_model(step, request), request)
        if isinstance(written, dict):
            return web.json_response(written)
        events = "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in written)
        return web.Response(text=events, content_type="text/event-stream")

    async def _next(self, request):
        step = self._script[request.model] if isinstance(self._script, dict) else self._script
        if isinstance(step, list):
            assert step, f"The script ran out at request {len(self.requests)}: {request.last or request.state}"
            step = step.pop(0)
        if callable(step):
            step = step(request)
        if inspect.isawaitable(step):
            step = await step
        return say(step) if isinstance(step, str) else step


def _copy(script):
    if isinstance(script, dict):
        return {model: _copy(each) for model, each in script.items()}
    return script if callable(script) else list(script)


def _wire(path, body):
    if path.startswith("/v1beta/models/") and path.endswith(":generateContent"):
        return wires.Google()
    return {
        "/v1/messages": wires.Anthropic,
        "/v1/chat/completions": wires.Chat,
        "/v1/responses": wires.Codex if body.get("stream") else wires.Responses,
        "/v1/systemone": wires.Jev,
    }[path]()


def _key(headers):
    bearer = headers.get("Authorization", "").removeprefix("Bearer ")
    return headers.get("x-api-key") or headers.get("x-goog-api-key") or bearer or None
