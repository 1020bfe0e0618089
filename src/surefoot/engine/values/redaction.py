"""The one place where secrets are taken out of what the engine returns."""

import dataclasses
from collections.abc import Callable
from typing import Any, TypeVar

from surefoot.engine.values.arguments import Arguments
from surefoot.engine.values.results import StepResult
from surefoot.engine.values.steps import Step
from surefoot.engine.values.writes import PendingRequest
from surefoot.policy.redaction import MASK
from surefoot.policy.secret_names import is_typed_secret

T = TypeVar("T")

CONCEALED = "concealed"
"""The state of a code or card field whose text is not shown. A password field has the state `password`."""

_OURS = frozenset(
    {
        "ref",
        "role",
        "states",
        "kind",
        "state",
        "code",
        "tab",
        "op",
        "method",
        "wall",
        "scrolled",
        "cursor",
        "file",
        "secret",
        "sender",
        "fate",
    }
)
"""Fields that hold no page text. A very short secret would otherwise spoil a ref that it happens to occur in."""


def enters_text(step: Step) -> bool:
    return bool(step.text) and (step.op in ("fill", "type") or (step.op == "press" and is_character(step.text or "")))


def is_character(key: str) -> bool:
    return len(key.removeprefix("Shift+")) == 1


def without_secret_text(result: StepResult) -> StepResult:
    """A step's result does not repeat what it entered into a password, code or card field."""
    step, control = result.step, result.control
    secret = (
        {"password", CONCEALED} & set(control.states)
        if control
        else is_typed_secret(step.target or "", step.text or "")
    )
    if secret and enters_text(step):
        return dataclasses.replace(result, step=step.model_copy(update={"text": MASK}))
    return result


def scrub(value: T, redact: Callable[[str], str]) -> T:
    """A copy of `value`, with every text in it put through `redact`."""

    def clean(item: Any) -> Any:
        if isinstance(item, PendingRequest):
            return PendingRequest(redact(item.method), redact(item.url))
        if isinstance(item, str):
            return redact(item)
        if isinstance(item, Arguments):
            return item.model_copy(update={name: clean(each) for name, each in item if name not in _OURS})
        if dataclasses.is_dataclass(item) and not isinstance(item, type):
            names = [field.name for field in dataclasses.fields(item) if field.name not in _OURS]
            return dataclasses.replace(item, **{name: clean(getattr(item, name)) for name in names})
        if isinstance(item, dict):
            return {key: clean(each) for key, each in item.items()}
        return type(item)(map(clean, item)) if type(item) in (list, tuple) else item

    scrubbed: T = clean(value)
    return scrubbed
