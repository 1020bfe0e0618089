"""The SDK: its exports, their parameters, and the members that the manual lists or shows."""

import asyncio
import dataclasses
import inspect
from importlib import import_module
from pkgutil import resolve_name
from typing import Generic, get_args, get_type_hints

from pydantic import BaseModel

import surefoot
from surefoot import sync
from surefoot.agent import Agent, Context, Limits, tool
from surefoot.recipes import Recipe, Replay
from tests.compatibility.surface.values import choices_in, parameters
from tests.support.caller import OFFLINE

MODULES = ("surefoot", "surefoot.sync", "surefoot.recipes", "surefoot.agent", "surefoot.programs", "surefoot.develop")
OTHER_IMPORTS = ("surefoot.recipes.export.left_behind",)
"""The manual shows these too."""

MEMBERS = {
    "Browser": "open new_session tab tabs sessions recordings close",
    "Session": "open tabs handle close",
    "Tab": "navigate observe find act verify read screenshot handle url closed session close",
    "Recipe": "load parse save to_json variables outputs secrets",
    "Replay": "run",
    "Agent": "run pause paused resume steer cancel",
    "SurefootError": "code message data",
}
"""The classes that have internal members too, and their public ones. Add to it when the manual does."""

PROPERTIES = {"ok", "controls", "value", "tokens", "cost"}
"""Of a result, every field is public, and these properties."""

CONSTRUCTED = (Agent, Limits, Replay, surefoot.Step, surefoot.Check)
"""Programs make these, and errors, themselves. They are given all other objects."""


async def facts(_):
    exports = {
        f"{module}.{name}": getattr(import_module(module), name)
        for module in MODULES
        for name in import_module(module).__all__
    }
    exports |= {name: resolve_name(name) for name in OTHER_IMPORTS}
    for subject, export in exports.items():
        for each in _export(subject, export, exports):
            yield each
    for each in [*await _live_members(), *await asyncio.to_thread(_live_sync_members)]:
        yield each


def _export(subject, export, exports):
    yield subject, "is a class" if inspect.isclass(export) else "is a function"
    if not inspect.isclass(export):
        yield from _call(subject, export)
        if export is not tool:  # What it makes is only handed to an agent.
            yield from _held(f"{subject}()", _hints(export, exports).get("return"), exports)
    elif issubclass(export, Exception):
        yield from _call(subject, export)
        yield from ((subject, f"is a {name}") for name, base in exports.items() if base in export.__mro__[1:])
    else:
        if export is Context and issubclass(export, Generic):
            yield subject, "takes a type in brackets"
        if issubclass(export, BaseModel):
            export.model_rebuild()  # Until its first use, a model has no signature of its own.
        if export in CONSTRUCTED:
            yield from _call(subject, export)
        if subject.rpartition(".")[2] not in MEMBERS:
            yield from _result(subject, export, exports)


def _call(subject, function):
    yield subject, "is awaited" if inspect.iscoroutinefunction(function) else "is not awaited"
    yield from ((subject, fact) for fact in parameters(inspect.signature(function)))


def _result(subject, kind, exports):
    hints = _hints(kind, exports)
    names = kind.model_fields if issubclass(kind, BaseModel) else [each.name for each in dataclasses.fields(kind)]
    for name in names:
        yield subject, f"has {name}"
        yield from ((f"{subject}.{name}", f"can be {choice}") for choice in choices_in(hints[name]))
        yield from _held(f"{subject}.{name}", hints[name], exports, outer=kind)
    yield from ((subject, f"has {name}") for name in PROPERTIES if hasattr(kind, name))


def _held(subject, annotation, exports, outer=None):
    """A result whose class is not exported is listed under the way to reach it, so the class may be renamed."""
    if names := [name for name, export in exports.items() if export is annotation]:
        yield subject, f"holds {names[0]}"
    elif get_args(annotation):
        for each in get_args(annotation):
            yield from _held(subject, each, exports, outer)
    elif annotation is not outer and _has_fields(annotation):
        yield from _result(subject, annotation, exports)


def _has_fields(kind):
    return inspect.isclass(kind) and (dataclasses.is_dataclass(kind) or issubclass(kind, BaseModel))


def _hints(owner, exports):
    if inspect.isclass(owner) and issubclass(owner, BaseModel):
        return {name: field.annotation for name, field in owner.model_fields.items()}
    # A module may import a class only for type checkers.
    return get_type_hints(owner, localns={name: exports[f"surefoot.{name}"] for name in ("Browser", "Session", "Tab")})


async def _live_members():
    """Members are looked for on real objects, since an attribute that `__init__` sets is not on the class."""
    recipe = Recipe.parse({"version": 1, "steps": [{"op": "navigate", "url": "about:blank"}]})
    async with surefoot.launch(browser_arg=[OFFLINE]) as browser:
        tab = await browser.open()
        return [
            *_members("surefoot.Browser", browser, "__aenter__", "__aexit__"),
            *_members("surefoot.Session", tab.session),
            *_members("surefoot.Tab", tab),
            *_members("surefoot.SurefootError", surefoot.SurefootError("code", "message")),
            *_members("surefoot.recipes.Recipe", recipe),
            *_members("surefoot.recipes.Replay", Replay(tab, recipe)),
            *_members("surefoot.agent.Agent", Agent("Order tea", browser=browser)),
        ]


def _live_sync_members():
    with sync.launch(browser_arg=[OFFLINE]) as browser:
        tab = browser.open()
        return [
            *_members("surefoot.sync.Browser", browser, "__enter__", "__exit__"),
            *_members("surefoot.sync.Session", tab.session),
            *_members("surefoot.sync.Tab", tab),
        ]


def _members(subject, instance, *more):
    for name in [*MEMBERS[subject.rpartition(".")[2]].split(), *more]:
        if not hasattr(instance, name):
            continue
        member = getattr(instance, name)
        yield subject, f"has {name}()" if callable(member) else f"has {name}"
        if callable(member) and not name.startswith("__"):
            yield from _call(f"{subject}.{name}", member)
