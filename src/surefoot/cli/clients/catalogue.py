"""The clients that we know: where each keeps its servers, and under which key."""

import base64
import json
import os
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal
from urllib.parse import quote

from surefoot.errors import InputError

ClientName = Literal["claude-code", "codex", "cursor", "vscode", "claude-desktop"]


@dataclass(frozen=True)
class Client:
    name: ClientName
    title: str
    key: str
    """The top-level key that holds the servers."""
    user_file: Path
    project_file: str | None

    def file(self, project: bool) -> Path:
        if not project:
            return self.user_file
        if self.project_file is None:
            raise InputError("bad_argument", f"{self.title} has no settings for a project. Leave out --project.")
        return Path.cwd() / self.project_file

    def link(self, name: str, entry: dict[str, Any]) -> str | None:
        """A link that makes the client offer to add the server."""
        if self.name == "cursor":
            config = quote(base64.b64encode(json.dumps(entry).encode()), safe="")
            return f"cursor://anysphere.cursor-deeplink/mcp/install?name={name}&config={config}"
        if self.name == "vscode":
            return f"vscode:mcp/install?{quote(json.dumps({'name': name, **entry}), safe='')}"
        return None


def client_named(name: ClientName) -> Client:
    home, applications = Path.home(), _applications()
    claude = Path(os.environ.get("CLAUDE_CONFIG_DIR") or home)
    codex = Path(os.environ.get("CODEX_HOME") or home / ".codex")
    clients = (
        Client("claude-code", "Claude Code", "mcpServers", claude / ".claude.json", ".mcp.json"),
        Client("codex", "Codex", "mcp_servers", codex / "config.toml", ".codex/config.toml"),
        Client("cursor", "Cursor", "mcpServers", home / ".cursor/mcp.json", ".cursor/mcp.json"),
        Client("vscode", "VS Code", "servers", applications / "Code/User/mcp.json", ".vscode/mcp.json"),
        Client("claude-desktop", "Claude Desktop", "mcpServers", _claude_desktop_file(applications), None),
    )
    return next(client for client in clients if client.name == name)


def _applications() -> Path:
    """Where Electron applications keep their settings. Unlike platformdirs, they heed XDG only on Linux."""
    if sys.platform == "darwin":
        return Path.home() / "Library/Application Support"
    if sys.platform == "win32":
        return Path(os.environ.get("APPDATA") or Path.home() / "AppData/Roaming")
    return Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config")


def _claude_desktop_file(applications: Path) -> Path:
    """Windows shows an MSIX package its own copy of a file if it has one, and otherwise the usual one."""
    name = "Claude/claude_desktop_config.json"
    places = [applications / name]
    if sys.platform == "win32":
        packages = Path(os.environ.get("LOCALAPPDATA") or Path.home() / "AppData/Local", "Packages")
        places[:0] = [package / "LocalCache/Roaming" / name for package in sorted(packages.glob("Claude_*"))]
    return next((place for place in places if place.exists()), places[0])
