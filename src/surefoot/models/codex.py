"""The installed Codex CLI as a text model, on its own login.

Codex is an agent, and we want only its model. So each call is one `codex exec` in an empty folder with Codex's own
tools off. It cannot be handed our tools, so they are described in the prompt, and calls come back as JSON.
"""

import asyncio
import json
import mimetypes
import os
import re
import shutil
import subprocess
import tempfile
import uuid
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError

from surefoot.cdp.process import kill_tree
from surefoot.errors import InputError, ModelError
from surefoot.models.errors import code_for_status, fault
from surefoot.models.providers import Route
from surefoot.models.text import Message, Reply, Thinking, Tool, ToolCall, ToolResult
from surefoot.models.usage import Usage

_FLAGS = "--json --ephemeral --skip-git-repo-check --ignore-user-config --ignore-rules --sandbox read-only"
_FEATURES_OFF = (
    "apps browser_use computer_use goals hooks image_generation multi_agent plugins shell_snapshot shell_tool "
    "sleep_tool tool_suggest unbounded_connection_retries unified_exec view_image"
)
# Values go unquoted: Codex takes what is not TOML as a string, and quotes would not survive codex.cmd on Windows.
_CONFIG = {
    "agents.enabled": "false",
    "analytics.enabled": "false",
    "include_environment_context": "false",
    "include_permissions_instructions": "false",
    "project_doc_max_bytes": "0",
    "skills.bundled.enabled": "false",
    "skills.include_instructions": "false",
    "tools.experimental_request_user_input.enabled": "false",
    "web_search": "disabled",
    **{f"features.{name}": "false" for name in _FEATURES_OFF.split()},
}
# The names of those switches drift between releases, so a turn that did anything but talk is thrown away.
_HARMLESS_ITEMS = {"agent_message", "reasoning", "error", "todo_list"}
# The words of Codex's failures that name no status. The first match counts.
_FAILURES = {
    "model_rate_limited": "^rate limit exceeded",
    "model_quota": "usage limit|quota|out of credits|spend cap|upgrade to Plus",
    "model_auth": "token could not be refreshed|sign in again",
    "model_overflow": "context window",
    "model_refused": "content_filter|flagged (for|as)",
    "model_truncated": "max_output_tokens",
    "model_rejected": r"^\{|^invalid (prompt|request)",  # It passes on the body of a 400 as it came.
}

_TRANSCRIPT = "The prompt is a conversation, one JSON message a line. Write the assistant's next message, and no more."
_TOOLS = (
    'To use the tools below, list them under "calls", each with its arguments as a string of JSON. '
    "Their results will come in the next prompt. Use no other tool."
)
_SCHEMA = "Reply with one JSON object that is valid against this schema:"


class _Call(BaseModel):
    model_config = ConfigDict(extra="forbid")
    name: str
    # A string, because Codex takes only strict schemas, and those allow no free-form object.
    arguments: str


class _Turn(BaseModel):
    model_config = ConfigDict(extra="forbid")
    text: str
    calls: list[_Call]


