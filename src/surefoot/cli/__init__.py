"""The command line."""

import io
import sys


def main() -> None:
    """The `surefoot` command. A running shell session is tried first, before the parser is imported."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # A legacy code page cannot hold what pages say.
            stream.reconfigure(encoding="utf-8", errors="replace")
    arguments = sys.argv[1:]
    try:
        from surefoot.cli.shell.client import forward

        code = forward(arguments)
        if code is None:
            from surefoot.cli.app import run_command

            code = run_command(arguments)
    except KeyboardInterrupt:
        code = 130
    except OSError as error:
        if not isinstance(error.filename, str):
            raise
        from pathlib import Path

        from surefoot.storage import unusable

        sys.exit(unusable(Path(error.filename), error).message)  # With 1, since work may have been done by now.
    sys.exit(code)
