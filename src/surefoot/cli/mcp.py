"""`surefoot mcp`."""

import gc
from pathlib import Path
from typing import Annotated

from cyclopts import Group, Parameter

from surefoot.cli.options import NO_OPTIONS, Options
from surefoot.cli.signals_and_exit import run
from surefoot.errors import InputError

_HTTP = Parameter(group=Group("HTTP", sort_key=-1), negative="")


def mcp(
    *,
    http: Annotated[bool, _HTTP] = False,
    host: Annotated[str | None, _HTTP] = None,
    port: Annotated[int | None, _HTTP] = None,
    tokens: Annotated[Path | None, _HTTP] = None,
    allow_host: Annotated[list[str] | None, _HTTP] = None,
    options: Options = NO_OPTIONS,
) -> None:
    """Serve MCP on standard input and output, or over HTTP. The browser starts at the first call that needs it.

    Example: surefoot mcp --headed --profile work

    Args:
        http: Serve Streamable HTTP, and print the address.
        host: The address to listen on. Default: 127.0.0.1.
        port: The port to listen on. Default: any that is free.
        tokens: A TOML file with a line for each client, name = "token". Default: one new token, which is printed.
        allow_host: A further name by which clients reach this machine. Repeatable.
    """
    settings = options.settings()
    gc.disable()  # Imports make no garbage, and looking for it slows the start. `run` switches collection on again.
    if http:
        from surefoot.server.http import serve_http
        from surefoot.server.tokens import read_tokens

        clients = read_tokens(tokens) if tokens else None
        run(
            serve_http(
                settings, host=host or "127.0.0.1", port=port or 0, tokens=clients, allowed_hosts=allow_host or ()
            )
        )
    elif any(given is not None for given in (host, port, tokens, allow_host)):
        raise InputError("bad_argument", "--host, --port, --tokens and --allow-host need --http.")
    else:
        from surefoot.server.stdio import serve_stdio

        run(serve_stdio(settings))
