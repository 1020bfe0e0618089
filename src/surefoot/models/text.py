"""The text model protocol, and its messages."""

import base64
import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import Annotated, Any, Literal, Protocol, Self, TypedDict

from pydantic import Discriminator, TypeAdapter, ValidationError

from surefoot.errors import InputError
from surefoot.models.usage import Usage

FORMAT_VERSION = 1

Thinking = Literal["default", "off", "minimal", "low", "medium", "high"]


@dataclass(frozen=True)
class Image:
    base64: str = field(repr=False)
    media_type: str = "image/png"

    @classmethod
    def from_bytes(cls, data: bytes, media_type: str = "image/png") -> Self:
        return cls(base64.b64encode(data).decode(), media_type)

    def to_bytes(self) -> bytes:
        return base64.b64decode(self.base64)


@dataclass(frozen=True)
class Tool:
    """A tool as a model sees it. `parameters` is a JSON schema with an object at its root."""

    name: str
    description: str
    parameters: dict[str, Any]


@dataclass(frozen=True)
class ToolCall:
    """A call as the model wrote it. Neither its name nor its arguments have been checked against the tools."""

    id: str
    name: str
    arguments: dict[str, Any]
    malformed: bool = False
    """The arguments were not a JSON object. Do not run the call: answer it with an error."""

    @classmethod
    def parse(cls, id: str, name: str, arguments: object) -> Self:
        """Read arguments that came as an object, or as JSON text."""
        try:
            value = json.loads(arguments or "{}") if isinstance(arguments, str | None) else arguments
        except ValueError:
            value = None
        return cls(id, name, value) if isinstance(value, dict) else cls(id, name, {}, malformed=True)


@dataclass(frozen=True)
class User:
    text: str
    images: tuple[Image, ...] = ()
    role: Literal["user"] = field(default="user", kw_only=True, repr=False)


@dataclass(frozen=True)
class ToolResult:
    """The answer to one call. Providers require one for every call of a reply, before the next reply."""

    call_id: str
    name: str
    text: str
    images: tuple[Image, ...] = ()
    is_error: bool = False
    role: Literal["tool"] = field(default="tool", kw_only=True, repr=False)


@dataclass(frozen=True)
class Reply:
    """What a model said. Append it to the messages, unchanged, to go on with the conversation."""

    text: str = ""
    calls: tuple[ToolCall, ...] = ()
    usage: Usage = field(default_factory=Usage)
    model: str = ""
    native: dict[str, Any] | None = field(default=None, repr=False)
    """The reply with the parts that its provider must get back, such as signed thinking.

    It is sent in place of `text` and `calls` to the model that wrote it, so clear it if you edit those.
    """
    role: Literal["assistant"] = field(default="assistant", kw_only=True, repr=False)


Message = User | Reply | ToolResult


class ReplyOptions(TypedDict, total=False):
    """For a model that only passes them on."""

    tools: Sequence[Tool]
    schema: dict[str, Any] | None


class TextModel(Protocol):
    @property
    def name(self) -> str:
        """`provider:model`."""

    async def reply(
        self,
        system: str,
        messages: Sequence[Message],
        *,
        tools: Sequence[Tool] = (),
        schema: dict[str, Any] | None = None,
    ) -> Reply:
        """Continue a conversation, or raise ModelError. The reply has text or calls, and may have both.

        Pass `tools` or `schema`, not both. A schema has an object at its root, and asks for JSON in the reply's text.
        Models do not always comply: `ask_json` is the way to get JSON that has been checked.
        """


def dump_messages(messages: Sequence[Message]) -> dict[str, Any]:
    """Give messages in a form that `json.dumps` takes."""
    return {"version": FORMAT_VERSION, "messages": [asdict(message) for message in messages]}


def load_messages(saved: object) -> list[Message]:
    """Read what `dump_messages` gave."""
    if not isinstance(saved, dict) or saved.get("version") != FORMAT_VERSION:
        raise InputError("bad_messages", "The saved conversation is from another version of Surefoot. Start a new run.")
    try:
        return TypeAdapter(list[Annotated[Message, Discriminator("role")]]).validate_python(saved.get("messages"))
    except ValidationError as error:
        raise InputError("bad_messages", "The saved conversation is damaged. Start a new run.") from error
