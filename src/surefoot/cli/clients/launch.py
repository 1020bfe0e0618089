"""The command by which a client starts this very installation, from any folder and with any PATH."""

import os
import re
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import surefoot
from surefoot.cli.clients.catalogue import Client
from surefoot.errors import InputError
from surefoot.models.providers import PROVIDERS
from surefoot.settings.conflicts import flag_of
from surefoot.settings.model import NAMES, is_path
from surefoot.settings.values import did_you_mean
from surefoot.storage import home

# Codex gives a server almost none of its environment, unless it is named.
_INHERITED = (
    *("DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY", "XDG_RUNTIME_DIR", "XDG_DATA_HOME"),
    *("SYSTEMROOT", "APPDATA", "LOCALAPPDATA", "PROGRAMFILES", "PROGRAMFILES(X86)") * (sys.platform == "win32"),
    *("SSL_CERT_FILE", "SSL_CERT_DIR"),
    *("HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY", "http_proxy", "https_proxy", "no_proxy"),
    *(name for each in PROVIDERS.values() for name in (*each.keys, each.url_variable) if name),
)


def entry_for(client: Client, name: str, arguments: list[str], variables: Sequence[str]) -> dict[str, Any]:
    """The server's entry in the client's settings. `variables` names those that its credentials are in."""
    if not re.fullmatch(r"[A-Za-z0-9_-]{1,40}", name):
        raise InputError("bad_argument", "--name takes up to 40 letters, digits, hyphens and underscores.")
    # -P keeps the client's working folder, which may be anybody's repository, off the import path.
    entry: dict[str, Any] = {"command": sys.executable, "args": ["-P", "-m", "surefoot", "mcp", *arguments]}
    if environment := _environment():
        entry["env"] = environment
    if client.name in ("claude-code", "vscode"):
        return {"type": "stdio", **entry}
    if client.name == "codex":
        # Codex waits only a second for a server that is not required, and a goal can take minutes.
        entry |= {"required": True, "startup_timeout_sec": 30, "tool_timeout_sec": 300}
        ours = sorted(each for each in os.environ if each.startswith("SUREFOOT_") and each not in environment)
        entry["env_vars"] = list(dict.fromkeys([*_INHERITED, *ours, *variables]))
    return entry


def server_options(options: Sequence[str]) -> list[str]:
    """The options with their paths made absolute. A misspelt one is refused."""
    names = {flag_of(name): name for name in (*NAMES, "config")}
    arguments: list[str] = []
    for option in options:
        flag, equals, value = option.partition("=")
        if not flag.startswith("--"):
            name = names.get(arguments[-1]) if arguments else None
            if name is None:
                raise InputError("bad_argument", f"{option} is not an option of the server. Options start with --.")
            arguments.append(_absolute(option) if is_path(name, option) else option)
        elif flag not in names:
            raise InputError("bad_argument", f"The server has no option {flag}.{did_you_mean(flag, names)}")
        else:
            arguments += [flag, _absolute(value)] if equals and is_path(names[flag], value) else [option]
    return arguments


def _absolute(path: str) -> str:
    return path and str(Path(path).expanduser().absolute())


def _environment() -> dict[str, str]:
    """What this process was told about where Surefoot and its state are. The client's process will not know."""
    environment = {}
    if os.environ.get("SUREFOOT_HOME") or (os.environ.get("XDG_DATA_HOME") and sys.platform != "win32"):
        environment["SUREFOOT_HOME"] = str(home())
    source = Path(surefoot.__file__).resolve().parent.parent
    if any(Path(each).resolve() == source for each in os.environ.get("PYTHONPATH", "").split(os.pathsep) if each):
        environment["PYTHONPATH"] = str(source)
    return environment
