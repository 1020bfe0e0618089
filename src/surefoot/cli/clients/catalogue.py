"""The clients that we know: where each keeps its servers, and under which key."""

import base64
import json
import os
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
    import platformdirs

    home = Path.home()
    applications = platformdirs.user_config_path(roaming=True)
    claude = Path(os.environ.get("CLAUDE_CONFIG_DIR") or home)
    codex = Path(os.environ.get("CODEX_HOME") or home / ".codex")
    clients = (
        Client("claude-code", "Claude Code", "mcpServers", claude / ".claude.json", ".mcp.json"),
        Client("codex", "Codex", "mcp_servers", codex / "config.toml", ".codex/config.toml"),
        Client("cursor", "Cursor", "mcpServers", home / ".cursor/mcp.json", ".cursor/mcp.json"),
        Client("vscode", "VS Code", "servers", applications / "Code/User/mcp.json", ".vscode/mcp.json"),
        Client(
            "claude-desktop", "Claude Desktop", "mcpServers", applications / "Claude/claude_desktop_config.json", None
        ),
    )
    return next(client for client in clients if client.name == name)
