"""A command for each op. Each is a batch of one step."""

import re
from typing import Annotated, Any, Literal

from cyclopts import Parameter

from surefoot.cli.parameter_types import Repeatable, Switch
from surefoot.cli.shell.calls import HERE, Call, Find, Where, absolute, read_json

Target = Annotated[str, Parameter(help="A ref such as e5, an exact name or visible text, or css=SELECTOR.")]
Place = Annotated[str, Parameter(help="A ref such as e5, an exact name or visible text, css=SELECTOR, or xy=X,Y.")]
Role = Annotated[str | None, Parameter(help="Narrows a name, as in --role button.")]
Expect = Annotated[Repeatable, Parameter(help="Text to wait for afterwards, or any check as JSON. Repeatable.")]


def batch(steps: list[Any], expect: list[str] | None, where: Where, find: str | None = None) -> Call:
    checks = [read_json(each) if each.startswith('{"') else {"kind": "text", "value": each} for each in expect or ()]
    return Call("browser_act", {"steps": steps, "expect": checks, "find": find}, where)


def _step(op: str, expect: list[str] | None, where: Where, find: str | None = None, **given: Any) -> Call:
    step = {"op": op} | {name: value for name, value in given.items() if value is not None}
    return batch([step], expect, where, find)


def _place(target: str) -> dict[str, Any]:
    point = re.fullmatch(r"xy=(\d+(?:\.\d+)?), ?(\d+(?:\.\d+)?)", target)
    return {"x": float(point[1]), "y": float(point[2])} if point else {"target": target}


def click(
    target: Place,
    /,
    *,
    role: Role = None,
    button: Literal["left", "right", "middle"] | None = None,
    double: Switch = False,
    modifiers: str | None = None,
    expect: Expect = None,
    find: Find = None,
    where: Where = HERE,
) -> Call:
    """Click, and print what came of it.

    Example: surefoot click "Place order" --expect "Thank you"

    Parameters
    ----------
    double
        Click twice.
    modifiers
        Keys to hold, such as Control+Shift.
    """
    how = {"role": role, "button": button, "count": 2 if double else None, "modifiers": modifiers}
    return _step("click", expect, where, find, **_place(target), **how)


def fill(
    target: Target,
    text: str | None = None,
    /,
    *,
    secret: str | None = None,
    role: Role = None,
    expect: Expect = None,
    where: Where = HERE,
) -> Call:
    """Replace a field's value. Put -- before text that starts with a dash.

    Example: surefoot fill Email ada@example.com

    Parameters
    ----------
    secret
        An alias from the secrets file, in place of the text.
    """
    return _step("fill", expect, where, target=target, text=text, secret=secret, role=role)


def type_(text: str, /, *, target: Target | None = None, expect: Expect = None, where: Where = HERE) -> Call:
    """Type text key by key, at the caret or into a target.

    Example: surefoot type "Dear Ada" --target Message
    """
    return _step("type", expect, where, target=target, text=text)


def select(
    target: Target, option: str, /, *more: str, role: Role = None, expect: Expect = None, where: Where = HERE
) -> Call:
    """Choose one or more options from a dropdown or an autocomplete.

    Example: surefoot select Country Norway
    """
    chosen: dict[str, Any] = {"options": [option, *more]} if more else {"text": option}
    return _step("select", expect, where, target=target, role=role, **chosen)


def check(target: Target, /, *, role: Role = None, expect: Expect = None, where: Where = HERE) -> Call:
    """Tick a box, or choose a radio button.

    Example: surefoot check "Gift wrap"
    """
    return _step("check", expect, where, target=target, role=role)


def uncheck(target: Target, /, *, role: Role = None, expect: Expect = None, where: Where = HERE) -> Call:
    """Clear a box.

    Example: surefoot uncheck Newsletter
    """
    return _step("uncheck", expect, where, target=target, role=role)


def press(
    key: str, /, *, target: Target | None = None, expect: Expect = None, find: Find = None, where: Where = HERE
) -> Call:
    """Press a key, such as Enter or Control+a.

    Example: surefoot press Enter --target Search
    """
    return _step("press", expect, where, find, target=target, text=key)


def hover(target: Place, /, *, role: Role = None, expect: Expect = None, where: Where = HERE) -> Call:
    """Move the pointer over a target.

    Example: surefoot hover Account
    """
    return _step("hover", expect, where, **_place(target), role=role)


def drag(target: Place, to: Place, /, *, expect: Expect = None, where: Where = HERE) -> Call:
    """Drag one target onto another.

    Example: surefoot drag "Write the report" Done
    """
    return _step("drag", expect, where, **_place(target), to=to.removeprefix("xy="))


def scroll(*how: str, target: Place | None = None, expect: Expect = None, where: Where = HERE) -> Call:
    """Scroll the page, or the part of it that holds a target.

    Example: surefoot scroll down 300

    Parameters
    ----------
    how
        up, down, left, right, top or bottom, and optionally pixels.
    """
    return _step("scroll", expect, where, **_place(target) if target else {}, text=" ".join(how) or None)


def upload(target: Target, file: str, /, *more: str, expect: Expect = None, where: Where = HERE) -> Call:
    """Give files to a file field. The session must have been opened with --allow-file for them.

    Example: surefoot upload Receipt scans/march.pdf
    """
    return _step("upload", expect, where, target=target, files=[str(absolute(each)) for each in (file, *more)])


def dialog(
    answer: Literal["accept", "dismiss"], text: str | None = None, /, *, expect: Expect = None, where: Where = HERE
) -> Call:
    """Answer the open dialog, or else the next one.

    Example: surefoot dialog accept

    Parameters
    ----------
    text
        What to enter in a prompt.
    """
    return _step("dialog", expect, where, accept=answer == "accept", text=text)


def wait(text: str | None = None, /, *, ms: int | None = None, where: Where = HERE) -> Call:
    """Wait for text to appear, or for a time. Actions wait for their own outcome, so this is seldom needed.

    Example: surefoot wait "Export ready"
    """
    return _step("wait", None, where, check=text and {"kind": "text", "value": text}, ms=ms)
