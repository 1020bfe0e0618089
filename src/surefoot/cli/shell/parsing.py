"""Turning a shell command's arguments into a call, with nothing printed."""

from functools import cache

from cyclopts import App

from surefoot.cli.shell import COMMANDS
from surefoot.cli.shell.calls import Call
from surefoot.engine.values.ops import OPS

_LOCATIONS = {name: location for commands in COMMANDS.values() for name, (location, _) in commands.items()}


def parse(arguments: list[str]) -> Call | None:
    """The call, or None if this is not a shell command or asks for help. Raises `CycloptsError` or `InputError`."""
    flags = arguments[: arguments.index("--")] if "--" in arguments else arguments
    if not arguments or arguments[0] not in _LOCATIONS or {"-h", "--help"}.intersection(flags):
        return None
    command, bound, _ = _app(arguments[0]).parse_args(arguments, print_error=False, exit_on_error=False)
    call: Call = command(*bound.args, **bound.kwargs)
    return call


@cache
def _app(name: str) -> App:
    app = App(name="surefoot", help_flags=(), version_flags=())
    app.command(f"surefoot.cli.shell.{_LOCATIONS[name]}", name=name)
    return app


def regrouped(words: list[str]) -> list[str]:
    """An op's command, with the words that it has no place for joined to its last argument."""
    places = sum(not word.startswith("-") for word in OPS[words[0]].usage) if words[0] in OPS else len(words)
    end = next((at for at, word in enumerate(words) if word.startswith("--")), len(words))
    return [*words[:places], " ".join(words[places:end]), *words[end:]] if end > places else words