class Codex:
    def __init__(self, route: Route, thinking: Thinking) -> None:
        program = shutil.which("codex")
        if program is None:
            message = f"{route.name} needs the Codex CLI. Run: npm install -g @openai/codex, then: codex login"
            raise InputError("no_codex", message)
        self.name = route.name
        self._program = program
        self._route = route
        self._config = _CONFIG | _endpoint_config(route)
        if thinking != "default":
            # Not every Codex model accepts less than this.
            self._config["model_reasoning_effort"] = "low" if thinking in ("off", "minimal") else thinking

    async def reply(
        self,
        system: str,
        messages: Sequence[Message],
        *,
        tools: Sequence[Tool] = (),
        schema: dict[str, Any] | None = None,
    ) -> Reply:
        instructions = [system, _TRANSCRIPT]
        if tools:
            instructions += [_TOOLS, json.dumps([asdict(tool) for tool in tools])]
        if schema is not None:
            instructions += [_SCHEMA, json.dumps(schema)]
        with tempfile.TemporaryDirectory(prefix="surefoot-codex-", ignore_cleanup_errors=True) as name:
            folder = Path(name)
            prompt, images = _transcript(messages, folder)
            command = self._command(folder, "\n\n".join(instructions), images, with_tools=bool(tools))
            text, usage = self._outcome(*await self._run(command, prompt))
        if not tools:
            return Reply(text, usage=usage, model=self.name)
        try:
            turn = _Turn.model_validate_json(text)
        except ValidationError:
            return Reply(text, usage=usage, model=self.name)  # Plain words are a reply with no calls.
        calls = tuple(ToolCall.parse(f"call_{uuid.uuid4().hex[:12]}", call.name, call.arguments) for call in turn.calls)
        if not calls and not turn.text.strip():
            raise fault("model_empty", self.name, usage=usage)
        return Reply(turn.text, calls, usage, self.name)

    def _command(self, folder: Path, instructions: str, images: list[Path], *, with_tools: bool) -> list[str]:
        (empty := folder / "empty").mkdir()
        # This file replaces Codex's own instructions, which are about writing code.
        (instructions_file := folder / "instructions.md").write_bytes(instructions.encode(errors="replace"))
        command = [self._program, "exec", *_FLAGS.split(), "--cd", str(empty), f"--model={self._route.model}"]
        for key, value in (self._config | {"model_instructions_file": str(instructions_file)}).items():
            command += ["-c", f"{key}={value}"]
        if with_tools:
            (schema_file := folder / "turn.json").write_text(json.dumps(_Turn.model_json_schema()), encoding="utf-8")
            command += ["--output-schema", str(schema_file)]
        return command + [f"--image={image}" for image in images]

    async def _run(self, command: list[str], prompt: str) -> tuple[str, str]:
        environment = dict(os.environ) | ({"CODEX_API_KEY": self._route.key} if self._route.key else {})
        pipe = subprocess.PIPE
        try:
            process = await asyncio.create_subprocess_exec(
                *command, stdin=pipe, stdout=pipe, stderr=pipe, env=environment, start_new_session=True
            )
        except OSError as error:
            raise InputError("no_codex", f"Cannot start {self._program}: {error.strerror}. Reinstall it.") from error
        try:
            out, err = await process.communicate(prompt.encode(errors="replace"))
        finally:
            if process.returncode is None:
                kill_tree(process)  # `codex` is a Node script, and the program that it starts would outlive it.
                await process.wait()
        return out.decode(errors="replace"), err.decode(errors="replace")

    def _outcome(self, out: str, err: str) -> tuple[str, Usage]:
        events = _events(out)
        items = [event["item"] for event in events if "item" in event]
        ending = next((event for event in events if event.get("type") in ("turn.completed", "turn.failed")), None)
        if ending is None:
            raise fault("model_unavailable", self.name, f"codex stopped: {err[-200:]}", key=self._route.key)
        if ending["type"] == "turn.failed":
            raise self._failure(ending.get("error", {}).get("message", ""))

        counted = ending.get("usage", {})
        usage = Usage.of_call(
            counted.get("input_tokens", 0),
            counted.get("output_tokens", 0),
            cached_tokens=counted.get("cached_input_tokens", 0),
        )
        if used := {item["type"] for item in items} - _HARMLESS_ITEMS:
            raise fault("model_bad_output", self.name, f"Codex used its own tools: {sorted(used)}", usage=usage)
        said = [item.get("text", "") for item in items if item["type"] == "agent_message"]
        if not said or not said[-1].strip():
            raise fault("model_empty", self.name, usage=usage)
        return said[-1], usage

    def _failure(self, message: str) -> ModelError:
        """Codex reports a failure only as a sentence, so this is the one place where we read one."""
        if status := re.search(r"status:? (\d{3})\b", message):
            code = code_for_status(int(status[1]))
        else:
            named = (code for code, words in _FAILURES.items() if re.search(words, message, re.IGNORECASE))
            code = next(named, "model_unavailable")
        wait = re.search(r"try again in (\d+(?:\.\d+)?)s", message, re.IGNORECASE)
        detail = re.sub(r", url: \S+", "", message)
        return fault(code, self.name, detail, key=self._route.key, retry_after=float(wait[1]) if wait else None)


def _endpoint_config(route: Route) -> dict[str, str]:
    if route.url is None:
        return {}
    provider = {
        "name": "surefoot",
        "base_url": route.url,
        "wire_api": "responses",
        "request_max_retries": "0",
        "stream_max_retries": "0",
    } | ({"env_key": "CODEX_API_KEY"} if route.key else {})
    return {"model_provider": "surefoot"} | {f"model_providers.surefoot.{key}": val for key, val in provider.items()}


def _transcript(messages: Sequence[Message], folder: Path) -> tuple[str, list[Path]]:
    """Write each message as JSON, so that a page's text cannot pass for another speaker. Images go into `folder`."""
    lines: list[str] = []
    files: list[Path] = []
    for message in messages:
        entry: dict[str, Any] = {"role": message.role, "text": message.text}
        if isinstance(message, Reply):
            entry["calls"] = [{"name": call.name, "arguments": json.dumps(call.arguments)} for call in message.calls]
        else:
            for image in message.images:
                files.append(folder / f"image{len(files) + 1}{mimetypes.guess_extension(image.media_type) or ''}")
                files[-1].write_bytes(image.to_bytes())
                entry.setdefault("images", []).append(f"Image #{len(files)}")
        if isinstance(message, ToolResult):
            entry |= {"name": message.name, "is_error": message.is_error}
        lines.append(json.dumps(entry, ensure_ascii=False))
    return "\n".join(lines), files


def _events(out: str) -> list[dict[str, Any]]:
    # Not splitlines(), which also cuts at U+2028 inside a JSON string. A last line with no end was cut short.
    return [json.loads(line) for line in out.split("\n")[:-1] if line.startswith("{")]
