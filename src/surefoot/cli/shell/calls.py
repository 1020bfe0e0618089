"""What a shell command comes to once it is parsed, and the flags that all of them share."""

import json
import sys
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any

from cyclopts import Group, Parameter

from surefoot.cli.options import Options
from surefoot.cli.parameter_types import Switch
from surefoot.errors import InputError
from surefoot.storage import too_deep

_EXCESSIVE = "The JSON is nested too deeply, or holds a number with thousands of digits. Nothing was done."

Json = Annotated[str, Parameter(allow_leading_hyphen=True)]
Find = Annotated[str | None, Parameter(help='Print only the best matches, in place of the view: "Email | Log in".')]


@Parameter(name="*", group=Group("Session", sort_key=-1))
@dataclass(frozen=True)
class Where:
    session: Annotated[str | None, Parameter(help="The session's name. Default: $SUREFOOT_SESSION, or default.")] = None
    tab: Annotated[str | None, Parameter(help="The tab, such as t2. Default: the current one.")] = None
    json: Annotated[Switch, Parameter(help="Print the result as one line of JSON.")] = False


HERE = Where()


@dataclass(frozen=True)
class Call:
    tool: str | None
    """None ends the session."""
    arguments: dict[str, Any] = field(default_factory=dict)
    where: Where = HERE
    options: Options | None = None
    """Only a command that has options can start a session."""
    file: Path | None = None
    """Where the picture or the recipe goes."""
    named: tuple[Path, ...] = ()
    """The user's own files that the tool is to write, wherever they are."""


def read_json(text: str) -> Any:
    """JSON from an argument, or from standard input if the argument is `-`."""
    try:
        value = json.loads(sys.stdin.read() if text == "-" else text)
    except json.JSONDecodeError as error:
        what = "Standard input" if text == "-" else "The argument"
        message = f"{what} is not valid JSON: {error.msg} (at line {error.lineno}, column {error.colno})."
        raise InputError("bad_argument", message) from None
    except (ValueError, RecursionError):
        raise InputError("bad_argument", _EXCESSIVE) from None
    if too_deep(value):
        raise InputError("bad_argument", _EXCESSIVE)
    return value


def absolute(path: str | Path) -> Path:
    """On the command line, a relative path starts at the working folder."""
    return Path(path).expanduser().absolute()
