"""`surefoot sessions` and `surefoot skill`."""

from importlib.resources import files
from pathlib import Path

from surefoot.cli.shell.client import server_name_of
from surefoot.server import addresses
from surefoot.storage import write_atomic


def sessions() -> None:
    """List the shell sessions that are running, one name to a line."""
    prefix = server_name_of("")
    for name in addresses.names():
        if name.startswith(prefix) and addresses.is_running(name):
            print(name.removeprefix(prefix))


def skill(folder: Path | None = None, /) -> None:
    """Print the skill that teaches a model the shell commands, or install it in a folder of skills.

    Example: surefoot skill ~/.claude/skills

    Args:
        folder: The skill goes in surefoot/SKILL.md under this folder.
    """
    text = files("surefoot.cli.shell").joinpath("SKILL.md").read_text(encoding="utf-8")
    if folder is None:
        print(text, end="")
    else:
        path = folder.expanduser() / "surefoot" / "SKILL.md"
        write_atomic(path, text)
        print(f"Wrote {path}.")
