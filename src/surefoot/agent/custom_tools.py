"""The application's own tools, made from typed functions."""

import asyncio
import inspect
import logging
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, Literal, TypeVar, get_origin, get_type_hints

from pydantic import BaseModel, ConfigDict, PydanticUserError, ValidationError, create_model
from pydantic_core import to_json

from surefoot.errors import InputError, PolicyError
from surefoot.policy.origins import OriginPolicy, origin_of
from surefoot.sdk import Tab
from surefoot.tools.tool import Reply

log = logging.getLogger(__name__)

App = TypeVar("App")

_NAME = re.compile(r"(?!browser_|finish$|publish$)[A-Za-z][A-Za-z0-9_]{0,63}")


@dataclass(frozen=True)
class Context(Generic[App]):
    """A tool's parameter of this type is filled in by us, and the model never sees it."""

    app: App
    """What the application gave to `Agent` as `context`."""
    tab: Tab | None


@dataclass(frozen=True)
class CustomTool:
    name: str
    description: str
    effect: Literal["read", "write"]
    origins: tuple[str, ...]
    arguments: type[BaseModel]
    function: Callable[..., Any]
    context_names: tuple[str, ...]

    async def call(self, arguments: dict[str, Any], context: Context[Any], seconds: float) -> Reply:
        """A failure's value is an InputError or a PolicyError if nothing was done, and otherwise a RuntimeError."""
        try:
            given = self._admit(arguments, context.tab) | dict.fromkeys(self.context_names, context)
            async with asyncio.timeout(seconds):
                if inspect.iscoroutinefunction(self.function):
                    value = await self.function(**given)
                else:
                    value = await asyncio.to_thread(self.function, **given)
            return Reply(value if isinstance(value, str) else to_json(value).decode())
        except (InputError, PolicyError) as error:
            return Reply(error.message, is_error=True, value=error)
        except Exception as error:
            # Its message may hold the application's data, so that goes only to the log.
            log.exception("The tool %s failed", self.name)
            return Reply(f"{self.name} failed with {type(error).__name__}.", is_error=True, value=RuntimeError(error))

    def _admit(self, arguments: dict[str, Any], tab: Tab | None) -> dict[str, Any]:
        url = tab.url if tab else ""
        if self.origins and not (origin_of(url) and OriginPolicy(self.origins).permits(url)):
            raise PolicyError("origin_denied", f"{self.name} works only on a page of {', '.join(self.origins)}.")
        try:
            return dict(self.arguments.model_validate(arguments))
        except ValidationError as error:
            problems = [f"{'.'.join(map(str, each['loc']))}: {each['msg']}." for each in error.errors()[:3]]
            raise InputError("bad_argument", " ".join(problems)) from None


def tool(
    *, effect: Literal["read", "write"], origins: Sequence[str] = ()
) -> Callable[[Callable[..., Any]], CustomTool]:
    """Make a tool of a function. Its name, docstring and type hints are what the model is shown.

        @tool(effect="write", origins=["https://shop.example"])
        async def file_invoice(number: str, context: Context[Books]) -> str:
            '''File an invoice in our books.'''

    With `origins`, it runs only while the current tab is on one of them. Raise InputError to tell the model what was
    wrong with a call that did nothing. Any other failure of a write counts as an unknown outcome.
    """
    if effect not in ("read", "write"):
        raise InputError("bad_tool", 'A tool\'s effect is "read" or "write".')
    patterns = (origins,) if isinstance(origins, str) else tuple(origins)
    OriginPolicy(patterns)  # A bad pattern is refused now, and not at the first call.

    def make(function: Callable[..., Any]) -> CustomTool:
        name, description = function.__name__, inspect.getdoc(function)
        if not _NAME.fullmatch(name) or not description:
            raise InputError(
                "bad_tool", f"The tool {name} needs a docstring, and a plain name that is not one of ours."
            )
        hints = get_type_hints(function, include_extras=True)
        fields: dict[str, Any] = {}
        contexts = []
        for each in inspect.signature(function).parameters.values():
            if each.name not in hints or each.kind not in (each.POSITIONAL_OR_KEYWORD, each.KEYWORD_ONLY):
                raise InputError("bad_tool", f"The parameter {each.name} of {name} must be named, and have a type.")
            if (get_origin(hints[each.name]) or hints[each.name]) is Context:
                contexts.append(each.name)
            else:
                fields[each.name] = hints[each.name], ... if each.default is each.empty else each.default
        try:
            arguments = create_model(name, __config__=ConfigDict(extra="forbid"), **fields)
            arguments.model_json_schema()
        except PydanticUserError as error:
            raise InputError("bad_tool", f"A parameter of {name} has a type that JSON cannot hold.") from error
        return CustomTool(name, description, effect, patterns, arguments, function, tuple(contexts))

    return make
