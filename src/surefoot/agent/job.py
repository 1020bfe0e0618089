"""What a run is asked to do."""

import re
from collections.abc import Callable, Set
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from surefoot.agent.custom_tools import CustomTool
from surefoot.agent.initial_actions import Action
from surefoot.agent.limits import Limits
from surefoot.agent.results import Progress
from surefoot.errors import InputError
from surefoot.settings import Settings

_URL = re.compile(r"https?://[^\s<>\"'`“”‘’]+", re.IGNORECASE)
_POLICY = (
    "allow_origin", "deny_origin", "guard_all_requests", "allow_file", "secrets", "allow_password_text",
    "allow_sensitive_artifacts", "page_script", "dialogs", "profile", "extension",
)  # fmt: skip


@dataclass(frozen=True)
class Job:
    task: str
    start_url: str | None
    initial_actions: tuple[Action, ...]
    output_schema: dict[str, Any] | None
    tools: tuple[CustomTool, ...]
    context: Any
    limits: Limits
    images: bool
    save_recipe: Path | None
    on_progress: Callable[[Progress], None] | None

    def terms(self, settings: Settings, spelled_out: Set[str] = frozenset()) -> dict[str, Any]:
        """What a resume may not change. Models and limits are left out: changing those is a reason to resume."""
        return {
            "task": self.task,
            "start URL": self.start_url,
            "initial actions": [_as_first_released(action, spelled_out) for action in self.initial_actions],
            "output schema": self.output_schema,
            "tools": [
                (each.name, each.effect, each.origins, each.arguments.model_json_schema()) for each in self.tools
            ],
            "policy": {name: getattr(settings, name) for name in _POLICY},
        }


def url_in(task: str) -> str:
    """The task's one URL, without the punctuation of the sentence around it."""
    urls = set()
    for url in _URL.findall(task):
        while url[-1] in ".,;:!?]" or (url[-1] == ")" and url.count(")") > url.count("(")):
            url = url[:-1]
        urls.add(url)
    if len(urls) != 1:
        raise InputError("no_start_url", f"The task holds {len(urls)} URLs, and not one. Give --start-url.")
    return str(urls.pop())


SPELLED_OUT_BY_0_2 = {"emulate", "mocks", "form", "sends", "only_submit", "opens"}
"""The checkpoints of release 0.2.0 have these later fields even where they are unused."""
_LATER_FIELDS = {"Step": {"row", "within"}, "Target": {"columns", "drawn", *SPELLED_OUT_BY_0_2}} | dict.fromkeys(
    ("Navigate", "Act", "Expect", "Read"),
    {"optional", "once", "size", "media", "role", "row", "within", "repeatable", "skip_empty", "answer", "learns"}
    | SPELLED_OUT_BY_0_2,
)


def _as_first_released(value: Any, spelled_out: Set[str]) -> str:
    """Its `repr`, without the unused fields that version 1 checkpoints did not have."""
    if isinstance(value, BaseModel):
        later = _LATER_FIELDS.get(type(value).__name__, set()) - spelled_out
        fields = (
            f"{name}={_as_first_released(each, spelled_out)}" for name, each in value if each or name not in later
        )
        return f"{type(value).__name__}({', '.join(fields)})"
    if isinstance(value, tuple):
        return f"({', '.join(_as_first_released(each, spelled_out) for each in value)}{',' * (len(value) == 1)})"
    return repr(value)
