"""Templates: text in which `{{name}}` stands for a variable, and `{{{{` for two plain braces."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from urllib.parse import quote, quote_plus

NAME = r"[^\W\d]\w*"
_MARK = re.compile(r"\{\{\{\{|\{\{ *(" + NAME + r") *\}\}")


@dataclass(frozen=True, slots=True)
class Variable:
    name: str


def pieces(template: str) -> Iterator[str | Variable]:
    """The plain text and the variables of a template, in order."""
    at = 0
    for mark in _MARK.finditer(template):
        if mark.start() > at:
            yield template[at : mark.start()]
        yield Variable(mark[1]) if mark[1] else "{{"
        at = mark.end()
    if at < len(template):
        yield template[at:]


def names_in(template: str) -> list[str]:
    return [piece.name for piece in pieces(template) if isinstance(piece, Variable)]


def literal(text: str) -> str:
    """The template that gives just `text`."""
    return text.replace("{{", "{{{{")


def render(template: str, values: Mapping[str, str]) -> str:
    return "".join(values[piece.name] if isinstance(piece, Variable) else piece for piece in pieces(template))


def render_url(template: str, values: Mapping[str, str]) -> str:
    """Values are encoded as a form would encode them, unless one is the start of the address."""
    url = ""
    for piece in pieces(template):
        if isinstance(piece, str):
            url += piece
        elif not url:
            url = values[piece.name]
        else:
            url += quote_plus(values[piece.name]) if "?" in url else quote(values[piece.name], safe="@")
    return url
