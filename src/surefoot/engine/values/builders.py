"""Steps and checks, as the SDK spells them.

A target is a ref, a name or visible text, `has=…` or `css=…`. `row` and `within` say where to look for it. With one
of those and a `role`, it may be left out.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal

from surefoot.engine.values.steps import Check, Row, Step

XY = tuple[float, float]


def _step(op: str, target: str | XY | None = None, **fields: Any) -> Step:
    place = {"x": target[0], "y": target[1]} if isinstance(target, tuple) else {"target": target}
    return Step.parse({"op": op, **place, **fields})


def click(
    target: str | XY | None = None,
    *,
    role: str | None = None,
    row: Row | None = None,
    within: str | None = None,
    button: Literal["left", "right", "middle"] = "left",
    count: int = 1,
    modifiers: Sequence[str] = (),
) -> Step:
    return _step("click", target, role=role, row=row, within=within, button=button, count=count, modifiers=modifiers)


def fill(
    target: str | None = None,
    text: str | None = None,
    *,
    secret: str | None = None,
    role: str | None = None,
    row: Row | None = None,
    within: str | None = None,
) -> Step:
    """Replace a field's value with `text`, or with the secret of that alias."""
    return _step("fill", target, text=text, secret=secret, role=role, row=row, within=within)


def type_text(
    text: str, *, target: str | None = None, role: str | None = None, row: Row | None = None, within: str | None = None
) -> Step:
    """Send keystrokes to the target, or to whatever has the focus."""
    return _step("type", target, text=text, role=role, row=row, within=within)


def select(
    target: str | None, *options: str, role: str | None = None, row: Row | None = None, within: str | None = None
) -> Step:
    chosen = {"text": options[0]} if len(options) == 1 else {"options": options}
    return _step("select", target, role=role, row=row, within=within, **chosen)


def check(
    target: str | None = None, *, role: str | None = None, row: Row | None = None, within: str | None = None
) -> Step:
    return _step("check", target, role=role, row=row, within=within)


def uncheck(
    target: str | None = None, *, role: str | None = None, row: Row | None = None, within: str | None = None
) -> Step:
    return _step("uncheck", target, role=role, row=row, within=within)


def press(
    key: str, *, target: str | None = None, role: str | None = None, row: Row | None = None, within: str | None = None
) -> Step:
    """Press a key or a chord, such as "Enter" or "Mod+a". Mod is Meta on macOS, and Control elsewhere."""
    return _step("press", target, text=key, role=role, row=row, within=within)


def hover(
    target: str | XY | None = None, *, role: str | None = None, row: Row | None = None, within: str | None = None
) -> Step:
    return _step("hover", target, role=role, row=row, within=within)


def drag(
    target: str | XY | None, to: str | XY, *, role: str | None = None, row: Row | None = None, within: str | None = None
) -> Step:
    return _step(
        "drag", target, to=f"{to[0]},{to[1]}" if isinstance(to, tuple) else to, role=role, row=row, within=within
    )


def scroll(
    direction: str | None = None,
    *,
    target: str | XY | None = None,
    role: str | None = None,
    row: Row | None = None,
    within: str | None = None,
) -> Step:
    """Scroll the page or a panel ("down", "top", "up 300"). With only a target, bring that into view."""
    return _step("scroll", target, text=direction, role=role, row=row, within=within)


def upload(
    target: str | None, *files: str | Path, role: str | None = None, row: Row | None = None, within: str | None = None
) -> Step:
    return _step("upload", target, files=[str(file) for file in files], role=role, row=row, within=within)


def dialog(*, accept: bool, text: str | None = None) -> Step:
    """Answer the open dialog, or else the next one."""
    return _step("dialog", accept=accept, text=text)


def wait(until: Check | None = None, *, ms: int | None = None) -> Step:
    return _step("wait", check=until, ms=ms)


def _check(kind: str, target: str | None = None, value: object = None) -> Check:
    return Check.parse({"kind": kind, "target": target, "value": value})


def url(value: str) -> Check:
    """A whole URL must be equal. Anything shorter, such as a path, must occur in it."""
    return _check("url", value=value)


def title(value: str) -> Check:
    return _check("title", value=value)


def text(value: str, *, within: str | None = None) -> Check:
    return _check("text", within, value)


def no_text(value: str, *, within: str | None = None) -> Check:
    return _check("no_text", within, value)


def value(target: str, expected: str) -> Check:
    return _check("value", target, expected)


def checked(target: str, expected: bool = True) -> Check:
    return _check("checked", target, expected)


def visible(target: str) -> Check:
    return _check("visible", target)


def hidden(target: str) -> Check:
    return _check("hidden", target)


def count(target: str, expected: int) -> Check:
    return _check("count", target, expected)
