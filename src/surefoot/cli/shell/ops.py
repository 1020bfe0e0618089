"""A command for each op, made from its definition. Each is a batch of one step."""

import inspect
import re
from collections.abc import Callable
from typing import Annotated, Any, Literal, NamedTuple

from cyclopts import Parameter

from surefoot.cli.parameter_types import Repeatable, Switch
from surefoot.cli.shell.calls import HERE, Call, Find, Where, absolute, read_json
from surefoot.engine.values.ops import OPS, Op
from surefoot.errors import InputError

Expect = Annotated[Repeatable, Parameter(help="Text to wait for afterwards, or any check as JSON. Repeatable.")]


def batch(steps: list[Any], expect: list[str] | None, where: Where, find: str | None = None) -> Call:
    checks = [read_json(each) if each.startswith('{"') else {"kind": "text", "value": each} for each in expect or ()]
    return Call("browser_act", {"steps": steps, "expect": checks, "find": find}, where)


def _place(target: str) -> dict[str, Any]:
    point = re.fullmatch(r"xy=(\d+(?:\.\d+)?), ?(\d+(?:\.\d+)?)", target)
    return {"x": float(point[1]), "y": float(point[2])} if point else {"target": target}


class _Argument(NamedTuple):
    """How the shell takes one word of an op's usage."""

    name: str
    kind: Any
    help: str = ""
    to_step: Callable[[Any], dict[str, Any]] | None = None
    """By default its value goes into the step under its name."""


_TARGET = "A ref such as e5, an exact name or visible text"
_PLACE = f"{_TARGET}, css=SELECTOR, or xy=X,Y."
_ARGUMENTS = {
    "target": _Argument("target", str, f"{_TARGET}, or css=SELECTOR."),
    "place": _Argument("target", str, _PLACE, _place),
    "to": _Argument("to", str, _PLACE, lambda to: {"to": to.removeprefix("xy=")}),
    "role": _Argument("role", str, "Narrows a name, as in --role button."),
    "row": _Argument("row", str, "Text of the row or card that holds the target. With --role, no target is needed."),
    "within": _Argument("within", str, "The heading, form or css=SELECTOR that holds the target."),
    "button": _Argument("button", Literal["left", "right", "middle"]),
    "double": _Argument("double", Switch, "Click twice.", lambda _: {"count": 2}),
    "modifiers": _Argument("modifiers", str, "Keys to hold, such as Control+Shift."),
    "secret": _Argument("secret", str, "An alias from the secrets file, in place of the text."),
    "key": _Argument("key", str, "Such as Enter or Control+a.", lambda key: {"text": key}),
    "option": _Argument(
        "option", tuple, "One or more.", lambda each: {"options": each} if each[1:] else {"text": each[0]}
    ),
    "file": _Argument("file", tuple, "One or more.", lambda each: {"files": [str(absolute(file)) for file in each]}),
    "how": _Argument(
        "how",
        tuple,
        "up, down, left, right, top or bottom, and optionally pixels.",
        lambda words: {"text": " ".join(words)},
    ),
    "answer": _Argument("answer", Literal["accept", "dismiss"], "", lambda answer: {"accept": answer == "accept"}),
    "awaited": _Argument("text", str, "", lambda text: {"check": {"kind": "text", "value": text} if text else None}),
    "ms": _Argument("ms", int),
}
_P = inspect.Parameter
_COMMON = [
    _P("expect", _P.KEYWORD_ONLY, default=None, annotation=Expect),
    _P("find", _P.KEYWORD_ONLY, default=None, annotation=Find),
    _P("where", _P.KEYWORD_ONLY, default=HERE, annotation=Where),
]


def _argument(word: str) -> _Argument:
    name = word.strip("-[]")
    return _ARGUMENTS.get(name) or _Argument(name, str)


def _parameter(word: str, op: Op) -> inspect.Parameter:
    name, kind, help, _ = _argument(word)
    alone = word in ("target", "place") and all(other.startswith("-") for other in op.usage[1:])
    needed = word[0].isalpha() and not alone  # A role and a row may stand in for it.
    how = Parameter(help=help or None, required=needed)
    if kind is tuple:
        return _P(name, _P.VAR_POSITIONAL, annotation=Annotated[str, how])
    default = _P.empty if needed else False if kind is Switch else None
    annotation = Annotated[kind | None if default is None else kind, how]  # type: ignore[valid-type]
    return _P(name, _P.KEYWORD_ONLY if word[0] == "-" else _P.POSITIONAL_ONLY, default=default, annotation=annotation)


def _command(name: str, op: Op) -> Callable[..., Call]:
    signature = inspect.Signature([*(_parameter(word, op) for word in op.usage), *_COMMON])

    def command(*args: Any, **kwargs: Any) -> Call:
        given, step = signature.bind(*args, **kwargs).arguments, {"op": name}
        for argument in map(_argument, op.usage):
            if (value := given.get(argument.name)) is not None and value is not False:
                step |= argument.to_step(value) if argument.to_step else {argument.name: value}
        if not step.keys() & {"target", "x", "row", "within"} and op.usage[0] in ("target", "place"):
            raise InputError("bad_argument", f"{name} needs a target, as in: surefoot {name} {op.example}")
        return batch([step], given.get("expect"), given.get("where", HERE), given.get("find"))

    command.__doc__ = f"{op.summary} {op.advice}\n\nExample: surefoot {name} {op.example}"
    command.__annotations__ = {each.name: each.annotation for each in signature.parameters.values()}
    vars(command)["__signature__"] = signature
    return command


def __getattr__(name: str) -> Callable[..., Call]:
    if name not in OPS:
        raise AttributeError(name)
    return _command(name, OPS[name])
