"""The MCP servers that a model can be given."""

import json
import subprocess
import sys
import tempfile
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

from bench.browser import write_wrapper
from bench.client import Client, connect
from bench.drivers import AgentBrowser, DevTools, Playwright, Surefoot
from bench.report import progress

BROWSER_USE = "0.13.14"
_VENV = Path(__file__).parents[2] / "build" / f"browser-use-{BROWSER_USE}"


@dataclass(frozen=True)
class Server:
    name: str
    command: Callable[[Path, Path], tuple[list[str], dict[str, str]]]
    options: Sequence[str] = ()
    farewell: str | None = None
    """The tool that ends a browser which would outlive the server."""
    withheld: Sequence[str] = ()
    """Tools that hand the work to a second model."""

    @asynccontextmanager
    async def start(self, browser: Path, *, offline: bool) -> AsyncIterator[tuple[Client, Path]]:
        """Yields a client, and the scratch folder that the server works in. Offline, only loopback resolves."""
        with tempfile.TemporaryDirectory(prefix="bench-", ignore_cleanup_errors=True) as scratch:
            folder = Path(scratch)
            command, env = self.command(write_wrapper(browser, folder) if offline else browser, folder)
            async with connect([*command, *self.options], env, folder) as client:
                try:
                    yield client, folder
                finally:
                    if self.farewell and client.process.returncode is None:
                        await client.call(self.farewell, {})


def _browser_use(browser: Path, folder: Path) -> tuple[list[str], dict[str, str]]:
    profile = {
        "id": "bench",
        "default": True,
        "headless": True,
        "executable_path": str(browser),
        "user_data_dir": str(folder / "profile"),
        "downloads_path": str(folder / "downloads"),
        "enable_default_extensions": False,  # It would download them from the web.
    }
    config = folder / "config.json"
    config.write_text(json.dumps({"browser_profile": {"bench": profile}, "llm": {}, "agent": {}}), encoding="utf-8")
    off = dict.fromkeys(("ANONYMIZED_TELEMETRY", "BROWSER_USE_CLOUD_SYNC", "BROWSER_USE_VERSION_CHECK"), "false")
    own = {"HOME": str(folder), "BROWSER_USE_CONFIG_DIR": str(folder), "BROWSER_USE_CONFIG_PATH": str(config)}
    return [str(_install_browser_use()), "-m", "browser_use.mcp"], off | own | {"OPENAI_API_KEY": ""}


def _install_browser_use() -> Path:
    """It pins every one of its dependencies, so it gets an environment of its own. Returns that Python."""
    python, finished = _VENV / "bin" / "python", _VENV / "installed"
    if not finished.exists():
        progress(f"Installing Browser Use {BROWSER_USE} into {_VENV}")
        install = [str(python), "-m", "pip", "install", "--quiet", f"browser-use=={BROWSER_USE}"]
        for command in ([sys.executable, "-m", "venv", str(_VENV)], install):
            if subprocess.run(command).returncode:
                raise SystemExit("Browser Use could not be installed. The error is above; --only can leave it out.")
        finished.touch()
    return python


SERVERS = {
    server.name: server
    for server in (
        *(Server(each.name, each.command, each.task_options) for each in (Surefoot, Playwright, DevTools)),
        Server(AgentBrowser.name, AgentBrowser.command, AgentBrowser.task_options, farewell="agent_browser_close"),
        Server(
            "browser-use",
            _browser_use,
            farewell="browser_close_all",
            withheld=("browser_extract_content", "retry_with_browser_use_agent"),
        ),
    )
}
