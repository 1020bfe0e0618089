"""Go through the server's start now, since a client hides why a server died."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from cyclopts import App, CycloptsError

from surefoot.cli.options import NO_OPTIONS, Options
from surefoot.engine.features.standard import standard_browser
from surefoot.errors import InputError
from surefoot.settings import Settings
from surefoot.storage import read_toml

_HTTP_LOGIN = ("SUREFOOT_HTTP_USERNAME", "SUREFOOT_HTTP_PASSWORD")
_STAND_IN = "A" * 32  # It passes for a password, and for the seed of one-time codes.


def rehearse(arguments: list[str]) -> list[str]:
    """Raise what the server would for these options. Gives the variables that it will want credentials from.

    Those need not be set here, as the client may have them.
    """
    options = _parsed(arguments)
    login = _HTTP_LOGIN if "http_auth_origin" in options.given() else ()
    with _supposing(login):
        settings = options.settings()
        variables = [*login, *_secret_variables(settings)]
        with _supposing(variables):
            standard_browser(settings.model_copy(update={"debug_log": None}))  # It reads its files, and starts nothing.
    return variables


def _parsed(arguments: list[str]) -> Options:
    def server(*, options: Options = NO_OPTIONS) -> Options:
        return options

    app = App(default_command=server, help_flags=(), version_flags=())
    try:
        _, bound, _ = app.parse_args(arguments, print_error=False, exit_on_error=False)
    except CycloptsError as error:
        raise InputError("bad_argument", str(error)) from None
    return server(**bound.kwargs)


def _secret_variables(settings: Settings) -> list[str]:
    """What does not look like a name may be a password in the wrong place, and is left for the server to refuse."""
    table = read_toml(settings.secrets, "secrets file") if settings.secrets else {}
    names = (str(entry["env"]) for entry in table.values() if isinstance(entry, dict) and "env" in entry)
    return [name for name in names if name in os.environ or re.fullmatch(r"[A-Z][A-Z0-9_]*", name)]


@contextmanager
def _supposing(variables: Sequence[str]) -> Iterator[None]:
    unset = {name: _STAND_IN for name in variables if name not in os.environ}
    os.environ.update(unset)
    try:
        yield
    finally:
        for name in unset:
            del os.environ[name]
