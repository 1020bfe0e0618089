"""Commands, their arguments and their flags."""

from typing import get_args, get_origin

from tests.compatibility.surface import parser
from tests.compatibility.surface.values import default_text


async def facts(_):
    for each in _command("surefoot", parser.root()):
        yield each


_ALSO_THE_NEXT = ("takes argument {}", "argument {} can be repeated")


def _command(subject, app):
    yield subject, "is a command"
    for name in app:
        if name.startswith("-"):
            yield subject, f"takes {name}"
        else:
            yield from _command(f"{subject} {name}", app[name])
    for argument in parser.arguments(app):
        yield from _argument(subject, argument)


def _argument(subject, argument):
    """An argument that is only positional goes by its place, since nobody types its name."""
    field = argument.field_info
    flags = [name for name in argument.names if name.startswith("-")]
    name = flags[0] if argument.index is None else f"argument {argument.index + 1}"
    if argument.index is not None:
        yield subject, f"takes {name}"
    for flag in flags:
        yield subject, f"takes {flag}" if argument.is_flag() else f"takes {flag} VALUE"
        if bool in get_args(argument.hint):  # A switch that may be left unset is also given bare.
            yield subject, f"takes {flag}"
    if any(get_origin(each) in (list, tuple) for each in (argument.hint, *get_args(argument.hint))):
        yield subject, f"{name} can be repeated"
        if argument.index is not None:  # It stands for the next one too.
            yield from ((subject, fact.format(argument.index + 2)) for fact in _ALSO_THE_NEXT)
    yield from ((subject, f"{name} can be {choice}") for choice in argument.get_choices() or ())
    if argument.required:
        yield subject, f"requires {name}"
    elif field.default and (default := default_text(field.default)):
        yield subject, f"{name} defaults to {default}"
