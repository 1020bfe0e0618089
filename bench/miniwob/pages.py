"""MiniWoB++'s pages, taken from its package and served on loopback."""

import subprocess
import sys
import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from aiohttp import web

VERSION = "1.1.0"
_FOLDER = Path(__file__).parents[2] / "build" / f"miniwob-{VERSION}"


def install() -> Path:
    """Only the pages are wanted, so its dependencies (Selenium, Gymnasium, NumPy) stay out."""
    if not _FOLDER.is_dir():
        _FOLDER.parent.mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(dir=_FOLDER.parent) as draft:
            pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--no-compile"]
            if subprocess.run([*pip, "--target", draft, f"miniwob=={VERSION}"]).returncode:
                raise SystemExit(f"pip could not install miniwob {VERSION}. Its error is above.")
            Path(draft, "miniwob", "html").rename(_FOLDER)
    return _FOLDER


@asynccontextmanager
async def serve_pages() -> AsyncIterator[str]:
    """Yields the address of the folder of tasks."""
    app = web.Application()
    app.router.add_static("/", install())
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
    await runner.setup()
    try:
        await web.TCPSite(runner, "127.0.0.1", 0).start()
        yield f"http://127.0.0.1:{runner.addresses[0][1]}/miniwob"
    finally:
        await runner.cleanup()
