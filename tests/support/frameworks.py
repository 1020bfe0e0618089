"""Runs the programs of tests/widgets/apps on loopback: one each for Streamlit, Gradio and NiceGUI.

async with serve_widgets() as widgets, serve_framework("gradio", widgets) as url:
    ...  # Operate the page and press Save.
    assert (await widgets.saved("gradio"))["text"] == "Ada"

The frameworks share a virtual environment in the user's cache folder, which is made on first use.
"""

import asyncio
import hashlib
import os
import socket
import subprocess
import sys
import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

import psutil
from filelock import FileLock
from platformdirs import user_cache_path

from tests.support.waiting import until
from tests.support.widgets import FOLDER, Widgets

FRAMEWORKS = ("streamlit", "gradio", "nicegui")
APPS = FOLDER / "apps"
CONSTRAINTS = APPS / "constraints.txt"
HOST = "127.0.0.1"
OFFLINE = {"GRADIO_ANALYTICS_ENABLED": "False", "HF_HUB_OFFLINE": "1", "HF_HUB_DISABLE_TELEMETRY": "1"}
STREAMLIT_FLAGS = (
    "--server.headless=true",
    f"--server.address={HOST}",
    f"--browser.serverAddress={HOST}",
    "--browser.gatherUsageStats=false",
    "--server.fileWatcherType=none",
)
NOT_INHERITED = {
    "PYTHONPATH",
    "PYTHONDONTWRITEBYTECODE",  # uv compiles nothing, so each start would compile every module anew.
    "PYTEST_CURRENT_TEST",  # NiceGUI takes it to mean that its own test plugin is in charge.
}


@asynccontextmanager
async def serve_framework(name: str, widgets: Widgets) -> AsyncIterator[str]:
    """Yield the address of a framework's program. What its Save button receives goes to `widgets.posts[name]`."""
    python = await asyncio.to_thread(install)
    port = _free_port()
    runner = ["-m", "streamlit", "run", *STREAMLIT_FLAGS, f"--server.port={port}"] if name == "streamlit" else []
    with tempfile.TemporaryDirectory(prefix=f"{name}-") as scratch:
        log = Path(scratch, "log")
        inherited = {key: value for key, value in os.environ.items() if key not in NOT_INHERITED}
        own = {"HOST": HOST, "PORT": str(port), "SAVE_URL": f"{widgets.origin}/{name}/save", "TMPDIR": scratch}
        with (
            log.open("wb") as output,
            subprocess.Popen(
                [python, *runner, APPS / f"{name}_order.py"],
                cwd=scratch,
                env=inherited | OFFLINE | own,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
            ) as server,
        ):
            try:
                await until(lambda: server.poll() is not None or _listens(server.pid, port), seconds=300)
                if server.poll() is not None:
                    raise RuntimeError(f"{name} did not start.")
                yield f"http://{HOST}:{port}/"
            except Exception as error:
                error.add_note(f"{name} printed:\n{log.read_text(encoding='utf-8', errors='replace')}")
                raise
            finally:
                server.kill()


def install() -> Path:
    """Return the Python of the frameworks' environment. Safe to call from several processes at once."""
    digest = hashlib.sha256(CONSTRAINTS.read_bytes() + sys.version.encode()).hexdigest()[:12]
    folder = user_cache_path("surefoot-tests", ensure_exists=True) / f"frameworks-{digest}"
    python = folder / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
    stamp = folder / "installed"
    with FileLock(folder.with_suffix(".lock")):
        if not (stamp.exists() and python.exists()):
            pinned = ["install", "--quiet", "--constraint", CONSTRAINTS]
            _run(sys.executable, "-m", "venv", "--clear", "--without-pip", folder)
            _run(sys.executable, "-m", "pip", "--python", python, *pinned, "uv")
            _run(python, "-m", "uv", "pip", *pinned, "--python", python, *FRAMEWORKS)
            stamp.touch()
    return python


def _run(*command: str | Path) -> None:
    result = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8")
    if result.returncode:
        raise RuntimeError(f"{' '.join(map(str, command))} failed:\n{result.stderr}")


def _free_port() -> int:
    with socket.create_server((HOST, 0)) as listener:
        return listener.getsockname()[1]


def _listens(pid: int, port: int) -> bool:
    """Asks about the process, since another may have taken the port after it was found free."""
    sockets = psutil.Process(pid).net_connections("tcp4")
    return any(each.status == psutil.CONN_LISTEN and each.laddr.port == port for each in sockets)
