"""Kinds of parameter that several commands take."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter, Token

from surefoot.cli.cyclopts_quirks import PLAIN_LIST
from surefoot.errors import InputError


def _given_path(_: type, tokens: Sequence[Token]) -> Path:
    if not tokens[0].value.strip():
        raise InputError("bad_argument", f"The path for {tokens[0].keyword or 'the command'} is empty. Name a file.")
    return Path(tokens[0].value)


GivenPath = Annotated[Path, Parameter(converter=_given_path)]
"""Never empty. An unset shell variable would otherwise stand for the working folder."""
Switch = Annotated[bool, Parameter(negative="", show_default=False)]
"""A flag with no --no- twin."""
Repeatable = Annotated[list[str] | None, PLAIN_LIST]
Variables = Annotated[Repeatable, Parameter(name="--var")]


def parse_variables(given: Sequence[str] | None) -> dict[str, str]:
    values: dict[str, str] = {}
    for pair in given or ():
        name, equals, value = pair.partition("=")
        if not (equals and name.strip()):
            raise InputError("bad_argument", "Write each variable as NAME=VALUE.")
        if values.setdefault(name.strip(), value) != value:
            raise InputError("bad_argument", f"The variable {name.strip()} is given twice.")
    return values
