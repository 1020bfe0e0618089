"""The command line's parser, whichever module builds it."""

from functools import cache
from unittest import mock

from cyclopts import App

from tests.compatibility.surface import in_process


@cache
def root():
    """`surefoot completion` has to describe every command, so it is run, and its parser is caught on the way."""
    with mock.patch.object(App, "generate_completion", autospec=True) as generate:
        in_process.run("completion", "bash")
    return generate.call_args.args[0]


def arguments(command):
    every = command.assemble_argument_collection() if command.default_command else ()
    return [each for each in every if each.parse and not each.children]
