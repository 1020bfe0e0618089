"""Every command. A command's module is imported only when it runs, so each pays for nothing but itself."""

from typing import Literal

from cyclopts import App, CycloptsError, Group

from surefoot.cli.shell import COMMANDS as SHELL_COMMANDS
from surefoot.errors import SurefootError

_COMMANDS = {
    "Serve and set up": {
        "mcp": ("mcp:mcp", "Serve MCP on standard input and output, or over HTTP."),
        "install": ("clients:install", "Register the server with an MCP client."),
        "uninstall": ("clients:uninstall", "Remove the server from an MCP client."),
        "bundle": ("clients:bundle", "Build a bundle for Claude Desktop."),
        "setup": ("setup:setup", "Get a browser, if there is none."),
        "doctor": ("doctor:doctor", "Check this machine, and say how to mend what is wrong."),
        "login": ("login:login", "Sign in by hand, and keep the login."),
        "extension": ("extension:app", "Set up the extension for your own browser."),
        "demo": ("demo:demo", "Do a real task on a bundled site, through a real MCP client."),
        "watch": ("watch:watch", "See every session live, and take over mouse and keyboard."),
        "sessions": ("shell.sessions:sessions", "List the shell sessions that are running."),
        "skill": ("shell.sessions:skill", "Print or install the skill that teaches a model the shell commands."),
        "completion": ("app:completion", "Print the completion script for a shell."),
    },
    **{
        heading: {name: (f"shell.{location}", summary) for name, (location, summary) in commands.items()}
        for heading, commands in SHELL_COMMANDS.items()
    },
    "Recipes and the agent": {
        "record": ("record:record", "Record what you do in a window as a recipe."),
        "replay": ("replay:replay", "Replay a recipe, with no model."),
        "export": ("export:export", "Turn a recipe into a script or a test."),
        "run": ("agent:run", "Let a model carry out a task."),
        "extract": ("agent:extract", "Have a model answer from a text, with checked quotes."),
    },
}
"""Under each heading of the help: a command's name, where in this package it lives, and its summary."""


def build_app(chosen: str = "") -> App:
    """The help of the `chosen` command is its whole docstring. The others only need their summaries."""
    app = App(
        name="surefoot",
        help="A browser for AI agents. Start with: surefoot demo",
        help_format="plaintext",
        version=_version,
        result_action="return_value",
    )
    for order, (heading, commands) in enumerate(_COMMANDS.items()):
        group = Group(heading, sort_key=order)
        for place, (name, (location, summary)) in enumerate(commands.items()):
            text = None if name == chosen else summary
            app.command(f"surefoot.cli.{location}", name=name, help=text, group=group, sort_key=place)
    return app


def run_command(arguments: list[str]) -> int:
    """Run a command, and give its exit code."""
    try:
        result = build_app(arguments[0] if arguments else "")(arguments, exit_on_error=False)
    except CycloptsError:  # It has been printed.
        return 2
    except SurefootError as error:
        from surefoot.cli.signals_and_exit import report

        return report(error)
    if result is None or isinstance(result, int):
        return result or 0
    from surefoot.cli.shell.cold_start import run_cold  # A shell command gives the call that is to be made.

    return run_cold(result, arguments)


def completion(shell: Literal["bash", "zsh", "fish"], /) -> None:
    """Print the completion script for a shell.

    Example: surefoot completion bash > ~/.local/share/bash-completion/completions/surefoot
    """
    print(build_app().generate_completion(shell=shell))


def _version() -> str:
    from importlib.metadata import version

    return version("surefoot")
