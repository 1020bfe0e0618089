"""The `--var` flag."""

from typing import Annotated

from cyclopts import Parameter

from surefoot.errors import InputError

Variables = Annotated[list[str] | None, Parameter(name="--var", negative="", json_list=False)]


def parse_variables(given: list[str] | None) -> dict[str, str]:
    values: dict[str, str] = {}
    for pair in given or ():
        name, equals, value = pair.partition("=")
        if not (equals and name.strip()):
            raise InputError("bad_argument", "Write each variable as --var NAME=VALUE.")
        if values.setdefault(name.strip(), value) != value:
            raise InputError("bad_argument", f"The variable {name.strip()} is given twice.")
    return values
