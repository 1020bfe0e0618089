"""What a tool is, and what it answers."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any, Literal

from pydantic import Field

from surefoot.engine.values.arguments import Arguments
from surefoot.engine.values.results import Image
from surefoot.settings import Settings
from surefoot.tools.workspace import Workspace


class TabArguments(Arguments):
    tab: str | None = Field(None, max_length=200)


@dataclass(frozen=True, slots=True)
class Reply:
    text: str
    is_error: bool = False
    images: tuple[Image, ...] = ()
    value: Any = None
    """What the text was made from: a view, a receipt, or the error."""


@dataclass(frozen=True, slots=True)
class Tool:
    name: str
    description: str
    arguments: type[Arguments]
    effect: Literal["read", "write"]
    """Whether it can change anything at a site."""
    handler: Callable[[Workspace, Any], Awaitable[Reply]]
    offered: Callable[[Settings], bool] = lambda _: True
