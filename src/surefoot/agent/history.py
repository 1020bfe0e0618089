"""The planner's conversation: what is marked as untrusted in it, and how it is kept short."""

import re
from dataclasses import replace

from surefoot.models import Message, Reply, ToolCall, ToolResult

_COMPACT_AT = 80_000
"""Characters, of the messages that are still whole."""
_IMAGE = 6000
_KEPT_TURNS = 3
_KEPT_OF_A_PAGE = 240
_TAG = re.compile(r"<(?=\s*/?\s*untrusted)", re.IGNORECASE)
_MARKED = re.compile(r"<untrusted>\n(.*?)\n</untrusted>", re.DOTALL)


def untrusted(text: str) -> str:
    """Mark what came from a page or a tool. Nothing inside can close the mark."""
    return f"<untrusted>\n{_TAG.sub('&lt;', text)}\n</untrusted>"


def unmarked(text: str) -> str:
    return _MARKED.sub(r"\1", text)


def compact(messages: list[Message], start: int) -> int:
    """Shorten old pages from `start` on, if there are enough of them, and say where the whole messages now begin.

    A provider's cache holds up to the first change. So this happens rarely, and changes no message twice.
    """
    turns = [index for index in range(start, len(messages)) if isinstance(messages[index], Reply)]
    if len(turns) <= _KEPT_TURNS:
        return start
    end = turns[-_KEPT_TURNS]
    if sum(map(_size, messages[start:end])) < _COMPACT_AT:
        return start
    messages[start:end] = map(_shortened, messages[start:end])
    return end


def unanswered(messages: list[Message]) -> list[ToolCall]:
    """The calls of the last reply that have no result yet."""
    answered = 0
    for message in reversed(messages):
        if isinstance(message, Reply):
            return list(message.calls[answered:])
        answered += isinstance(message, ToolResult)
    return []


def _size(message: Message) -> int:
    return 0 if isinstance(message, Reply) else len(message.text) + _IMAGE * len(message.images)


def _shortened(message: Message) -> Message:
    """A receipt begins with its steps and its writes, and our own notes stand outside the marks. Both stay."""

    def shorten(marked: re.Match[str]) -> str:
        if len(marked[1]) <= _KEPT_OF_A_PAGE:
            return marked[0]
        return f"{untrusted(marked[1][:_KEPT_OF_A_PAGE])} (The rest was dropped to save room.)"

    if isinstance(message, Reply):
        return message
    return replace(message, text=_MARKED.sub(shorten, message.text), images=())
