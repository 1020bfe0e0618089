"""`surefoot mcp`."""

from surefoot.cli.options import NO_OPTIONS, Options, run


def mcp(*, options: Options = NO_OPTIONS) -> None:
    """Serve MCP on standard input and output. The browser starts at the first call that needs it."""
    settings = options.settings()
    from surefoot.server.stdio import serve_stdio

    run(serve_stdio(settings))
