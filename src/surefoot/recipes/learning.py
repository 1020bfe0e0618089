"""Checks that learn what differs from run to run, such as the number of the record that the run has made."""

import re
from collections.abc import Mapping

from surefoot.engine.values.numbers import NOT_BETWEEN_DIGITS
from surefoot.recipes.format import Expect
from surefoot.recipes.variables import Variable, pieces, render, render_url

TOKEN = r"(?=[\w-]*\d)(?=[\w-]*[A-Za-z])[\w-]{16,}"
"""What is random, and so has no shape to go by."""

NOT_IN_A_WORD = r"(?!(?<=[A-Za-z\u00c0-\u052f])[A-Za-z\u00c0-\u052f])"
"""A pattern, for Python and JavaScript, for a place that is not between two letters of a script with spaces."""


def shape_of(example: str) -> str:
    """A regular expression, in the syntax that Python and JavaScript share, for what looks like `example`."""
    if re.fullmatch(TOKEN, example):
        return r"[\w-]{8,}"
    if example.isdecimal():
        return r"\d+(?:,\d{3})*"
    parts = re.findall(r"\d+|[A-Za-z]+|.", example)
    return "".join(
        r"\d+" if part.isdecimal() else "[A-Za-z]+" if part.isascii() and part.isalpha() else re.escape(part)
        for part in parts
    )


def edge_of(step: Expect) -> str:
    """Where a check may begin."""
    return NOT_BETWEEN_DIGITS + NOT_IN_A_WORD * (step.kind != "url")


def matches_in(text: str, step: Expect, values: Mapping[str, str]) -> list[dict[str, str]]:
    """Each different way in which the check, still with its templates, holds in `text`."""
    pattern, named = edge_of(step), set()
    for piece in pieces(step.value or ""):
        if isinstance(piece, Variable) and piece.name in step.learns:
            name, again = piece.name, piece.name in named
            pattern += f"(?P={name})" if again else rf"(?<!\d)(?P<{name}>{shape_of(step.learns[name])})"
            named.add(name)
            continue
        if isinstance(piece, Variable):
            mark = "{{" + piece.name + "}}"
            piece = render_url(f"/{mark}", values)[1:] if step.kind == "url" else render(mark, values)
        pattern += r"\s*".join(map(re.escape, re.split(r"\s+", piece)))
    found = (match.groupdict() for match in re.finditer(pattern + NOT_BETWEEN_DIGITS, text, re.IGNORECASE))
    return list({tuple(each.values()): each for each in found}.values())
