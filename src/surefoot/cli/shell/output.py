"""What a shell command prints, and its exit code."""

import dataclasses
import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from surefoot.cli.shell.client import UNKNOWN
from surefoot.cli.signals_and_exit import exit_code
from surefoot.engine.values.redaction import scrub
from surefoot.errors import SurefootError

Answer = dict[str, int | str]
"""`code`, and the text for standard output (`out`) or standard error (`err`)."""


def answer(
    text: str,
    *,
    as_json: bool,
    failed: bool = False,
    undecided: bool = False,
    value: Any = None,
    files: Sequence[Path] = (),
    mask: Callable[[str], str] = str,
) -> Answer:
    """A receipt is a result even when a step was refused, so only errors go to standard error."""
    code = _exit_code(value) if failed else UNKNOWN if undecided else 0
    if not as_json:
        stream = "err" if isinstance(value, Exception) else "out"
        return {"code": code, stream: "\n".join([text, *(f"Saved {file}" for file in files)])}
    result: dict[str, Any] = {"version": 1, "ok": code == 0, "text": text}
    if isinstance(value, Exception):
        result["error"] = value.code if isinstance(value, SurefootError) else "bug"
    elif value is not None:
        result["value"] = scrub(json.loads(json.dumps(value, default=_plain)), mask)
    if files:
        result["files"] = files
    return {"code": code, "out": json.dumps(result, ensure_ascii=False, default=_plain)}


def refusal(error: SurefootError, *, as_json: bool) -> Answer:
    return answer(error.message, as_json=as_json, failed=True, value=error)


def _exit_code(value: Any) -> int:
    if isinstance(value, SurefootError):
        return exit_code(value)
    if isinstance(value, Exception):
        return UNKNOWN
    if problem := getattr(value, "problem", None):  # A program's.
        return {"unknown": UNKNOWN, "invalid": 2}.get(problem.state, 1)
    return UNKNOWN if any(getattr(step, "state", "") == "unknown" for step in getattr(value, "steps", ())) else 1


def _plain(value: Any) -> Any:
    if isinstance(value, BaseModel):
        return value.model_dump(mode="json", exclude_defaults=True)
    if dataclasses.is_dataclass(value):
        fields = {
            field.name: getattr(value, field.name)
            for field in dataclasses.fields(value)
            if not field.metadata.get("internal")
        }
        return {name: each for name, each in fields.items() if not isinstance(each, bytes)}  # Pictures are in files.
    return str(value)
