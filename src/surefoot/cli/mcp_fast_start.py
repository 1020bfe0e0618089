"""`surefoot mcp` without the full parser, which would add a tenth of a second to every client's start."""

import gc
from pathlib import Path
from typing import Any

from surefoot.cli.signals_and_exit import report, run
from surefoot.errors import SurefootError
from surefoot.settings import Settings, load_settings
from surefoot.settings.conflicts import flag_of


def serve(arguments: list[str]) -> int | None:
    """Serve stdio and give the exit code. Gives None, having done nothing, if the arguments need the full parser."""
    flags = plain_flags(arguments)
    if flags is None:
        return None
    try:
        settings = load_settings(Path(flags.pop("config")) if "config" in flags else None, **flags)
    except SurefootError as error:
        return report(error)
    gc.disable()  # Imports make no garbage, and looking for it slows them. `run` switches collection back on.
    from surefoot.server.stdio import serve_stdio

    run(serve_stdio(settings))
    return 0


def plain_flags(arguments: list[str]) -> dict[str, Any] | None:
    """Read settings that are each written as `--switch`, `--name value` or `--name=value`, and nothing else."""
    defaults = {name: field.default for name, field in Settings.model_fields.items()} | {"config": None}
    names = {flag_of(name): name for name in defaults} | {"--headed": "headless"}
    flags: dict[str, Any] = {}
    words = iter(arguments)
    for word in words:
        flag, equals, value = word.partition("=")
        name = names.get(flag)
        if name is None or (name in flags and defaults[name] != ()):
            return None
        if isinstance(defaults[name], bool):
            if equals:
                return None
            flags[name] = flag != "--headed"
        elif not equals and (value := next(words, "-")).startswith("-"):
            return None
        else:
            flags[name] = [*flags.get(name, ()), value] if defaults[name] == () else value
    return flags
