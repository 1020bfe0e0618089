import base64
import json
import os
import sys
import tomllib
from pathlib import Path
from types import SimpleNamespace
from typing import get_args
from urllib.parse import parse_qs, unquote, urlsplit

import pytest
from cyclopts import App
from mcp import Client, StdioServerParameters

from surefoot.cli.clients import bundle, catalogue, install, jsonc, uninstall
from surefoot.cli.clients.catalogue import client_named
from surefoot.errors import InputError
from surefoot.server import addresses
from tests.support import npm

ROOT = Path(__file__).parents[2]
JSONC = """\
// My servers
{
\t"url": "http://x/*y*/,}", /* kept */
\t"servers": { // by name
\t\t// the other one
\t\t"other": {"command": "é"}, // trailing
\t},
}
"""
TOML = """\
# My settings
model   = 'x'  # aligned

[mcp_servers.other]
command = "é"

# About the profile
[profiles.fast]
model = "y"
"""


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE", "APPDATA", "WIN_PD_OVERRIDE_APPDATA"):
        monkeypatch.setenv(name, str(tmp_path))
    for name in ("CODEX_HOME", "CLAUDE_CONFIG_DIR", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "SUREFOOT_HOME"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.chdir(tmp_path)
    assert client_named("vscode").user_file.is_relative_to(tmp_path)
    return tmp_path


def surefoot(*arguments):
    app = App(result_action="return_value", exit_on_error=False)
    for command in (install, uninstall, bundle):
        app.command(command)
    app(arguments)


def given(client, content):
    path = client_named(client).user_file
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def servers(client):
    path = client_named(client).user_file
    return (tomllib.loads if client == "codex" else jsonc.loads)(path.read_text("utf-8-sig"))[client_named(client).key]


@pytest.mark.parametrize("client", ["claude-code", "codex", "cursor", "vscode", "claude-desktop"])
def test_each_client_gets_an_entry_with_absolute_paths(client, home, capsys):
    surefoot("install", client, "--headed", "--output-dir", "out", "--allow-file=in", "--browser-arg=--mute-audio")
    entry = servers(client)["surefoot"]
    assert entry["command"] == sys.executable
    options = ["--headed", "--output-dir", str(home / "out"), "--allow-file", str(home / "in")]
    assert entry["args"] == ["-P", "-m", "surefoot", "mcp", *options, "--browser-arg=--mute-audio"]
    surefoot("uninstall", client)
    surefoot("uninstall", client)
    assert "surefoot" not in client_named(client).user_file.read_text()
    assert 'There is no "surefoot"' in capsys.readouterr().out


@pytest.mark.parametrize(("client", "text"), [("vscode", JSONC), ("codex", TOML)])
@pytest.mark.parametrize(
    ("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("cp1252", "\n")]
)
def test_installing_only_adds_lines_and_uninstalling_restores_every_byte(client, text, encoding, newline):
    content = text.replace("\n", newline).encode(encoding)
    path = given(client, content)
    surefoot("install", client)
    lines = iter(path.read_bytes().decode(encoding).split(newline))
    assert all(line in lines for line in text.split("\n"))
    assert "surefoot" in path.read_text(encoding)
    surefoot("uninstall", client)
    assert path.read_bytes() == content


@pytest.mark.parametrize(
    ("client", "text"),
    [
        ("cursor", '{"mcpServers":{"other":{}}}'),
        ("cursor", '{"mcpServers": {"other": {}, // mine\n"surefoot": {"command": "old"}}}'),
        ("cursor", '{"mcpServers": { // mine\n"surefoot": 1, "other": {}}}'),
        ("codex", "mcp_servers = { other = {} } # mine"),
        ("codex", 'mcp_servers.other.command = "x" # mine'),
        (
            "codex",
            '[mcp_servers.surefoot]\n# mine\n[mcp_servers.other]\n[mcp_servers.surefoot.env]\nA = "1"\n',
        ),
    ],
)
def test_other_layouts(client, text):
    path = given(client, text)
    surefoot("install", client)
    assert servers(client)["surefoot"]["command"] == sys.executable
    surefoot("uninstall", client)
    assert list(servers(client)) == ["other"]
    assert path.read_text().count("mine") == text.count("mine")


def test_installing_again_keeps_what_the_user_added():
    path = given(
        "codex",
        '[mcp_servers.surefoot]\ntool_timeout_sec = 900 # slow\nenv_vars = ["A"]\nenv.B = "1"\nrequired = false\n',
    )
    surefoot("install", "codex", "--headed")
    entry = servers("codex")["surefoot"]
    assert (entry["env_vars"][:2], entry["env"]["B"], entry["args"][-1]) == (["A", "DISPLAY"], "1", "--headed")
    assert "tool_timeout_sec = 900 # slow" in path.read_text() and entry["required"] is False


def test_a_linked_file_stays_linked_with_its_mode(home):
    real = home / "dotfiles.json"
    real.write_text("{}")
    mode = real.stat().st_mode
    (home / ".mcp.json").symlink_to(real)
    surefoot("install", "claude-code", "--project", "--name", "web")
    assert (list(json.loads(real.read_text())["mcpServers"]), real.stat().st_mode) == (["web"], mode)


@pytest.mark.parametrize(
    ("text", "arguments", "reason"),
    [
        ('{\n"a": 1\n"b": 2}', (), "not valid.*line 3"),
        ('{"mcpServers": []}', (), "by name"),
        ("{}", ("--heded",), "--headed"),
        ("{}", ("--no-touch",), "no option --no-touch"),
        ("{}", ("--profile", "work", "home"), "home is not an option"),
        ("{}", ("--name", "a b"), "letters"),
        ("{}", ("--viewport", "3"), "1600x900"),
        ("{}", ("--profile",), "--profile"),
        ("{}", ("--http",), "no option --http"),
        ("{}", ("--cdp", "http://127.0.0.1:1", "--extension"), "--extension"),
        ("{}", ("--secrets", "absent.toml"), "does not exist"),
        ("{}", ("--config", "absent.toml"), "does not exist"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(text, arguments, reason):
    path = given("cursor", text)
    with pytest.raises(InputError, match=reason):
        surefoot("install", "cursor", *arguments)
    assert path.read_text() == text


def test_a_bundle_is_not_made_with_options_that_the_server_would_refuse(home):
    with pytest.raises(InputError, match="1600x900"):
        surefoot("bundle", "--viewport", "3")
    assert not list(home.iterdir())


def test_credentials_that_only_the_client_has_are_named_and_a_wrong_secrets_file_is_refused(home, capsys):
    secrets = home / "secrets.toml"
    secrets.write_text('[shop]\nenv = "SHOP_PASSWORD"\norigins = ["https://shop.example"]\n')
    surefoot("install", "cursor", "--secrets", "secrets.toml", "--debug-log", "debug.log")
    assert "passes it these variables: SHOP_PASSWORD." in capsys.readouterr().out
    assert "SHOP_PASSWORD" not in os.environ and not (home / "debug.log").exists()
    secrets.write_text('[shop]\nenv = "SHOP_PASSWORD"\n')
    with pytest.raises(InputError, match="origins"):
        surefoot("install", "cursor", "--secrets", "secrets.toml")


@pytest.mark.parametrize(
    ("platform", "applications"), [("linux", "xdg"), ("darwin", "Library/Application Support"), ("win32", "Roaming")]
)
def test_only_linux_applications_follow_xdg(home, monkeypatch, platform, applications):
    monkeypatch.setattr(catalogue, "sys", SimpleNamespace(platform=platform))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(home / "xdg"))
    monkeypatch.setenv("APPDATA", str(home / "Roaming"))
    for client in get_args(catalogue.ClientName):
        surefoot("install", client)
    assert {path.relative_to(home).as_posix() for path in home.rglob("*") if path.is_file()} == {
        *(".claude.json", ".codex/config.toml", ".cursor/mcp.json"),
        *(f"{applications}/Code/User/mcp.json", f"{applications}/Claude/claude_desktop_config.json"),
    }


def test_the_server_gets_the_home_folder_that_xdg_gave_the_shell(home, monkeypatch):
    surefoot("install", "cursor")
    assert "SUREFOOT_HOME" not in servers("cursor")["surefoot"].get("env", {})
    monkeypatch.setenv("XDG_DATA_HOME", str(home / "xdg"))
    surefoot("install", "cursor")
    assert servers("cursor")["surefoot"]["env"]["SUREFOOT_HOME"] == str(home / "xdg" / "surefoot")
    assert addresses.folder() == home / "xdg" / "surefoot" / "run"


@pytest.mark.parametrize(
    ("existing", "chosen"), [([], "packaged"), (["usual"], "usual"), (["usual", "packaged"], "packaged")]
)
def test_the_packaged_claude_desktop_reads_its_own_copy_first(home, monkeypatch, existing, chosen):
    monkeypatch.setattr(catalogue, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setenv("LOCALAPPDATA", str(home / "Local"))
    name = "Claude/claude_desktop_config.json"
    files = {"usual": home / name, "packaged": home / "Local/Packages/Claude_pzs8sxrjxfjjc/LocalCache/Roaming" / name}
    for kind, path in files.items():
        path.parent.mkdir(parents=True)
        if kind in existing:
            path.write_text("{}")
    surefoot("install", "claude-desktop")
    assert [kind for kind, path in files.items() if path.exists() and "surefoot" in path.read_text()] == [chosen]


def test_print_gives_links_that_hold_the_entry_and_writes_nothing(home, capsys):
    surefoot("install", "cursor", "--print")
    out = capsys.readouterr().out
    entry = json.loads(out.split("\n\n")[1])["mcpServers"]["surefoot"]
    assert json.loads(base64.b64decode(parse_qs(urlsplit(out.split()[-1]).query)["config"][0])) == entry
    surefoot("install", "vscode", "--print")
    link = capsys.readouterr().out.split()[-1].removeprefix("vscode:mcp/install?")
    assert json.loads(unquote(link)) == {"name": "surefoot", "type": "stdio", **entry}
    assert not list(home.iterdir())


async def test_the_registered_command_serves_from_any_folder_with_no_path(home):
    surefoot("install", "cursor")
    (home / "surefoot.py").write_text("raise SystemExit('the working folder was imported')")
    entry = servers("cursor")["surefoot"]
    entry["env"] = {**entry.get("env", {}), "PATH": ""}
    async with Client(StdioServerParameters(**entry, cwd=home)) as client:
        assert "browser_act" in [tool.name for tool in (await client.list_tools()).tools]


@pytest.mark.slow
def test_the_real_codex_accepts_its_settings(home, capsys):
    (home / "secrets.toml").write_text('[shop]\nenv = "SHOP_PASSWORD"\norigins = ["https://shop.example"]\n')
    surefoot("install", "codex", "--secrets", "secrets.toml")
    codex = ROOT / "node_modules/@openai/codex/bin/codex.js"
    seen = json.loads(npm.run("node", str(codex), "mcp", "get", "surefoot", "--json", cwd=home))
    assert (seen["transport"]["command"], seen["tool_timeout_sec"]) == (sys.executable, 300)
    assert {"DISPLAY", "SHOP_PASSWORD"} <= set(seen["transport"]["env_vars"])
    assert servers("codex")["surefoot"]["required"] is True
    assert "Codex opens no session if this server cannot start" in capsys.readouterr().out


@pytest.mark.slow
def test_the_real_mcpb_unpacks_and_validates_the_bundle(home):
    surefoot("bundle", "--headed")
    mcpb = str(ROOT / "node_modules/@anthropic-ai/mcpb/dist/cli/cli.js")
    npm.run("node", mcpb, "unpack", "surefoot.mcpb", "unpacked", cwd=home)
    assert "validation passes" in npm.run("node", mcpb, "validate", "unpacked/manifest.json", cwd=home)
    server = json.loads((home / "unpacked/manifest.json").read_text())["server"]
    assert server["mcp_config"]["args"][-2:] == ["mcp", "--headed"]
    assert all(
        (home / "unpacked" / name).is_file()
        for name in (server["entry_point"], "src/surefoot/engine/page/bundle/index.js")
    )
    dependencies = tomllib.loads((home / "unpacked/pyproject.toml").read_text())["project"]["dependencies"]
    wanted = {"mcp", "pypdfium2", "axe-playwright-python"}
    assert {each.split(">")[0].split("<")[0] for each in dependencies} & {*wanted, "pytest"} == wanted
