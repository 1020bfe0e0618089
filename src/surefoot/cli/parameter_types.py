"""Kinds of parameter that several commands take."""

from collections.abc import Sequence
from typing import Annotated

from cyclopts import Parameter

from surefoot.cli.cyclopts_quirks import PLAIN_LIST
from surefoot.errors import InputError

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
